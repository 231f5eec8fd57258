"""How far videos trail their joint logs. Ignoring three frames of lag triples the model's error."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from idm.recordings import Recording
from idm.tracking import Track
from wmbench.core.robot.kinematics import arm
from wmbench.utils.errors import WmbenchError

CANDIDATES = np.arange(-100, 101) * 0.005  # s
LEAST_CONTRAST = 2.0  # the worst candidate's error over the best's; a still or unseen arm fits every lag alike


def estimate_lag(recordings: Sequence[Recording], tracks: Sequence[Track]) -> float:
    """The one lag, in seconds, under which the tracked tool paths best follow the logged ones."""
    errors = np.zeros(len(CANDIDATES))
    for recording, track in zip(recordings, tracks, strict=True):
        seen, logged = (arm().tool_pose(joints)[:, :3, 3] for joints in (track.joints, recording.log.joints))
        times = track.time - CANDIDATES[:, None]
        miss = seen - np.stack([np.interp(times, recording.log.time, axis) for axis in logged.T], axis=-1)
        # A constant offset is the camera's or the model's, and says nothing of time.
        errors += np.linalg.norm(miss - np.median(miss, axis=1, keepdims=True), axis=-1).sum(axis=1)
    best = int(np.argmin(errors))
    if best in (0, len(errors) - 1) or errors.max() <= LEAST_CONTRAST * errors[best]:
        raise WmbenchError(
            "The videos follow their logs at no lag within 0.5 s. Check the camera and the pairing, or give --lag."
        )
    return round(float(CANDIDATES[best]), 3)
