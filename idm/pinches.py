"""Pressing on as the fingers pinch. A video shows where a hand was stopped, and not how hard it pressed there.

Fingers take hold of a cloth only if they press it onto the table. Read a millimetre too high, they would miss it.
"""

from __future__ import annotations

import numpy as np

from idm.gripper import PLAINLY_APART
from wmbench.core.geometry import Array, transform
from wmbench.core.robot.ik import POSITION_FIRST, solve_ik
from wmbench.core.robot.model import FRANKA
from wmbench.core.robot.robot import Robot

PRESS = 0.005  # m along the tool; nine in ten readings are less far off across the line of sight
AROUND = (0.01, 0.03)  # m from where the fingers close, between which the pressing fades


def press_pinches(joints: Array, targets: Array, widths: Array, robot: Robot) -> Array:
    """Move the tool of `joints` (T, dof) on by `PRESS` wherever the fingers shut on something thin.

    `targets` (T,) are the gripper's, and `widths` (T,) are the shares of the widest opening that the video shows.
    A stiff arm is left as it is, since it would stick to the table.
    """
    tools, depths = robot.model.tool_pose(joints), np.zeros(len(joints))
    for first, after in np.flatnonzero(np.diff(targets == 0, prepend=False, append=False)).reshape(-1, 2):
        if robot.compliant and first and np.median(widths[first:after]) < PLAINLY_APART / FRANKA.gripper.max_opening:
            away = np.linalg.norm(tools[:, :3, 3] - tools[first, :3, 3], axis=1)
            farthest = np.append(np.maximum.accumulate(away[first::-1])[:0:-1], np.maximum.accumulate(away[first:]))
            depths[1:after] = np.maximum(depths, np.interp(farthest, AROUND, (PRESS, 0)))[1:after]
    pressed = joints.copy()
    for frame in np.flatnonzero(depths):
        pose = tools[frame] @ transform((0, 0, depths[frame]))
        pressed[frame] = solve_ik(robot.model, pose, joints[frame], POSITION_FIRST)
    return pressed
