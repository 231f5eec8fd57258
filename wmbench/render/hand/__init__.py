"""A scripted hand with its arm, for rendering: made from numbers alone, and posed from a gripper."""
