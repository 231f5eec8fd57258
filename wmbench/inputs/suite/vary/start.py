"""Drawing the pose in which the arms start."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, invert, rotation_about_z, transform
from wmbench.core.robot.kinematics import start_pose
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.factors import StartFactor
from wmbench.inputs.suite.vary.draws import Draws, rounded
from wmbench.inputs.suite.vary.reach import solve_pose
from wmbench.inputs.suite.vary.visibility import bound_objects, hides_more, measure_hidden

RISE = (-0.4, 0.7)  # of the shift, down and up
CLEARANCE = 0.08  # m from the highest object to a tool
APART = 0.35  # m between two tools
TRIES = 200


def draw_starts(scene: Scene, camera: Camera, factor: StartFactor, draws: Draws) -> tuple[tuple[float, ...], ...]:
    """Draw each arm's joints. No arm starts nearer to the objects or to the other, or hides more, than is safe."""
    top = max([scene.table.height, *(box.corners[:, 2].max() for box in bound_objects(scene).values())])
    own = _locate_tools(scene.robots)
    lowest, nearest = np.minimum(own[:, 2], top + CLEARANCE), min(APART, float(np.linalg.norm(own[0] - own[-1])))
    hidden = measure_hidden(scene, camera)
    for _ in range(TRIES):
        robots = tuple(one for robot in scene.robots if (one := _move(robot, factor, draws)))
        if len(robots) < len(own):
            continue
        tools, moved = _locate_tools(robots), replace(scene, robots=robots)
        clear = np.all(tools[:, 2] >= lowest - 1e-3) and np.linalg.norm(tools[0] - tools[-1]) >= nearest - 1e-3
        seen = camera.contains(camera.project(tools)) | ~camera.contains(camera.project(own))
        if clear and seen.all() and not hides_more(measure_hidden(moved, camera), hidden):
            return tuple(rounded(robot.joints) for robot in robots)
    raise ValueError(f"in {TRIES} tries no other `start` was in reach and clear of the objects. Lower its `shift`")


def _locate_tools(robots: tuple[Robot, ...]) -> Array:
    return np.array([start_pose(robot)[:3, 3] for robot in robots])


def _move(robot: Robot, factor: StartFactor, draws: Draws) -> Robot | None:
    shift = factor.shift * np.array([draws.between(-1, 1), draws.between(-1, 1), draws.between(*RISE)])
    turn, pose = rotation_about_z(factor.turn * draws.between(-1, 1)), start_pose(robot)
    wanted = invert(robot.world_from_base) @ transform(pose[:3, 3] + shift, turn @ pose[:3, :3])
    joints = solve_pose(robot.model, wanted, robot.joints)
    return None if joints is None else replace(robot, joints=joints)
