"""Executing a stored episode again, and showing it: as a video, as a Rerun recording or in MuJoCo's viewer."""
