"""Scoring a folder, and the run folder that results."""
