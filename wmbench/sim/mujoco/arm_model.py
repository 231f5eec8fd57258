"""One arm alone, as MuJoCo has it. Other engines take its parts from here, so that all run the same robot."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import mujoco
import numpy as np

from wmbench.core.geometry import Array, transform
from wmbench.core.robot.franka import JOINTS, READY_JOINTS, Robot
from wmbench.core.rollout import HAND, LEFT_FINGER, RIGHT_FINGER, arm_part
from wmbench.core.scene.scene import Scene, Table
from wmbench.sim.mujoco.model import build_spec, pose_arms

LINK_NAMES = (*(f"fr3_link{number}" for number in range(JOINTS + 1)), HAND, LEFT_FINGER, RIGHT_FINGER)
JOINT_NAMES = (*(f"fr3_joint{number + 1}" for number in range(JOINTS)), "finger_joint1", "finger_joint2")


@cache
def arm_model(compliant: bool) -> mujoco.MjModel:
    """Build one arm at the origin, without gravity. Its joints are in the order of `JOINT_NAMES`."""
    robot = Robot(np.array(READY_JOINTS), compliant=compliant)
    model = build_spec(Scene(Table(height=0, x=(0, 1), y=(0, 1)), {}, (robot,))).compile()
    model.opt.gravity = 0.0
    return model


def part_id(find: Callable[[str], Any], name: str) -> int:
    """Look up the number of a part of the lone arm. `find` is its model's `body`, `joint` or `site`."""
    return find(arm_part(0, name)).id


def link_poses(robot: Robot, joints: Array, opening: Array | float) -> Array:
    """Compute `world_from_link` (..., 11, 4, 4) for `LINK_NAMES`, at joints (..., 7) and openings (...)."""
    model, opening = arm_model(robot.compliant), np.asarray(opening)
    data, links = mujoco.MjData(model), [part_id(model.body, name) for name in LINK_NAMES]
    poses = np.empty((*opening.shape, len(links), 4, 4))
    for index in np.ndindex(opening.shape):
        pose_arms(data, [joints[index]], [float(opening[index])])
        mujoco.mj_kinematics(model, data)
        poses[index] = transform(data.xpos[links], data.xmat[links].reshape(-1, 3, 3))
    return robot.world_from_base @ poses
