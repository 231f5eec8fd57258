"""A scene as a USD file to look at, with materials, lights and motion."""
