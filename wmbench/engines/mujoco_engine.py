"""Executing actions in MuJoCo."""

from __future__ import annotations

import math

import mujoco
import numpy as np
from scipy.interpolate import make_interp_spline

from wmbench.actions import Actions
from wmbench.engines.mujoco_impedance import Impedance
from wmbench.engines.mujoco_model import TIMESTEP, build_spec, pose_arms
from wmbench.engines.mujoco_recorder import Recorder
from wmbench.engines.mujoco_soft import point_bodies
from wmbench.geometry import Array
from wmbench.robot.franka import JOINTS
from wmbench.robot.timing import Schedule, schedule
from wmbench.rollout import Rollout
from wmbench.scene.scene import Scene

STEPS_PER_SAMPLE = 10  # a rollout is recorded at 50 Hz
LIQUID_SETTLING = 2.0  # s before the clock starts
SETTLING_DRAG_TIME = 0.05  # s; without this extra drag they would slosh for seconds
IMMOVABLE = 1e4  # kg and kg m^2, added meanwhile to all else, so that a cup does not give way within each step


class MujocoEngine:
    def execute(self, scene: Scene, actions: Actions, settle: float) -> Rollout:
        """Perform `actions`, then hold the last targets for `settle` seconds."""
        plan = schedule(actions, scene.robots)
        model = build_spec(scene).compile()
        data = mujoco.MjData(model)
        pose_arms(data, plan.joints[0], plan.gripper[0])
        for name, body in scene.bodies.items():
            if body.model.joint:
                data.joint(name).qpos = body.joint
        if scene.liquids:
            _settle_liquids(scene, data)

        samples = math.ceil((plan.time[-1] + settle) / (TIMESTEP * STEPS_PER_SAMPLE)) + 1
        recorder = Recorder(scene, data)
        controls = _controls(plan, samples * STEPS_PER_SAMPLE)
        compliant = {
            index: Impedance(model, data, index, controls[:, index, :JOINTS])
            for index, robot in enumerate(scene.robots)
            if robot.compliant
        }
        if compliant:
            mujoco.mj_forward(model, data)
        for step, control in enumerate(controls):
            for index, impedance in compliant.items():
                control[index, :JOINTS] = impedance.torques(step)
            data.ctrl = control.ravel()
            mujoco.mj_step(model, data)
            if step % STEPS_PER_SAMPLE == 0:
                recorder.record()
            if step % STEPS_PER_SAMPLE == STEPS_PER_SAMPLE - 1 and data.warning.number.any():
                problem = mujoco.mjtWarning(int(np.argmax(data.warning.number))).name
                raise RuntimeError(f"the simulation became invalid at {data.time:.2f} s ({problem})")
        return recorder.rollout(plan, STEPS_PER_SAMPLE)


def _controls(plan: Schedule, steps: int) -> Array:
    """Joint and gripper targets (steps, arms, 8)."""
    targets = np.concatenate([plan.joints, plan.gripper[..., None]], axis=-1)
    return make_interp_spline(plan.time, targets, k=1)(np.minimum(np.arange(steps) * TIMESTEP, plan.time[-1]))


def _settle_liquids(scene: Scene, data: mujoco.MjData) -> None:
    """Let the particles fall into place while everything else stays as it starts."""
    model, start = data.model, data.qpos.copy()
    particles = np.concatenate([point_bodies(model, name, liquid.points) for name, liquid in scene.liquids.items()])
    joints = np.isin(model.jnt_bodyid, particles)
    placed, resting = np.ones(model.nq, bool), np.ones(model.nv, bool)
    placed[model.jnt_qposadr[joints]] = resting[model.jnt_dofadr[joints]] = False
    armature = model.dof_armature.copy()
    model.dof_armature[resting] = IMMOVABLE
    for _ in range(round(LIQUID_SETTLING / TIMESTEP)):
        mujoco.mj_step(model, data)
        data.qpos[placed], data.qvel[resting] = start[placed], 0.0
        data.qvel *= 1 - TIMESTEP / SETTLING_DRAG_TIME
    model.dof_armature, data.time, data.qvel = armature, 0.0, 0.0
