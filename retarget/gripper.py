"""The retargeting rule: from a hand to the pose and opening of a parallel gripper."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from retarget import pushes
from retarget.anchor import anchor, corrected, largest_scale, start_scale
from retarget.grasps import Grasp, grasps
from retarget.hand import Hand
from retarget.orientation import orientations
from retarget.smoothing import ease
from retarget.touches import touches
from wmbench.geometry import Array, rotation_from_vector, transform
from wmbench.robot.franka import MAX_OPENING
from wmbench.scene.surfaces import Surfaces

# With no touch to go by, distance is in doubt by about 5%. The doubt goes against contact, so the hand is put near.
UNANCHORED = 0.95
CLEARANCE = 0.01  # m wider than the hand's aperture while it reaches, for what tracking gets wrong
SQUEEZE = 0.028  # m narrower while it holds: about half is the flesh under the keypoints
# The gripper's fingers are far thicker than a hand's, so it opens only as far as it must until it is out of the way.
LEAVING_OPENING = 0.045  # m, or the aperture at the grasp if that is more
ARRIVING = (0.07, 0.14)  # m of travel before a grasp, between which a straightened approach begins
LEAVING = (0.08, 0.15)  # m of travel after a release, between which it opens further


@dataclass(frozen=True, eq=False)
class GripperPath:
    world_from_tool: Array  # (T, 4, 4)
    opening: Array  # (T,) m
    grasps: list[Grasp]
    scale: float  # of the hand, beside an adult's
    anchored: bool  # whether the scale comes from a touch or a known start


def retarget(hand: Hand, surfaces: Surfaces, start: Array | None = None) -> GripperPath:
    """`start` (3,) is where the hand's pinch is in the first frame, if that is known."""
    touched = touches(hand)
    held = grasps(hand, touched)
    pushed = [t for t in touched if t.kind != "grasp" and not any(g.start <= t.frame <= g.end for g in held)]
    # A touch while something is held, or by a hand that proves to be empty, says nothing about the start geometry.
    telling = [t for t in touched if t in pushed or any(g.start == t.frame for g in held)]
    known = None if start is None else start_scale(hand, start)
    if known and held:
        known = float(np.mean([corrected(hand, grasp.start, known, surfaces) for grasp in held]))
    found = known or anchor(hand, telling, surfaces)
    scale = found or min(UNANCHORED, largest_scale(hand, surfaces))
    hand = hand.scaled(scale)

    finger, tip, leaning = pushes.as_finger(hand, pushed, held)
    position = hand.pinch + finger[:, None] * (tip - hand.pinch)
    lean = leaning * pushes.lean(position[:, 2] - surfaces.table_height)
    for grasp in held:
        position += _straight_approach(hand, grasp)
    rotation = orientations(hand, held) @ rotation_from_vector(lean[:, None] * [-1, 0, 0])
    opening = np.clip(_opening(hand, held), 0, MAX_OPENING) * (1 - finger)
    return GripperPath(transform(position, rotation), opening, held, scale, found is not None)


def _straight_approach(hand: Hand, grasp: Grasp) -> Array:
    """Shifts (T, 3) along the line of sight that keep errors of distance from running a finger into the object."""
    if not hand.closes_along_sight(grasp.start):
        return np.zeros(3)
    heading, rays = hand.heading(grasp.start), hand.pinch - hand.eye
    aside = (hand.pinch[grasp.start] - hand.pinch) @ heading
    arriving = 1 - ease(hand.travel_from(grasp.start, len(rays) - 1), *ARRIVING)
    return (arriving * aside / (rays[grasp.start] @ heading) * (np.arange(len(rays)) < grasp.start))[:, None] * rays


def _opening(hand: Hand, held: Sequence[Grasp]) -> Array:
    aperture = hand.aperture
    opening = aperture + CLEARANCE
    halfway_to_next = [(grasp.end + following.start) // 2 for grasp, following in pairwise(held)]
    for grasp, until in zip(held, [*halfway_to_next, len(opening)], strict=False):
        excess = np.maximum(opening - max(aperture[grasp.start], LEAVING_OPENING), 0)
        leaving = 1 - ease(hand.travel_from(grasp.start, grasp.end - 1), *LEAVING)
        opening[grasp.end : until] -= (excess * leaving)[grasp.end : until]
        opening[grasp.start : grasp.end] = np.minimum.accumulate(aperture[grasp.start : grasp.end]) - SQUEEZE
    return opening
