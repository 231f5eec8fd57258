"""A compliant arm in MuJoCo: torque motors under `sim.impedance`."""

from __future__ import annotations

import mujoco
import numpy as np
from scipy.ndimage import gaussian_filter1d

from wmbench.core.geometry import Array, invert, quat_from_rotation, transform
from wmbench.core.robot.model import RobotModel
from wmbench.core.rollout import arm_part
from wmbench.sim.impedance import impedance_gains, limit_push
from wmbench.sim.mujoco.motors import TOOL

SMOOTHING = 0.02  # s; rounds the corners between waypoints, where the acceleration would be unbounded
TRUNCATE = 4.0  # times `SMOOTHING`, beyond which a target has no weight
GAINS_HELD = 0.01  # s, in which the Jacobian changes by 2% at most; the errors are measured at every step


def look_ahead(step: float) -> int:
    """Count the targets on either side, `step` s apart, on which `smooth_targets` bases each of its values."""
    return int(TRUNCATE * SMOOTHING / step + 0.5) + 2


def smooth_targets(joints: Array, step: float) -> tuple[Array, Array, Array]:
    """Smooth targets `step` s apart into the angles, speeds and accelerations (steps, dof) of a compliant arm."""
    angles = gaussian_filter1d(joints, SMOOTHING / step, axis=0, mode="nearest", truncate=TRUNCATE)
    speeds = np.gradient(angles, step, axis=0)
    return angles, speeds, np.gradient(speeds, step, axis=0)


class Impedance:
    """A controller that pulls one arm's tool along a path, and feeds the path's own dynamics forward.

    It runs at every step, where each call of numpy counts, so it works in arrays that are made once.
    """

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, index: int, robot: RobotModel) -> None:
        """Prepare arm number `index`, which is then given a path to `follow`."""
        first, site = model.joint(arm_part(index, robot.joint_names[0])), model.site(arm_part(index, TOOL)).id
        angles, dofs = (slice(start[0], start[0] + robot.dof) for start in (first.qposadr, first.dofadr))
        self._model, self._data, self._site, self._robot = model, data, site, robot
        self._position, self._rotation = data.site_xpos[site], data.site_xmat[site]
        self._angles, self._speed = data.qpos[angles], data.qvel[dofs]

        mujoco.mj_kinematics(model, data)
        world_from_tool = transform(self._position, self._rotation.reshape(3, 3))
        self._world_from_base = world_from_tool @ invert(robot.tool_pose(self._angles))

        self._linear, self._angular = both = np.zeros((2, 3, model.nv))
        self._wanted, self._inertial = np.zeros((2, model.nv))
        self._errors, self._quat = np.zeros(6 + 2 * robot.dof), np.zeros(4)
        self._gains, self._expiry, self._held = np.zeros(0), 0, max(1, int(GAINS_HELD / model.opt.timestep))
        # These are views.
        self._jacobian, self._parts = both.reshape(6, -1)[:, dofs], np.split(self._errors, [3, 6, 6 + robot.dof])
        self._own_wanted, self._own_inertial = self._wanted[dofs], self._inertial[dofs]
        self._bias, self._passive = data.qfrc_bias[dofs], data.qfrc_passive[dofs]

    def follow(self, joints: Array, first: int, steps: range) -> None:
        """Take the path of these `steps` from the targets `joints` (N, dof), which begin at step number `first`."""
        joints, speeds, accelerations = smooth_targets(joints, self._model.opt.timestep)
        rows = np.arange(steps.start, steps.stop) - first
        # A step computes poses before it moves the joints, so those of the arm are one step old.
        tools = self._world_from_base @ self._robot.tool_pose(joints[np.maximum(rows - 1, 0)])
        quats = np.ascontiguousarray(quat_from_rotation(tools[:, :3, :3]))
        path = zip(tools[:, :3, 3], quats, joints[rows], speeds[rows], accelerations[rows], strict=True)
        self._targets = dict(zip(steps, path, strict=True))

    def torques(self, step: int) -> Array:
        """Compute the joint torques (dof,) from the tool's pose as the last step left it. Steps must not go back."""
        if step >= self._expiry:
            mujoco.mj_jacSite(self._model, self._data, self._linear, self._angular, self._site)
            self._gains, self._expiry = impedance_gains(self._jacobian), step + self._held
            self._gains[:, 3:6] = self._gains[:, 3:6].dot(self._rotation.reshape(3, 3))  # `turn` is in the tool's frame
        position, quat, joints, speeds, accelerations = self._targets[step]
        shift, turn, joint_error, speed_error = self._parts
        np.subtract(position, self._position, shift)
        limit_push(shift)
        mujoco.mju_mat2Quat(self._quat, self._rotation)
        mujoco.mju_subQuat(turn, quat, self._quat)
        np.subtract(joints, self._angles, joint_error)
        np.subtract(speeds, self._speed, speed_error)
        self._own_wanted[...] = accelerations
        mujoco.mj_mulM(self._model, self._data, self._inertial, self._wanted)
        return self._gains.dot(self._errors) + self._own_inertial + self._bias - self._passive
