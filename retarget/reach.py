"""Joint angles that take an arm from where it stands along a gripper's path."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from wmbench.core.geometry import Array, invert, rotation_about_z, transform
from wmbench.core.robot.ik import IKConfig, solve_path
from wmbench.core.robot.kinematics import start_pose
from wmbench.core.robot.model import FRANKA
from wmbench.core.robot.robot import Robot

LEAD_IN_STEPS = 20  # for the way across, and again for the way down
OVERHEAD = 0.1  # m above the highest object, for the way across
LIMIT_MARGIN = 0.02  # rad
SETTLED = 1e-3  # rad of a step, and the cost of a path that needs no other try
IK = IKConfig(
    rotation_weight=0.1,
    damping=1e-4,
    longest_step=0.2,
    shortest_step=SETTLED,
    tolerance=0.0,
    iterations=15,
    homing=0.1,
)
# The default robot's; another's is scaled by how far out its tool is at home.
WORKSPACE = ((0.32, -1.2, -0.3), (0.72, 1.2, 0.62))  # m from the base's axis, rad about it, and m above the base
AROUND = (0.03, 0.1, 0.15)  # by which it reaches beyond the contacts, likewise
HALF_TURN = transform(rotation=rotation_about_z(np.pi))


@dataclass(frozen=True, eq=False)
class Reach:
    joints: Array  # (2 * LEAD_IN_STEPS + T, dof): the lead-in, then one row for each pose
    shortfall: Array  # (T,) m between the tool and its path
    cost: float


def reach(robot: Robot, world_from_tool: Array, touching: Array, top: float) -> Reach:
    """Follow poses (T, 4, 4), after coming over everything up to height `top` and down onto the first.

    `touching` (T,) marks the poses of contacts, which alone must be met.
    """
    # The two fingers are alike, so the hand may be either way round; one way often runs into a joint's limit.
    home = start_pose(robot)
    poses = _within_reach(robot, world_from_tool, touching, top)
    poses = poses if poses[np.argmax(touching), :3, 1] @ home[:3, 1] >= 0 else poses @ HALF_TURN
    first = _follow(robot, poses, touching, top)
    return (
        first
        if first.cost < SETTLED
        else min(first, _follow(robot, poses @ HALF_TURN, touching, top), key=lambda way: way.cost)
    )


def _within_reach(robot: Robot, world_from_tool: Array, touching: Array, top: float) -> Array:
    """Keep the free parts of a path where the arm moves easily. A hand comes from further off, or over its base.

    What is drawn in has left its clear line of sight, so it rises by as much, until it is over height `top`.
    """
    poses = invert(robot.world_from_base) @ world_from_tool
    x, y, z = poses[:, :3, 3].T
    polar = np.column_stack([np.hypot(x, y), np.arctan2(y, x), z])
    scale = robot.model.tool_pose(robot.model.home)[0, 3] / FRANKA.tool_pose(FRANKA.home)[0, 3]
    low, high = np.multiply(WORKSPACE, (scale, 1, scale))
    if touching.any():
        low, high = (
            np.minimum(low, polar[touching].min(axis=0) - AROUND),
            np.maximum(high, polar[touching].max(axis=0) + AROUND),
        )
    radius, angle, z = polar.clip(low, high).T
    poses[:, :3, 3] = np.column_stack([radius * np.cos(angle), radius * np.sin(angle), z])
    poses = robot.world_from_base @ poses
    drawn_in, height = np.linalg.norm((poses - world_from_tool)[:, :2, 3], axis=1), poses[:, 2, 3]
    poses[:, 2, 3] = height + np.clip(top + OVERHEAD / 2 - height, 0, drawn_in)
    return poses


def _follow(robot: Robot, world_from_tool: Array, touching: Array, top: float) -> Reach:
    start = start_pose(robot)
    poses = invert(robot.world_from_base) @ np.concatenate([_lead_in(start, world_from_tool[0], top), world_from_tool])
    lower, upper = robot.model.easy_limits(LIMIT_MARGIN)
    joints = solve_path(robot.model, poses, robot.joints, replace(IK, lower=lower, upper=upper))
    error = np.array(
        [robot.model.linearise(*pair)[0] for pair in zip(poses, joints, strict=True)][-len(world_from_tool) :]
    )
    cost = float(np.linalg.norm(error * IK.weights, axis=1)[touching].max(initial=0))
    return Reach(joints, np.linalg.norm(error[:, :3], axis=1), cost)


def _lead_in(start: Array, first: Array, top: float) -> Array:
    share = np.arange(LEAD_IN_STEPS) / LEAD_IN_STEPS
    over = np.append(first[:2, 3], max(first[2, 3], top + OVERHEAD))
    turns = Slerp([0, 1], Rotation.from_matrix([start[:3, :3], first[:3, :3]]))(share).as_matrix()
    across = transform(start[:3, 3] + share[:, None] * (over - start[:3, 3]), turns)
    return np.concatenate([across, transform(over + share[:, None] * (first[:3, 3] - over), first[:3, :3])])
