"""Arms and objects as a few points, for the page to project and join."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from wmbench.core.geometry import Array, apply
from wmbench.core.robot.model import RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.shapes import Box, Capsules, Crate, Cylinder, Imported, Part, Sphere

RING = 20  # points around a circle
GROUPS, WALL = 3, 0.1  # pieces along a mesh; the share of a hollow's width that its wall may add
FINGER_LENGTH, PALM_HALF_WIDTH = 0.045, 0.7  # m behind the tool centre; as a share of the widest opening
_BOX_LINES = ((0, 1, 3, 2, 0), (4, 5, 7, 6, 4), (0, 4), (1, 5), (2, 6), (3, 7))


def arm_lines(robot: RobotModel) -> tuple[tuple[int, ...], ...]:
    """List which of `arm_points` are joined: from the base to the palm, across the palm, and along each finger."""
    palm = robot.hand + 1
    return tuple(range(palm + 1)), *((first, first + 1) for first in range(palm + 1, palm + 7, 2))


def arm_points(robot: Robot, joints: Array, opening: Array) -> tuple[Array, Array]:
    """Return the points (T, N, 3) that `arm_lines` join, and the tool centre (T, 3), in the world."""
    model, gripper = robot.model, robot.model.gripper
    links, tool = (robot.world_from_base @ poses for poses in (model.link_poses(joints), model.tool_pose(joints)))
    palm = [(0, side * PALM_HALF_WIDTH * gripper.max_opening, -FINGER_LENGTH) for side in (0, -1, 1)]
    fingers = np.repeat(gripper.pads(opening), 2, axis=1)
    fingers[:, ::2, 2] = -FINGER_LENGTH
    fingers[:, 1::2, 2] += gripper.finger_tip
    hand = apply(tool[:, None], np.concatenate([np.tile(palm, (len(joints), 1, 1)), fingers], axis=1))
    return np.concatenate([links[..., :3, 3], hand], axis=1), tool[:, :3, 3]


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
    if isinstance(part, Imported):
        return [{"points": points, "lines": ()} for points in _merge_pieces(part)]
    if isinstance(part, Sphere):
        rings = [_ring(np.sin(angle), 1 - np.cos(angle)) for angle in np.linspace(0, np.pi, 9)]
        return [{"points": part.radius * np.concatenate(rings) + part.at, "lines": ()}]
    radii = (part.radius, part.radius) if isinstance(part, Cylinder) else part.radii
    rings = [_ring(radius, z) for radius, z in zip(radii, np.linspace(0, part.height, len(radii)), strict=True)]
    return [{"points": np.concatenate(rings[::-1]) + part.at, "lines": ((*range(RING), 0),)}]


def _merge_pieces(part: Imported) -> list[Array]:
    """Group a mesh's many solids into a few convex pieces (N, 3). Those around a hollow become one."""
    solids, hollows = part.primitives(), part.placed_hollows()
    side, groups = np.ptp([solid.bounds() for solid in solids], axis=(0, 1)).max() / GROUPS, defaultdict(list)
    for solid in solids:
        centre = solid.object_from_primitive[:3, 3]
        near = [np.all(np.abs(centre - one.at)[:2] < np.multiply(one.size[:2], 0.5 + WALL)) for one in hollows]
        groups[np.argmax(near) if any(near) else tuple(centre // side)].append(solid.corners())
    ways = np.concatenate([_ring(np.sin(angle), np.cos(angle)) for angle in np.linspace(0, np.pi, 7)])
    return [points[np.unique((points @ ways.T).argmax(axis=0))] for points in map(np.concatenate, groups.values())]


def _ring(radius: float, height: float) -> Array:
    angles = np.arange(RING) * 2 * np.pi / RING
    return np.stack([radius * np.cos(angles), radius * np.sin(angles), np.full(RING, height)], axis=1)
