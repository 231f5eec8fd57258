"""How far a tracked hand is from any whose bones keep their lengths.

Only growth counts. Trackers shorten a finger that hides behind what it holds, by up to half, but lengthen none.
"""

from __future__ import annotations

import numpy as np

from retarget.keypoints import BONES, FINGERS
from wmbench.core.geometry import Array

PALM = 0.42  # m from the wrist to the base of each finger, all five together, for an adult
LONGEST = np.array([0.115, 0.1, 0.11, 0.1, 0.08])  # m from base to tip of that hand's fingers, the thumb first
RIGID_WITHIN = 0.02  # m; it leaves room for other people's proportions, and for other trackers


def misfit(keypoints: Array) -> Array:
    """By how many metres (T,) a finger of the hand (T, 21, 3) is too long for its palm. NaN where it is lost."""
    first, second = np.array(BONES).T
    bones = np.linalg.norm(keypoints[:, first] - keypoints[:, second], axis=-1).reshape(
        len(keypoints), len(FINGERS), -1
    )
    fingers = bones[..., 1:].sum(axis=2) * PALM / np.maximum(bones[..., 0].sum(axis=1, keepdims=True), 1e-9)
    return np.maximum(fingers - LONGEST, 0).max(axis=1)
