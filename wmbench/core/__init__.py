"""The types that flow through the pipeline, the arm and the scene, and the judge that decides a verdict."""
