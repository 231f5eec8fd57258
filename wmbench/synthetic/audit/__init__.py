"""The audit, which tries to break a suite: its scenes, its experts and its rules."""
