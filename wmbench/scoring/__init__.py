"""Scoring a folder of videos or logs, and the run folder that results. `api.py` is the way in."""
