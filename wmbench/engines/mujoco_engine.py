"""Executing actions in MuJoCo."""

from __future__ import annotations

import math

import mujoco
import numpy as np
from scipy.interpolate import make_interp_spline

from wmbench.actions import Actions
from wmbench.engines.mujoco_impedance import Impedance
from wmbench.engines.mujoco_model import TIMESTEP, arm_coordinates, build_spec, pose_arms
from wmbench.geometry import Array, transform
from wmbench.robot.franka import JOINTS
from wmbench.robot.timing import Schedule, schedule
from wmbench.rollout import HAND, LEFT_FINGER, LINKS, RIGHT_FINGER, Contacts, Rollout
from wmbench.scene.scene import Scene

STEPS_PER_SAMPLE = 10  # a rollout is recorded at 50 Hz


class MujocoEngine:
    def execute(self, scene: Scene, actions: Actions, settle: float) -> Rollout:
        """Perform `actions`, then hold the last targets for `settle` seconds."""
        plan = schedule(actions, scene.robots)
        model = build_spec(scene).compile()
        data = mujoco.MjData(model)
        pose_arms(data, plan.joints[0], plan.gripper[0])
        for name, body in scene.bodies.items():
            if body.model.slide:
                data.joint(name).qpos = body.joint

        samples = math.ceil((plan.time[-1] + settle) / (TIMESTEP * STEPS_PER_SAMPLE)) + 1
        recorder = _Recorder(data)
        controls = _controls(plan, samples * STEPS_PER_SAMPLE)
        compliant = {
            index: Impedance(model, index, controls[:, index, :JOINTS])
            for index, robot in enumerate(scene.robots)
            if robot.compliant
        }
        if compliant:
            mujoco.mj_forward(model, data)
        for step, control in enumerate(controls):
            for index, impedance in compliant.items():
                control[index, :JOINTS] = impedance.torques(data, step)
            data.ctrl = control.ravel()
            mujoco.mj_step(model, data)
            if step % STEPS_PER_SAMPLE == 0:
                recorder.record()
            if step % STEPS_PER_SAMPLE == STEPS_PER_SAMPLE - 1 and data.warning.number.any():
                problem = mujoco.mjtWarning(int(np.argmax(data.warning.number))).name
                raise RuntimeError(f"the simulation became invalid at {data.time:.2f} s ({problem})")
        return recorder.rollout(scene, plan)


def _controls(plan: Schedule, steps: int) -> Array:
    """Joint and gripper targets (steps, arms, 8)."""
    targets = np.concatenate([plan.joints, plan.gripper[..., None]], axis=-1)
    return make_interp_spline(plan.time, targets, k=1)(np.minimum(np.arange(steps) * TIMESTEP, plan.time[-1]))


def _contact_name(body: str) -> str:
    arm, _, part = body.rpartition("/")
    return f"{arm}/{LINKS}" if arm and part not in (LEFT_FINGER, RIGHT_FINGER, HAND) else body


class _Recorder:
    def __init__(self, data: mujoco.MjData) -> None:
        self._data = data
        self._states: list[tuple[Array, Array, Array]] = []
        self._contacts: list[Array] = []  # rows of sample, two geoms, position and force

    def record(self) -> None:
        data, wrench = self._data, np.zeros(6)
        frames, geoms, positions = data.contact.frame.reshape(-1, 3, 3), data.contact.geom, data.contact.pos
        for index in range(data.ncon):
            mujoco.mj_contactForce(data.model, data, index, wrench)
            if wrench[0] > 0:
                force = wrench[:3] @ frames[index]  # on the second geom
                self._contacts.append(np.concatenate([[len(self._states)], geoms[index], positions[index], force]))
        self._states.append((data.qpos.copy(), data.xpos.copy(), data.xmat.copy()))

    def rollout(self, scene: Scene, plan: Schedule) -> Rollout:
        model = self._data.model
        coordinates, positions, rotations = (np.array(values) for values in zip(*self._states, strict=True))
        poses = transform(positions, rotations.reshape(*positions.shape, 3))
        arms = np.stack([coordinates[:, arm_coordinates(model, index)] for index in range(len(scene.robots))], axis=1)
        sliding = [name for name, body in scene.bodies.items() if body.model.slide]
        time = np.arange(len(poses)) * TIMESTEP * STEPS_PER_SAMPLE
        return Rollout(
            scene=scene,
            time=time,
            video_time=np.interp(time, plan.time, plan.video_time),
            actions_end=float(plan.time[-1]),
            slowdown=plan.slowdown,
            joints=arms[..., :JOINTS],
            opening=arms[..., JOINTS:].sum(axis=-1),
            world_from_body={name: poses[:, model.body(name).id] for name in scene.bodies},
            slides={name: coordinates[:, model.joint(name).qposadr[0]] for name in sliding},
            contacts=self._both_sides(),
        )

    def _both_sides(self) -> Contacts:
        model, rows = self._data.model, np.reshape(self._contacts, (-1, 9))
        names = np.array([_contact_name(model.body(body).name) for body in model.geom_bodyid])
        sample, first, second = rows[:, :3].astype(int).T
        return Contacts(
            sample=np.tile(sample, 2),
            on=names[np.concatenate([second, first])],
            by=names[np.concatenate([first, second])],
            position=np.tile(rows[:, 3:6], (2, 1)),
            force=np.concatenate([rows[:, 6:], -rows[:, 6:]]),
        )
