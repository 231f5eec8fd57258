"""Forward kinematics and Jacobians of the arm, through Pinocchio. Everything is in the arm's base frame."""

from __future__ import annotations

from functools import cache

import numpy as np
import pinocchio as pin
from numpy.typing import ArrayLike

from wmbench.core.geometry import Array, apply, cross, rotation_about_z, transform
from wmbench.core.robot.franka import JOINTS, LOWER_LIMITS, TOOL_OFFSET, UPPER_LIMITS, Robot, model_folder

HAND = 8  # index of the hand among `link_poses`
_LINK7_FROM_HAND = transform([0.0, 0.0, 0.107], rotation_about_z(-np.pi / 4))
_HAND_FROM_TOOL = transform([0.0, 0.0, TOOL_OFFSET])


class Arm:
    """The FR3's kinematic chain and its limits. Not safe to share between threads."""

    def __init__(self) -> None:
        self._model = pin.buildModelFromUrdf(str(model_folder() / "fr3_clean.urdf"))
        placement = pin.SE3(_LINK7_FROM_HAND @ _HAND_FROM_TOOL)
        self._tool = self._model.addFrame(pin.Frame("tool centre", JOINTS, 0, placement, pin.FrameType.OP_FRAME))
        self._data = self._model.createData()
        self.lower: Array = np.array(LOWER_LIMITS)
        self.upper: Array = np.array(UPPER_LIMITS)
        self.max_speed: Array = np.array(self._model.velocityLimit)

    def link_poses(self, joints: ArrayLike) -> Array:
        """Compute `base_from_link` (..., 9, 4, 4) of links 0 to 7 and the hand, for joints (..., 7)."""
        joints = np.asarray(joints, dtype=float)
        poses = np.empty((*joints.shape[:-1], HAND + 1, 4, 4))
        for index in np.ndindex(joints.shape[:-1]):
            pin.forwardKinematics(self._model, self._data, joints[index])
            poses[index][:HAND] = [placement.homogeneous for placement in self._data.oMi]
        poses[..., HAND, :, :] = poses[..., JOINTS, :, :] @ _LINK7_FROM_HAND
        return poses

    def tool_pose(self, joints: ArrayLike) -> Array:
        """Compute `base_from_tool` (..., 4, 4). The tool's z axis points out of the hand; the fingers slide along y."""
        return self.link_poses(joints)[..., HAND, :, :] @ _HAND_FROM_TOOL

    def linearise(self, base_from_tool: Array, joints: Array) -> tuple[Array, Array]:
        """Return the shift and the rotation vector (6,) from the tool to a pose, and the tool's Jacobian (6, 7)."""
        jacobian = pin.computeFrameJacobian(self._model, self._data, joints, self._tool, pin.LOCAL_WORLD_ALIGNED)
        tool = self._data.oMf[self._tool]
        turn = pin.log3(base_from_tool[:3, :3] @ tool.rotation.T)
        return np.concatenate([base_from_tool[:3, 3] - tool.translation, turn]), jacobian


def attached_points(link_poses: Array, links: Array, offsets: Array) -> Array:
    """Return the base-frame positions (..., K, 3) of points at `offsets` (..., K, 3) in `links` (K,)."""
    return apply(link_poses[..., links, :, :], offsets)


def point_jacobians(link_poses: Array, links: Array, points: Array) -> Array:
    """Differentiate base-frame `points` (..., K, 3) that ride on `links` (K,) by the joints: (..., K, 3, 7)."""
    axes, origins = link_poses[..., None, 1:HAND, :3, 2], link_poses[..., None, 1:HAND, :3, 3]
    moves = np.arange(1, HAND) <= links[:, None]
    return np.swapaxes(cross(axes, points[..., None, :] - origins) * moves[..., None], -1, -2)


@cache
def arm() -> Arm:
    """Return this process's kinematic model."""
    return Arm()


def start_pose(robot: Robot) -> Array:
    """Return `world_from_tool` (4, 4) of an arm as it starts."""
    return robot.world_from_base @ arm().tool_pose(robot.joints)
