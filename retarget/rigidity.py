"""How far a tracked hand is from one whose bones keep their lengths."""

from __future__ import annotations

import numpy as np

from retarget.hand import RULER, RULER_LENGTH
from retarget.keypoints import BONES, FINGERS, seen
from wmbench.geometry import Array

RIGID_WITHIN = 0.03  # m


def misfit(keypoints: Array) -> Array:
    """By how many metres (T,) a finger of the hand (T, 21, 3) is longer than it usually is. NaN where it is lost."""
    bones, ruler = (
        np.linalg.norm(np.diff(keypoints[:, pairs], axis=2)[:, :, 0], axis=-1) for pairs in (np.array(BONES), RULER)
    )
    fingers = bones.reshape(len(bones), len(FINGERS), -1).sum(axis=2) * RULER_LENGTH / ruler.sum(axis=1)[:, None]
    return np.maximum(fingers - np.median(fingers[seen(keypoints)], axis=0), 0).max(axis=1)
