"""The Franka arm: model files, kinematics and speed limits."""
