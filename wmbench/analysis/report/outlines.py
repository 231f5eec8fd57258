"""Arms and objects as a few points, for the page to project and join."""

from __future__ import annotations

from typing import Any

import numpy as np

from wmbench.core.geometry import Array, apply
from wmbench.core.robot.franka import TOOL_OFFSET, Robot
from wmbench.core.robot.kinematics import HAND, arm
from wmbench.core.scene.shapes import Box, Capsules, Crate, Cylinder, Part

RING = 20  # points around a circle
_PALM, _PALM_HALF_WIDTH, _FINGERTIP = 0.058, 0.055, TOOL_OFFSET + 0.009  # m in the hand's frame
_ELBOWS = (0, 1, 3, 4, 5, 7, HAND)  # links 2 and 6 have the origin of the one before
# Of `arm_points`: from the base to the palm, across the palm, and along each finger.
ARM_LINES = (tuple(range(8)), (8, 9), (10, 11), (12, 13))
_BOX_LINES = ((0, 1, 3, 2, 0), (4, 5, 7, 6, 4), (0, 4), (1, 5), (2, 6), (3, 7))


def arm_points(robot: Robot, joints: Array, opening: Array) -> tuple[Array, Array]:
    """Return the points (T, 14, 3) that `ARM_LINES` join, and the tool centre (T, 3), in the world."""
    world_from_link = robot.world_from_base @ arm().link_poses(joints)
    palm = [(0, side * _PALM_HALF_WIDTH, _PALM) for side in (0, -1, 1)]
    on_hand = np.tile([*palm, *[(0, 0, _PALM), (0, 0, _FINGERTIP)] * 2, (0, 0, TOOL_OFFSET)], (len(joints), 1, 1))
    on_hand[:, 3:7, 1] = opening[:, None] / 2 * [-1, -1, 1, 1]
    hand = apply(world_from_link[:, HAND, None], on_hand)
    return np.concatenate([world_from_link[..., :3, 3][:, _ELBOWS], hand[:, :-1]], axis=1), hand[:, -1]


def part_outlines(part: Part) -> list[dict[str, Any]]:
    """Split a part into convex pieces: `points` (N, 3) in the object's frame, and the `lines` that show its edges."""
    if isinstance(part, Box | Crate):
        corners = (np.array(list(np.ndindex(2, 2, 2))) - (0.5, 0.5, 0)) * part.size
        return [{"points": corners + part.at, "lines": _BOX_LINES}]
    if isinstance(part, Capsules):
        ball = np.concatenate([np.roll(_ring(1, 0)[::2], shift, axis=1) for shift in range(3)])
        ends = np.add(part.points, part.at)
        return [
            {"points": (ends[index : index + 2, None] + radius * ball).reshape(-1, 3), "lines": ()}
            for index, radius in enumerate(part.radii)
        ]
    radii = (part.radius, part.radius) if isinstance(part, Cylinder) else part.radii
    rings = [_ring(radius, z) for radius, z in zip(radii, np.linspace(0, part.height, len(radii)), strict=True)]
    return [{"points": np.concatenate(rings[::-1]) + part.at, "lines": ((*range(RING), 0),)}]


def _ring(radius: float, height: float) -> Array:
    angles = np.arange(RING) * 2 * np.pi / RING
    return np.stack([radius * np.cos(angles), radius * np.sin(angles), np.full(RING, height)], axis=1)
