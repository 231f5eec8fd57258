"""Scoring a folder of files. Start with `pipeline/score_episode.py`; the rest finds, caches and stores its work."""
