"""Joints for a path that bends the wrist back through its straight pose, as pouring away from the base does.

There the fifth and seventh joints share an axis. Following the tool exactly would spin both by half a turn and wind up
the shoulder, so the tool is let turn a little off its path instead.
"""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.robot.kinematics import arm

NEARLY_STRAIGHT = 2.9  # rad of the sixth joint
# Each of these costs the same: a miss of the tool (m and rad), a joint's step from the pose before (rad), and the
# turn of a joint that twists the arm out of its plane (rad from its start).
MISS = np.repeat([0.0005, 0.02], 3)
STEP = 0.08
TWIST = np.array([np.inf, np.inf, 0.4, np.inf, 0.2, np.inf, np.inf])
ITERATIONS = 3


def straightens(joints: Array) -> bool:
    """Whether a path (T, 7) comes near that pose."""
    return bool(joints[:, 5].max() > NEARLY_STRAIGHT)


def untwisted(start: Array, base_from_tool: Array) -> Array:
    """Joints (T, 7) from `start` (7,) along the poses (T, 4, 4)."""
    path = [start]
    for pose in base_from_tool:
        joints = path[-1]
        for _ in range(ITERATIONS):
            error, jacobian = arm().linearise(pose, joints)
            weighted = jacobian.T / MISS**2
            pull = weighted @ error + (path[-1] - joints) / STEP**2 + (start - joints) / TWIST**2
            step = np.linalg.solve(weighted @ jacobian + np.diag(STEP**-2 + TWIST**-2), pull)
            joints = np.clip(joints + step, arm().lower, arm().upper)
        path.append(joints)
    return np.array(path[1:])
