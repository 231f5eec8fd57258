"""Where an arm can work on the table, and where its tool may start."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from wmbench.core.geometry import Array, apply, invert, transform
from wmbench.core.robot.ik import POSITION_FIRST, IKConfig, solve_ik
from wmbench.core.robot.kinematics import start_pose
from wmbench.core.robot.model import FULL_POSE, RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.vary.draws import Draws

RADII = np.arange(0.1, 1.5, 0.02)  # m from the base, at which reach is tried
HEIGHTS = (0.02, 0.2)  # m above the table, at both of which the tool must point down
NEAREST, FARTHEST = 0.5, 0.88  # of the farthest that it can; nearer, it is cramped, and the rest is for a rim or handle
HEADING = 1.0  # rad to each side of an arm's front
LIMIT_MARGIN = 0.1  # rad
MISS, TILT = 0.002, 0.3  # m and rad by which a pose counts as reached


def solve_pose(model: RobotModel, base_from_tool: Array, guess: Array) -> Array | None:
    """Find joints near `guess` that reach a pose well within the arm's limits, or return None."""
    lower, upper = model.easy_limits(LIMIT_MARGIN)
    config = POSITION_FIRST if model.dof < FULL_POSE else IKConfig(iterations=25)
    joints = solve_ik(model, base_from_tool, guess, replace(config, lower=lower, upper=upper))
    error = np.abs(model.linearise(base_from_tool, joints)[0])
    return joints if error[:3].max() < MISS and error[3:].max() < TILT else None


def reach_for(robots: Sequence[Robot], point: Array) -> tuple[Robot, Array | None]:
    """Return the arm that is nearest to a point (3,), and the joints that bring its tool there as it is turned."""
    robot = min(robots, key=lambda robot: float(np.linalg.norm(robot.world_from_base[:3, 3] - point)))
    base_from_world = invert(robot.world_from_base)
    pose = transform(apply(base_from_world, point), (base_from_world @ start_pose(robot))[:3, :3])
    return robot, solve_pose(robot.model, pose, robot.joints)


def draw_place(scene: Scene, draws: Draws) -> tuple[float, float]:
    """Draw a place evenly from the ring that an arm reaches. It may be off the table."""
    base = draws.choose(scene.robots).world_from_base
    farthest = _reach_from(scene, base)
    radius, heading = farthest * math.sqrt(draws.between(NEAREST**2, FARTHEST**2)), draws.between(-HEADING, HEADING)
    x, y, _ = apply(base, (radius * math.cos(heading), radius * math.sin(heading), 0.0)).tolist()
    return x, y


def is_in_reach(scene: Scene, points: Array) -> bool:
    """Tell whether one arm can point its tool down over all of `points` (N, 3), as far as their distance decides."""
    bases = (robot.world_from_base for robot in scene.robots)
    return any(
        np.linalg.norm((points - base[:3, 3])[:, :2], axis=1).max() <= _reach_from(scene, base) for base in bases
    )


def _reach_from(scene: Scene, world_from_base: Array) -> float:
    return _measure_reach(scene.robot_model, round(scene.table.height - float(world_from_base[2, 3]), 3))


@lru_cache(maxsize=16)
def _measure_reach(model: RobotModel, table: float) -> float:
    """Find the farthest radius at which an arm can work on a table that is `table` metres above its base."""
    down, guesses, reached = model.tool_pose(model.home)[:3, :3], [model.home] * len(HEIGHTS), list[float]()
    for radius in RADII:
        poses = (transform((radius, 0, table + height), down) for height in HEIGHTS)
        solved = [solve_pose(model, pose, guess) for pose, guess in zip(poses, guesses, strict=True)]
        if len(found := [joints for joints in solved if joints is not None]) == len(HEIGHTS):
            guesses, reached = found, [*reached, float(radius)]
        elif reached:
            break
    if not reached:
        raise ValueError(f"the robot '{model.name}' cannot point its tool down at a table {table:g} m above its base")
    return reached[-1]
