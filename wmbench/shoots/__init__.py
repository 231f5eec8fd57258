"""Filming many scripted takes into a folder, in parallel and resumably. `calibrate` and `demos` are built on it."""
