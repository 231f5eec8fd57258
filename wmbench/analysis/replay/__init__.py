"""Executing a stored episode again, and showing it: as a video, as a Rerun recording or in MuJoCo's viewer."""

APPLICATION = "wmbench_replay"  # in its Rerun recordings, by which they are told from the user's own
