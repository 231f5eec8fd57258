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
AT_START = 0.03  # m across the line of sight, within which a hand is where it is said to start
SIZE_DOUBT = 0.016  # m along the line of sight by which a hand of known size is typically off
# m by which it may be nearer than it seems, and further. Trackers shrink what is hidden, but seldom enlarge a hand.
NEARER, FURTHER = 0.09, 0.045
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


def start_scale(hand: Hand, start: Array) -> float | None:
    """The scale at which the first pinch is at the place `start` (3,), if any is."""
    ray, way = hand.pinch[0] - hand.eye, start - hand.eye
    scale = float(way @ ray / (ray @ ray))
    return scale if SCALES[0] <= scale <= SCALES[-1] and np.linalg.norm(scale * ray - way) < AT_START else None


def corrected(hand: Hand, frame: int, scale: float, surfaces: Surfaces) -> float:
    """For a grasp by a hand of known `scale`, one that also heeds an object near by: the more, the smaller that is."""
    tips, distance = np.array([hand.thumb[frame], hand.index[frame]]), np.linalg.norm(hand.pinch[frame] - hand.eye)
    first, last = (_crossings(tips, hand.eye, surfaces) - scale) * distance
    middles, doubts = (first + last) / 2, (last - first) / 4
    near = np.flatnonzero((middles > -NEARER) & (middles < FURTHER))
    if not len(near):
        return scale
    nearest = near[np.argmin(np.abs(middles[near]))]
    doubt = max(SIZE_DOUBT, abs(middles[nearest]))
    return scale + float(middles[nearest] / (1 + (doubts[nearest] / doubt) ** 2) / distance)


def largest_scale(hand: Hand, surfaces: Surfaces, under: float = 0.0) -> float:
    """The scale at which the lowest point of the pinch is `under` the table."""
    drop = hand.eye[2] - hand.pinch[:, 2].min()
    return float((hand.eye[2] - surfaces.table_height + under) / drop) if drop > 0 else np.inf


def _meetings(tips: Array, eye: Array, surfaces: Surfaces) -> Array:
    """A scale for each object that the line between `tips` (2, 3) passes: halfway through it, or `DEPTH` into it."""
    first, last = _crossings(tips, eye, surfaces)
    depth = max(DEPTH, DEPTH_PER_APERTURE * float(np.linalg.norm(tips[1] - tips[0])))
    return np.minimum((first + last) / 2, first + depth / np.linalg.norm(tips.mean(axis=0) - eye))


def _crossings(tips: Array, eye: Array, surfaces: Surfaces) -> Array:
    """The scales (2, N) at which the line between `tips` (2, 3) first and last touches each object that it passes."""
    between = np.linspace(tips[0], tips[1], 41) - eye
    points = eye + SCALES[:, None, None] * between
    above_table = points[..., 2].mean(axis=1) >= surfaces.table_height
    touching = above_table & (surfaces.distance(points).min(axis=1) < TOUCHING)
    first, after = np.flatnonzero(np.diff(touching, prepend=False, append=False)).reshape(-1, 2).T
    return SCALES[np.array([first, after - 1])]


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
