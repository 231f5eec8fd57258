"""A video model as a planner: generate, extract, execute, and look again."""
