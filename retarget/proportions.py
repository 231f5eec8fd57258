"""A hand's bones: how large it shows in each frame, which tells its distance, and whether they keep their lengths."""

from __future__ import annotations

import numpy as np

from retarget.keypoints import BONES, FINGERS, INDEX, LITTLE, THUMB, WRIST, bone_lengths
from wmbench.core.geometry import Array

# The palm and thumb say how large a hand is. Fingers hide behind what they hold, and trackers then shorten them.
RULER = np.array([bone for bone in BONES if bone[0] == WRIST or bone[1] in THUMB])
RULER_LENGTH = 0.52  # m in all, for an adult
# Two spans across the palm lie in other directions, and help to follow that size as the hand turns.
SPANS = np.array([*RULER, (THUMB[0], LITTLE[0]), (INDEX[0], LITTLE[0])])
HALF_WEIGHT = np.radians(17)  # out of the picture's plane, at which a span counts half: trackers guess its depth
LEAST_WEIGHT = 1e-3
ROUNDS = 2
PALM = 0.42  # m from the wrist to the base of each finger, all five together, for an adult
LONGEST = np.array([0.115, 0.1, 0.11, 0.1, 0.08])  # m from base to tip of that hand's fingers, the thumb first
RIGID_WITHIN = 0.02  # m; it leaves room for other people's proportions, and for other trackers


def measure_sizes(keypoints: Array) -> Array:
    """Measure a hand's size (T,) beside an adult's, from keypoints (T, 21, 3) in the camera's frame; NaN if unseen.

    The proportions are this hand's own, so rigid bones give the same size from every side.
    """
    spans, sight = keypoints[:, SPANS[:, 0]] - keypoints[:, SPANS[:, 1]], keypoints.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(spans, axis=-1)
    sine = np.sum(spans * sight, axis=-1) / np.maximum(lengths * np.linalg.norm(sight, axis=-1), 1e-12)
    weight = 0.5 ** ((sine / np.sin(HALF_WEIGHT)) ** 2) + LEAST_WEIGHT
    size = lengths[:, : len(RULER)].sum(axis=1) / RULER_LENGTH
    for _ in range(ROUNDS):
        own = np.nansum(weight * lengths / size[:, None], axis=0) / np.nansum(weight, axis=0)
        size = (weight * lengths).sum(axis=1) / (weight * own).sum(axis=1)
    return size


def measure_stretch(keypoints: Array) -> Array:
    """Measure the metres (T,) by which a finger of the hand (T, 21, 3) is too long for its palm; NaN if it is lost.

    Only growth counts. Trackers shorten a finger that hides behind what it holds, by up to half, but lengthen none.
    """
    bones = bone_lengths(keypoints).reshape(len(keypoints), len(FINGERS), -1)
    fingers = bones[..., 1:].sum(axis=2) * PALM / np.maximum(bones[..., 0].sum(axis=1, keepdims=True), 1e-9)
    return np.maximum(fingers - LONGEST, 0).max(axis=1)
