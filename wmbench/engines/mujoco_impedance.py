"""A compliant arm: Cartesian impedance control, and a hand that squeezes with a set force."""

from __future__ import annotations

import mujoco
import numpy as np
from scipy.ndimage import gaussian_filter1d

from wmbench.geometry import Array
from wmbench.robot import kinematics
from wmbench.robot.franka import JOINTS, TOOL_OFFSET
from wmbench.rollout import HAND, LEFT_FINGER, RIGHT_FINGER, arm_part

STIFFNESS = np.repeat([1200.0, 150.0], 3)  # N/m and N m/rad at the tool
DAMPING = np.repeat([150.0, 6.0], 3)  # N s/m and N m s/rad; near critical for the arm's inertia
MAX_PUSH = 40.0  # N; the spring pulls no harder, however far the path is inside an obstacle
ELBOW_STIFFNESS, ELBOW_DAMPING = 60.0, 8.0  # N m/rad and N m s/rad, on the motion that leaves the tool in place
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
    limits = kinematics.arm()
    for joint, low, high in zip(arm.joints[:JOINTS], limits.lower, limits.upper, strict=True):
        joint.range = [low, high]  # the MJCF's are up to 0.16 rad narrower than those that paths are planned in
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


class Impedance:
    """Pulls one arm's tool along a path with a spring and a damper, and feeds the path's own dynamics forward."""

    def __init__(self, model: mujoco.MjModel, index: int, joints: Array) -> None:
        """`joints` (steps, 7) are the targets of arm number `index` at each step of the simulation."""
        first = model.joint(arm_part(index, "fr3_joint1"))
        self._model, self._site = model, model.site(arm_part(index, TOOL)).id
        self._angles = slice(first.qposadr[0], first.qposadr[0] + JOINTS)
        self._dofs = slice(first.dofadr[0], first.dofadr[0] + JOINTS)
        step = model.opt.timestep
        self._joints = gaussian_filter1d(joints, SMOOTHING / step, axis=0, mode="nearest")
        self._speeds = np.gradient(self._joints, step, axis=0)
        self._accelerations = np.gradient(self._speeds, step, axis=0)
        self._target = mujoco.MjData(model)
        self._jacobian, self._wanted, self._inertial = np.zeros((6, model.nv)), np.zeros(model.nv), np.zeros(model.nv)

    def torques(self, data: mujoco.MjData, step: int) -> Array:
        """The joint torques (7,), from the tool's pose as the last step left it in `data`."""
        model, dofs = self._model, self._dofs
        mujoco.mj_jacSite(model, data, self._jacobian[:3], self._jacobian[3:], self._site)
        jacobian = self._jacobian[:, dofs]
        behind, slower = self._joints[step] - data.qpos[self._angles], self._speeds[step] - data.qvel[dofs]
        wrench = STIFFNESS * self._error(data, step)
        wrench[:3] *= MAX_PUSH / max(float(np.linalg.norm(wrench[:3])), MAX_PUSH)
        wrench += DAMPING * (jacobian @ slower)
        elbow = ELBOW_STIFFNESS * behind + ELBOW_DAMPING * slower
        # The part of the elbow's torque that would push on the tool is taken out; damped for singular poses.
        wrench -= np.linalg.solve(jacobian @ jacobian.T + 1e-4 * np.eye(6), jacobian @ elbow)
        self._wanted[dofs] = self._accelerations[step]
        mujoco.mj_mulM(model, data, self._inertial, self._wanted)
        passive = data.qfrc_bias[dofs] - data.qfrc_passive[dofs]
        return wrench @ jacobian + elbow + self._inertial[dofs] + passive

    def _error(self, data: mujoco.MjData, step: int) -> Array:
        """The shift and the rotation vector (6,) from the tool to its target."""
        target, site, error, quat = self._target, self._site, np.empty(6), np.empty(4)
        # A step computes poses before it moves the joints, so those in `data` are one step old.
        target.qpos[self._angles] = self._joints[max(step - 1, 0)]
        mujoco.mj_kinematics(self._model, target)
        error[:3] = target.site_xpos[site] - data.site_xpos[site]
        turn = target.site_xmat[site].reshape(3, 3) @ data.site_xmat[site].reshape(3, 3).T
        mujoco.mju_mat2Quat(quat, turn.ravel())
        mujoco.mju_quat2Vel(error[3:], quat, 1.0)
        return error
