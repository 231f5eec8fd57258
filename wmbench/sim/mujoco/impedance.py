"""A compliant arm in MuJoCo: torque motors under `sim.impedance`, and a hand that squeezes with a set force."""

from __future__ import annotations

import mujoco
import numpy as np
from scipy.ndimage import gaussian_filter1d

from wmbench.core.geometry import Array
from wmbench.core.robot.franka import JOINTS, TOOL_OFFSET
from wmbench.core.rollout import HAND, LEFT_FINGER, RIGHT_FINGER, arm_part
from wmbench.sim.impedance import impedance_torques

SMOOTHING = 0.02  # s; rounds the corners between waypoints, where the acceleration would be unbounded

GRIP_FORCE = 140.0  # N, both fingers together: each pad presses with the Franka hand's 70 N
GRIP_STIFFNESS = 40_000.0  # N/m of one finger's travel; gives 20 N on a 1 mm rim
FINGER_DAMPING = 100.0  # N s/m; in the joints, so that it still acts while the force is at its limit
SHELL_FRICTION = 0.3  # only the pads are rubber; a fingertip that lands on an edge slides off it
TOOL = "tool"


def make_compliant(arm: mujoco.MjSpec) -> None:
    """Turn an arm's position servos into torque motors, for `Impedance` to drive."""
    arm.body(HAND).add_site(name=TOOL, pos=[0, 0, TOOL_OFFSET], group=4)
    *motors, hand = arm.actuators
    for motor in motors:
        motor.set_to_motor()
        motor.inheritrange, motor.ctrllimited = 0, mujoco.mjtLimited.mjLIMITED_FALSE
    for joint in arm.joints[:JOINTS]:
        joint.frictionloss = 0.0  # the real arm's torque loop cancels it
    for part in (HAND, LEFT_FINGER, RIGHT_FINGER):
        for geom in arm.body(part).geoms:
            if geom.type == mujoco.mjtGeom.mjGEOM_MESH:
                geom.friction[0] = SHELL_FRICTION
    for joint in arm.joints[JOINTS:]:
        joint.damping[0] = FINGER_DAMPING
    hand.gainprm[0] = GRIP_STIFFNESS / 2
    hand.biasprm[:3] = [0.0, -GRIP_STIFFNESS, 0.0]
    hand.forcerange = [-GRIP_FORCE, GRIP_FORCE]


def smooth_targets(joints: Array, step: float) -> tuple[Array, Array, Array]:
    """Smooth targets `step` s apart into the angles, speeds and accelerations (steps, 7) of a compliant arm."""
    angles = gaussian_filter1d(joints, SMOOTHING / step, axis=0, mode="nearest")
    speeds = np.gradient(angles, step, axis=0)
    return angles, speeds, np.gradient(speeds, step, axis=0)


class Impedance:
    """A controller that pulls one arm's tool along a path, and feeds the path's own dynamics forward.

    It runs at every step and costs more than the step itself, so it works in arrays that are made once.
    """

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, index: int, joints: Array) -> None:
        """Prepare arm number `index` to follow the targets `joints` (steps, 7), one for each step."""
        first, site = model.joint(arm_part(index, "fr3_joint1")), model.site(arm_part(index, TOOL)).id
        angles, dofs = (slice(start[0], start[0] + JOINTS) for start in (first.qposadr, first.dofadr))
        self._model, self._data, self._site, self._target = model, data, site, mujoco.MjData(model)
        self._joints, self._speeds, self._accelerations = smooth_targets(joints, model.opt.timestep)

        self._linear, self._angular = both = np.zeros((2, 3, model.nv))
        self._wanted, self._inertial = np.zeros((2, model.nv))
        self._error, self._quat, self._pushed = np.zeros(6), np.zeros(4), np.zeros(6)
        # These are views.
        self._jacobian, self._shift, self._turn = both.reshape(6, -1)[:, dofs], self._error[:3], self._error[3:]
        self._own_wanted, self._own_inertial = self._wanted[dofs], self._inertial[dofs]
        self._angles, self._target_angles, self._speed = data.qpos[angles], self._target.qpos[angles], data.qvel[dofs]
        self._bias, self._passive = data.qfrc_bias[dofs], data.qfrc_passive[dofs]
        self._position, self._target_position = data.site_xpos[site], self._target.site_xpos[site]
        self._rotation, self._target_rotation = (one.site_xmat[site].reshape(3, 3) for one in (data, self._target))

    def torques(self, step: int) -> Array:
        """Compute the joint torques (7,) from the tool's pose as the last step left it."""
        # A step computes poses before it moves the joints, so those of the arm are one step old.
        self._target_angles[:] = self._joints[max(step - 1, 0)]
        mujoco.mj_kinematics(self._model, self._target)
        np.subtract(self._target_position, self._position, self._shift)
        mujoco.mju_mat2Quat(self._quat, self._target_rotation.dot(self._rotation.T).ravel())
        mujoco.mju_quat2Vel(self._turn, self._quat, 1.0)
        mujoco.mj_jacSite(self._model, self._data, self._linear, self._angular, self._site)
        joint_error, speed_error = self._joints[step] - self._angles, self._speeds[step] - self._speed
        feedback = impedance_torques(self._jacobian.copy(), self._error, joint_error, speed_error, self._solve)
        self._own_wanted[:] = self._accelerations[step]
        mujoco.mj_mulM(self._model, self._data, self._inertial, self._wanted)
        return feedback + self._own_inertial + self._bias - self._passive

    def _solve(self, matrix: Array, vector: Array) -> Array:
        mujoco.mju_cholFactor(matrix, 0.0)
        mujoco.mju_cholSolve(self._pushed, matrix, vector)
        return self._pushed
