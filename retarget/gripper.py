"""The retargeting rule: from a hand to the pose and opening of a parallel gripper."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from retarget.anchor import anchor, largest_scale
from retarget.grasps import Grasp, grasps
from retarget.hand import Hand
from retarget.orientation import orientations
from wmbench.geometry import Array, transform
from wmbench.robot.franka import MAX_OPENING
from wmbench.scene.surfaces import Surfaces

CLEARANCE = 0.01  # m wider than the hand's aperture while it reaches, for what tracking gets wrong
SQUEEZE = 0.028  # m narrower while it holds: about half is the flesh under the keypoints


@dataclass(frozen=True, eq=False)
class GripperPath:
    world_from_tool: Array  # (T, 4, 4)
    opening: Array  # (T,) m
    grasps: list[Grasp]
    scale: float  # of the hand, beside an adult's
    anchored: bool  # whether the scale comes from a touch


def retarget(hand: Hand, surfaces: Surfaces) -> GripperPath:
    held = grasps(hand)
    found = anchor(hand, [grasp.start for grasp in held], surfaces)
    scale = found or min(1.0, largest_scale(hand, surfaces))
    hand = hand.scaled(scale)
    opening = hand.aperture + CLEARANCE
    for grasp in held:
        opening[grasp.start : grasp.end] = np.minimum.accumulate(hand.aperture[grasp.start : grasp.end]) - SQUEEZE
    poses = transform(hand.pinch, orientations(hand, held))
    return GripperPath(poses, np.clip(opening, 0, MAX_OPENING), held, scale, found is not None)
