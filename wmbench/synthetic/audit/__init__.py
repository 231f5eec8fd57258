"""Trying to break a suite: its scenes, its experts and its rules."""
