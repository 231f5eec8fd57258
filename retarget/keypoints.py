"""The 21 keypoints of a hand, in the order that MediaPipe, OpenPose, HaMeR and WiLoR share."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np

from wmbench.core.geometry import Array
from wmbench.inputs.video.clip import Clip

COUNT = 21
WRIST = 0
THUMB, INDEX, MIDDLE, RING, LITTLE = (tuple(range(first, first + 4)) for first in range(1, COUNT, 4))  # base to tip
FINGERS = (THUMB, INDEX, MIDDLE, RING, LITTLE)
BONES = tuple(bone for finger in FINGERS for bone in zip((WRIST, *finger), finger, strict=False))


def seen(points: Array) -> Array:
    """Mark which (...) of the hands (..., 21, 3) were seen."""
    return np.asarray(np.isfinite(points).all(axis=(-2, -1)))


def bone_lengths(points: Array) -> Array:
    """Measure the `BONES` (..., 20) of hands (..., 21, 3)."""
    start, end = np.transpose(BONES)
    return np.linalg.norm(points[..., start, :] - points[..., end, :], axis=-1)


class Tracker(Protocol):
    """A hand tracker. It need not know how far away the hands are, nor keep them in one order."""

    def track(self, clip: Clip, hands: int) -> Array:
        """Find keypoints (T, N, 21, 3) of the `hands` that are expected in each frame, or of more or fewer.

        They are in the camera's frame, and project onto the pixels where they are seen. Each hand of each frame may
        have a scale of its own. A hand that is not seen is NaN.
        """

    def describe(self) -> dict[str, Any]:
        """Return what a run should record: a `name`, and hashes of the weights."""
