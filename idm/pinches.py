"""Pressing on as the fingers pinch. A video shows where a hand was stopped, and not how hard it pressed there.

Fingers take hold of a cloth only if they press it onto the table. Read a millimetre too high, they would miss it.
"""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array, transform
from wmbench.core.robot.ik import POSITION_FIRST, solve_ik
from wmbench.core.robot.model import FRANKA
from wmbench.core.robot.robot import Robot

# These are metres along the tool. Nine in ten readings by the networks are less far off than the first, and by edges
# that fit sharply, than the second. Pressing further than a reading can be off would pass narrow misses.
PRESS, LEAST_PRESS = 0.005, 0.0015
THIN = 0.02  # m between the default robot's fingers, in the narrowest quarter of a grip's frames
AROUND = (0.01, 0.03)  # m from where the fingers close, between which the pressing fades


def press_pinches(joints: Array, targets: Array, widths: Array, robot: Robot, sharpness: float = 0.0) -> Array:
    """Move the tool of `joints` (T, dof) on by `PRESS` wherever the fingers shut on something thin.

    `targets` (T,) are the gripper's, and `widths` (T,) are the shares of the widest opening that the video shows.
    It presses less the greater the `sharpness`, from 0 to 1, with which the arm's edges were fitted.
    A stiff arm is left as it is, since it would stick to the table.
    """
    tools, depths = robot.model.tool_pose(joints), np.zeros(len(joints))
    press = PRESS + sharpness * (LEAST_PRESS - PRESS)
    for first, after in np.flatnonzero(np.diff(targets == 0, prepend=False, append=False)).reshape(-1, 2):
        if robot.compliant and first and np.percentile(widths[first:after], 25) < THIN / FRANKA.gripper.max_opening:
            away = np.linalg.norm(tools[:, :3, 3] - tools[first, :3, 3], axis=1)
            farthest = np.append(np.maximum.accumulate(away[first::-1])[:0:-1], np.maximum.accumulate(away[first:]))
            depths[1:after] = np.maximum(depths, np.interp(farthest, AROUND, (press, 0)))[1:after]
    pressed = joints.copy()
    for frame in np.flatnonzero(depths):
        pose = tools[frame] @ transform((0, 0, depths[frame]))
        pressed[frame] = solve_ik(robot.model, pose, joints[frame], POSITION_FIRST)
    return pressed
