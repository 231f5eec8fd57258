"""The one use of the scene's geometry: how large a hand is, and so how far away.

A scale about the camera slides every keypoint along its own line of sight. It cannot move a grasp across the picture.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from retarget.hand import Hand
from wmbench.scene.surfaces import Surfaces

SCALES = np.exp(np.linspace(-0.25, 0.25, 251))  # of an adult's hand; tracking errors add to real differences
TOUCHING = 0.008  # m from a fingertip's keypoint to its skin
DEPTH = 0.03  # m along the line of sight past the first touch, at most
DEPTH_PER_APERTURE = 0.6  # a wide grasp goes deeper
UNDER_TABLE = 0.03  # m that the path may seem to be, at any time


def anchor(hand: Hand, frames: Sequence[int], surfaces: Surfaces) -> float | None:
    """The scale at which the fingers meet an object, at the first of `frames` where any scale does that."""
    possible = SCALES[SCALES <= largest_scale(hand, surfaces, UNDER_TABLE)]
    for frame in frames:
        between = np.linspace(hand.thumb[frame], hand.index[frame], 41) - hand.eye
        points = hand.eye + SCALES[:, None, None] * between
        above_table = points[..., 2].mean(axis=1) >= surfaces.table_height
        touching = above_table & (surfaces.distance(points).min(axis=1) < TOUCHING)
        first, after = np.flatnonzero(np.diff(touching, prepend=False, append=False)).reshape(-1, 2).T
        depth = max(DEPTH, DEPTH_PER_APERTURE * hand.aperture[frame]) / np.linalg.norm(between.mean(axis=0))
        scales = np.minimum((SCALES[first] + SCALES[after - 1]) / 2, SCALES[first] + depth)
        scales = scales[scales <= possible.max(initial=0)]
        if len(scales):
            return float(scales[np.argmin(np.abs(np.log(scales)))])
    return None


def largest_scale(hand: Hand, surfaces: Surfaces, under: float = 0.0) -> float:
    """The scale at which the lowest point of the pinch is `under` the table."""
    drop = hand.eye[2] - hand.pinch[:, 2].min()
    return float((hand.eye[2] - surfaces.table_height + under) / drop) if drop > 0 else np.inf
