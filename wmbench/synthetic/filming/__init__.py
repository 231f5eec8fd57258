"""Filming scripted takes and first frames, one at a time or many in parallel and resumably."""
