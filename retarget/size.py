"""How large a hand shows in each frame, from which its distance follows."""

from __future__ import annotations

import numpy as np

from retarget.keypoints import BONES, INDEX, LITTLE, THUMB, WRIST
from wmbench.core.geometry import Array

# The palm and thumb say how large a hand is. Fingers hide behind what they hold, and trackers then shorten them.
RULER = np.array([bone for bone in BONES if bone[0] == WRIST or bone[1] in THUMB])
RULER_LENGTH = 0.52  # m in all, for an adult
# Two spans across the palm lie in other directions, and help to follow that size as the hand turns.
SPANS = np.array([*RULER, (THUMB[0], LITTLE[0]), (INDEX[0], LITTLE[0])])
HALF_TRUST = np.radians(17)  # out of the picture's plane, at which a span counts half: trackers guess its depth
LEAST_TRUST = 1e-3
ROUNDS = 2


def sizes(keypoints: Array) -> Array:
    """Of one hand's keypoints (T, 21, 3) in the camera's frame, beside an adult's (T,). NaN where it is not seen.

    The proportions are this hand's own, so rigid bones give the same size from every side.
    """
    spans, sight = keypoints[:, SPANS[:, 0]] - keypoints[:, SPANS[:, 1]], keypoints.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(spans, axis=-1)
    sine = np.sum(spans * sight, axis=-1) / np.maximum(lengths * np.linalg.norm(sight, axis=-1), 1e-12)
    trust = 0.5 ** ((sine / np.sin(HALF_TRUST)) ** 2) + LEAST_TRUST
    size = lengths[:, : len(RULER)].sum(axis=1) / RULER_LENGTH
    for _ in range(ROUNDS):
        own = np.nansum(trust * lengths / size[:, None], axis=0) / np.nansum(trust, axis=0)
        size = (trust * lengths).sum(axis=1) / (trust * own).sum(axis=1)
    return size
