"""Which way the gripper points. A hand's angles are read badly, so small ones are ignored and large ones followed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from retarget.grasps import Grasp
from retarget.hand import Hand
from retarget.keypoints import INDEX, MIDDLE, THUMB
from retarget.smoothing import ease, smooth
from wmbench.geometry import Array

WIDTH, HEADING_WIDTH = 2.5, 4.0  # paces of smoothing
# Each pair is the angle up to which nothing is followed, and that from which all is.
LEAN = np.radians([45, 70])  # of the hand from the vertical, about the closing axis
TILT = np.radians([15, 35])  # since the grasp
TWIST = np.radians([10, 30])  # since the grasp, about the vertical
MOST_LEAN = np.radians(60)  # any flatter, and the wrist would lie on the table
FADE = 0.08  # m of travel after a release, over which the gripper returns to following the free hand
GRIPPING = [*THUMB[1:], *INDEX, *MIDDLE]  # the digits that turn what a hand holds; the palm often lags behind


def orientations(hand: Hand, grasps: Sequence[Grasp]) -> Array:
    """`world_from_tool` rotations (T, 3, 3). The tool's y axis runs from thumb to index, and z out of the hand."""
    steady = replace(hand, points=smooth(hand.points - hand.pinch[:, None], WIDTH * hand.pace))
    free = _level(steady)
    result = free.as_matrix()
    for grasp in grasps:
        held = _turns(steady.points[grasp.start : grasp.end]) * Rotation.from_matrix(result[grasp.start])
        result[grasp.start : grasp.end] = held.as_matrix()
        last = grasp.end - 1
        travel = np.maximum.accumulate(np.linalg.norm(hand.pinch[last:] - hand.pinch[last], axis=1))
        offset = (held[-1] * free[last].inv()).as_rotvec() * (1 - ease(travel, FADE / 2, FADE))[:, None]
        result[last:] = (Rotation.from_rotvec(offset) * free[last:]).as_matrix()
    return result


def _level(hand: Hand) -> Rotation:
    """With the fingers side by side, and pointing down unless the hand clearly comes from the side."""
    # Fingers that meet slide past each other, so the line between them counts for more where they are apart.
    weighted = hand.closing * np.sum(hand.closing**2, axis=1, keepdims=True)
    x, y, _ = gaussian_filter1d(weighted, HEADING_WIDTH * hand.pace, axis=0, mode="nearest").T
    heading = np.arctan2(y, x)
    side = np.column_stack([-np.sin(heading), np.cos(heading)])
    pointing = hand.pinch - (hand.points[:, THUMB[1]] + hand.points[:, INDEX[0]]) / 2
    lean = np.arctan2(np.sum(pointing[:, :2] * side, axis=1), -pointing[:, 2])
    lean = np.clip(lean * ease(np.abs(lean), *LEAN), -MOST_LEAN, MOST_LEAN)
    down = Rotation.from_matrix([[0, 1, 0], [1, 0, 0], [0, 0, -1]])
    return Rotation.from_euler("xz", np.column_stack([lean, heading])) * down


def _turns(shape: Array) -> Rotation:
    """How the hand has turned since the first of its shapes (T, 21, 3)."""
    centred = shape[:, GRIPPING] - shape[:, GRIPPING].mean(axis=1, keepdims=True)
    turns = Rotation.concatenate([Rotation.align_vectors(points, centred[0])[0] for points in centred])
    w, _, _, z = turns.as_quat(canonical=True, scalar_first=True).T
    twist = np.unwrap(2 * np.arctan2(z, w))[:, None] * [0, 0, 1]
    tilt = (turns * Rotation.from_rotvec(-twist)).as_rotvec()
    tilt, twist = (
        v * ease(np.linalg.norm(v, axis=1), *angles)[:, None] for v, angles in ((tilt, TILT), (twist, TWIST))
    )
    return Rotation.from_rotvec(tilt) * Rotation.from_rotvec(twist)
