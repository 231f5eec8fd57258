"""Checking the captions of demonstrations against what their motions do."""
