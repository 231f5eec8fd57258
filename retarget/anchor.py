"""The one use of the scene's geometry: how large a hand is, and so how far away.

A scale about the camera slides every keypoint along its own line of sight. It cannot move a grasp across the picture.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from retarget.hand import Hand
from retarget.touches import Touch
from wmbench.geometry import Array
from wmbench.scene.surfaces import Surfaces

SCALES = np.exp(np.linspace(-0.25, 0.25, 251))  # of an adult's hand; tracking errors add to real differences
TOUCHING = 0.008  # m from a fingertip's keypoint to its skin
DEPTH = 0.03  # m along the line of sight past the first touch, at most
DEPTH_PER_APERTURE = 0.6  # a wide grasp goes deeper
UNDER_TABLE = 0.03  # m that the path may seem to be, at any time
DEPTH_DOUBT, CENTRE_DOUBT = 0.02, 0.004  # m; they weigh the depth of a grasp against how well it is centred
LEVEL_STEPS = np.linspace(-0.06, 0.06, 121)  # m from the pinch, along the closing axis


def anchor(hand: Hand, touches: Sequence[Touch], surfaces: Surfaces) -> float | None:
    """The scale at which the fingers meet an object, at the first of `touches` where any scale does that."""
    for touch in touches:
        tips = (hand.thumb if touch.kind == "grasp" else hand.index)[touch.frame], hand.index[touch.frame]
        scales = _meetings(np.array(tips), hand.eye, surfaces)
        scales = scales[scales <= largest_scale(hand, surfaces, UNDER_TABLE)]
        if len(scales):
            scale = float(scales[np.argmin(np.abs(np.log(scales)))])
            return _centred(hand, touch.frame, scale, surfaces) if hand.closes_along_sight(touch.frame) else scale
    return None


def largest_scale(hand: Hand, surfaces: Surfaces, under: float = 0.0) -> float:
    """The scale at which the lowest point of the pinch is `under` the table."""
    drop = hand.eye[2] - hand.pinch[:, 2].min()
    return float((hand.eye[2] - surfaces.table_height + under) / drop) if drop > 0 else np.inf


def _meetings(tips: Array, eye: Array, surfaces: Surfaces) -> Array:
    """A scale for each object that the line between `tips` (2, 3) passes: halfway through it, or `DEPTH` into it."""
    between = np.linspace(tips[0], tips[1], 41) - eye
    points = eye + SCALES[:, None, None] * between
    above_table = points[..., 2].mean(axis=1) >= surfaces.table_height
    touching = above_table & (surfaces.distance(points).min(axis=1) < TOUCHING)
    first, after = np.flatnonzero(np.diff(touching, prepend=False, append=False)).reshape(-1, 2).T
    depth = max(DEPTH, DEPTH_PER_APERTURE * float(np.linalg.norm(tips[1] - tips[0])))
    deepest = SCALES[first] + depth / np.linalg.norm(between.mean(axis=0))
    return np.minimum((SCALES[first] + SCALES[after - 1]) / 2, deepest)


def _centred(hand: Hand, frame: int, scale: float, surfaces: Surfaces) -> float:
    """A scale near `scale` that has the object midway between the fingers, when one is behind it and one in front."""
    ray = hand.pinch[frame] - hand.eye
    line = hand.eye + SCALES[:, None, None] * ray + LEVEL_STEPS[:, None] * hand.heading(frame)
    solid = surfaces.distance(line) < np.diff(LEVEL_STEPS).max()
    middle = (LEVEL_STEPS[np.argmax(solid, axis=1)] + LEVEL_STEPS[::-1][np.argmax(solid[:, ::-1], axis=1)]) / 2
    moved = (SCALES - scale) * np.linalg.norm(ray)
    cost = np.where(solid.any(axis=1), (middle / CENTRE_DOUBT) ** 2 + (moved / DEPTH_DOUBT) ** 2, np.inf)
    cost[np.abs(moved) > DEPTH] = np.inf
    return float(SCALES[np.argmin(cost)]) if np.isfinite(cost).any() else scale
