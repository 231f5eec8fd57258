"""What can be run as a policy: a Python callable, a LeRobot checkpoint, or a server."""
