"""One file's way to its verdict. `score_episode.py` is the design, and `outcome.py` wraps it."""
