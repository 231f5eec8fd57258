"""Scenes from photos."""
