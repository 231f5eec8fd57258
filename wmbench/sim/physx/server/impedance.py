"""A compliant arm's torques: the law of `sim.mujoco.impedance`, in numpy alone."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from wmbench.core.geometry import Array, cross


@dataclass(frozen=True, eq=False)
class Impedance:
    """Everything is in the frame of the arm's base."""

    chain: Array  # (8, 4, 4); each joint's frame in the link before it, and then the tool's in the last link
    joints: Array  # (steps, 7) of the path
    speeds: Array  # (steps, 7)
    tools: Array  # (steps, 4, 4)
    feed_forward: Array  # (steps, 7) N m that would keep a free arm on the path
    stiffness: Array  # (6,) at the tool
    damping: Array  # (6,)
    elbow: Array  # (2,) the stiffness and damping of the motion that leaves the tool in place
    singular_damping: Array  # (6, 6)
    max_push: Array  # () N
    max_torques: Array  # (7,)

    def torques(self, step: int, joints: Array, speeds: Array) -> Array:
        tool, jacobian = self._kinematics(joints)
        slower = self.speeds[step] - speeds
        wrench = self._spring(self.tools[step], tool) + self.damping * jacobian.dot(slower)
        elbow = self.elbow[0] * (self.joints[step] - joints) + self.elbow[1] * slower
        pushed = np.linalg.solve(jacobian.dot(jacobian.T) + self.singular_damping, jacobian.dot(elbow))
        torques = (wrench - pushed).dot(jacobian) + elbow + self.feed_forward[step]
        return np.minimum(np.maximum(torques, -self.max_torques), self.max_torques)

    def _kinematics(self, joints: Array) -> tuple[Array, Array]:
        """The tool's pose, and its Jacobian (6, 7). Each joint turns about its z axis."""
        frames, cos, sin = self.chain.copy(), np.cos(joints)[:, None], np.sin(joints)[:, None]
        x, y = self.chain[:-1, :, 0], self.chain[:-1, :, 1]
        frames[:-1, :, 0], frames[:-1, :, 1] = cos * x + sin * y, cos * y - sin * x
        for link in range(1, len(frames)):
            frames[link] = frames[link - 1].dot(frames[link])
        axes = frames[:-1, :3, 2]
        return frames[-1], np.concatenate([cross(axes, frames[-1, :3, 3] - frames[:-1, :3, 3]), axes], axis=1).T

    def _spring(self, target: Array, tool: Array) -> Array:
        shift, turn = target[:3, 3] - tool[:3, 3], target[:3, :3].dot(tool[:3, :3].T)
        if (push := self.stiffness[0] * math.hypot(*shift.tolist())) > self.max_push:
            shift *= self.max_push / push
        axis = np.array([turn[2, 1] - turn[1, 2], turn[0, 2] - turn[2, 0], turn[1, 0] - turn[0, 1]])
        length = math.hypot(*axis.tolist())
        angle = math.atan2(length, turn.trace() - 1)
        return self.stiffness * np.concatenate([shift, axis * (angle / length if length else 0.0)])
