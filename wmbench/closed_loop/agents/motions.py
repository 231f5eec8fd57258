"""The targets that carry out a `move` or a `grip`. They follow from the robot alone, and know no object."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from wmbench.closed_loop.agents.tools import Grip, Move
from wmbench.core.geometry import Array
from wmbench.core.judge.contact import SIDES
from wmbench.core.robot.kinematics import start_pose
from wmbench.core.robot.model import FULL_POSE
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.scene import Scene
from wmbench.synthetic.experts.execution import FAR_OUT_OF_REACH, RATE, plan_to_actions
from wmbench.synthetic.experts.script import Script
from wmbench.utils.errors import WmbenchError

SETTLING = 3  # steps that end a motion, in which the arm catches up with its targets
MISS, TWIST = 0.01, np.radians(10)  # m and rad; a pose that the arm gets no nearer to is out of its reach
_DOWN = np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, -1]])  # a tool that points down, with fingers that part along x

Targets = tuple[Array, Array]  # joints (..., arms, dof) and openings (..., arms)


def angles_of(robot: Robot, world_from_tool: Array) -> Array:
    """Compute a tool's roll, pitch and yaw (3,) in degrees."""
    with warnings.catch_warnings(action="ignore"):  # at a pitch of 90 degrees, other angles would do as well
        return Rotation.from_matrix(world_from_tool[:3, :3] @ _level(robot).T).as_euler("xyz", degrees=True)


def plan_move(scene: Scene, now: Targets, move: Move) -> Targets:
    """Find the targets of each step of a move, after the targets `now`."""
    chosen, model = _choose_arms(scene, move.arm), scene.robot_model
    if len(chosen) > 1 and not move.relative:
        raise WmbenchError("Both arms cannot go to one place. Set `relative`, or move each by itself.")
    scripts = [Script.starting(pose, 0.0, 0.0) for pose in scene.tool_poses(now[0])]
    for arm in chosen:
        robot, pose = scene.robots[arm], scripts[arm].last.pose
        place = _updated(pose[:3, 3], (move.x, move.y, move.z), move.relative)
        if np.linalg.norm(place - robot.world_from_base[:3, 3]) > FAR_OUT_OF_REACH:
            raise WmbenchError("That is far out of the arm's reach. Lengths are in metres.")
        angles = _updated(angles_of(robot, pose), (move.roll, move.pitch, move.yaw), move.relative)
        rotation = Rotation.from_euler("xyz", angles, degrees=True).as_matrix() @ _level(robot)
        scripts[arm] = scripts[arm].then("move", place, rotation=rotation)
    scripts = [script.then("rest", seconds=SETTLING / RATE) for script in scripts]
    standing = tuple(replace(robot, joints=joints) for robot, joints in zip(scene.robots, now[0], strict=True))
    joints = plan_to_actions(replace(scene, robots=standing), tuple(scripts)).joints[1:]
    for script, reached in zip(scripts, scene.tool_poses(joints[-1]), strict=True):
        miss = np.linalg.norm(reached[:3, 3] - script.at)
        twist = Rotation.from_matrix(reached[:3, :3] @ script.last.pose[:3, :3].T).magnitude()
        if miss > MISS or (twist > TWIST and model.dof >= FULL_POSE):
            raise WmbenchError("The arm cannot reach that pose from here. Try a nearer one, or other angles.")
    return joints, np.tile(now[1], (len(joints), 1))


def plan_grip(scene: Scene, now: Targets, grip: Grip) -> Targets:
    """Find the targets of each step in which the fingers open or close, at their own speed."""
    gripper, wanted = scene.robot_model.gripper, now[1].copy()
    width = {"open": gripper.max_opening, "close": 0.0}[grip.opening] if isinstance(grip.opening, str) else grip.opening
    wanted[_choose_arms(scene, grip.arm)] = min(width, gripper.max_opening)
    steps = int(np.abs(wanted - now[1]).max() / gripper.speed * RATE) + 1
    shares = np.minimum(np.arange(1, steps + SETTLING + 1) / steps, 1)[:, None]
    return np.tile(now[0], (len(shares), 1, 1)), now[1] + shares * (wanted - now[1])


def plan_wait(now: Targets, seconds: float) -> Targets:
    steps = max(round(seconds * RATE), 1)
    return np.tile(now[0], (steps, 1, 1)), np.tile(now[1], (steps, 1))


def _level(robot: Robot) -> Array:
    """Return the tool's rotation at angles of zero. Of the two that fit, it is the nearer to the arm's start."""
    return _DOWN * ((1, 1, 1) if start_pose(robot)[0, 1] >= 0 else (-1, -1, 1))


def _updated(values: Array, given: Sequence[float | None], relative: bool) -> Array:
    return np.array([old if new is None else new + relative * old for old, new in zip(values, given, strict=True)])


def _choose_arms(scene: Scene, name: str | None) -> list[int]:
    if len(scene.robots) == 1:
        return [0]
    if name is None:
        raise WmbenchError("There are two arms. Say which as `arm`: left, right or both.")
    return [0, 1] if name == "both" else [SIDES.index(name)]
