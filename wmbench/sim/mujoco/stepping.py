"""Stepping a scene under its arms' controllers, and sparing the steps of a cloth or a liquid that lies at rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

import mujoco
import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.rollout import arm_part
from wmbench.core.scene.scene import Scene
from wmbench.sim.mujoco.impedance import Impedance
from wmbench.sim.mujoco.model import build_spec

RESTING_SPEED = 0.002  # m/s or rad/s, below which everything but the arms must stay
JITTER = 0.01  # the same with a liquid, whose frictionless particles never come to rest
RESTING_SAMPLES = 10  # for so long, since a swing is slow at its turning point
CLEARANCE = 0.02  # m from an arm to any object, beyond twice the way that the arm went in the last sample


class Stepper:
    """A simulation whose arms follow targets."""

    def __init__(self, scene: Scene, data: mujoco.MjData) -> None:
        self.data, self._model = data, data.model
        self._controls = controls = data.ctrl.reshape(len(scene.robots), -1)
        self._compliant = [
            (index, controls[index, :-1], Impedance(data.model, data, index, robot.model))
            for index, robot in enumerate(scene.robots)
            if robot.compliant
        ]
        self.refresh()

    def follow(self, targets: Array, first: int, steps: range) -> None:
        """Prepare these `steps` from `targets` (N, arms, dof + 1), the joints and strokes from step number `first`."""
        self._targets, self._first = targets, first
        for index, _, impedance in self._compliant:
            impedance.follow(targets[:, index, :-1], first, steps)

    def refresh(self) -> None:
        """Prepare the controllers for a state that was set from outside."""
        if self._compliant:
            mujoco.mj_forward(self._model, self.data)

    def control(self, step: int) -> None:
        self._controls[...] = self._targets[step - self._first]
        for _, motors, impedance in self._compliant:
            motors[...] = impedance.torques(step)

    def run(self, steps: Iterable[int]) -> None:
        for step in steps:
            self.control(step)
            mujoco.mj_step(self._model, self.data)

    def sample(self, steps: range, record: Callable[[], None]) -> None:
        """Take the steps of one sample, and `record` the state after the first."""
        self.run(steps[:1])
        record()
        self.run(steps[1:])


class RestingStepper(Stepper):
    """A simulation whose objects take only one step of each sample while they rest and no arm is near them.

    The arms take all their steps, in a scene of their own.
    """

    def __init__(self, scene: Scene, data: mujoco.MjData) -> None:
        super().__init__(scene, data)
        model, bare = data.model, replace(scene, bodies={}, cloths={}, liquids={})
        alone = build_spec(bare).compile()
        alone.opt.timestep = model.opt.timestep
        self._arms = Stepper(bare, mujoco.MjData(alone))
        joints = [model.joint(alone.joint(index).name) for index in range(alone.njnt)]
        self._angles, self._speeds = np.transpose([(joint.qposadr[0], joint.dofadr[0]) for joint in joints])
        self._loose = np.setdiff1d(np.arange(model.nv), self._speeds)
        prefixes = tuple(arm_part(index, "") for index in range(len(scene.robots)))
        owners = [model.body(body).name for body in model.geom_bodyid]
        self._of_arms = np.array([name.startswith(prefixes) for name in owners])
        self._of_objects = ~self._of_arms & ~np.isin(owners, ["table", "floor"])
        radii = np.repeat(model.flex_radius, model.flex_vertnum) + np.max(model.flexedge_length0, initial=0) / 2
        self._radii = np.concatenate([model.geom_rbound[self._of_objects], radii])
        self._slow = JITTER if scene.liquids and not scene.cloths else RESTING_SPEED
        self._places, self._calm, self._resting = data.geom_xpos[self._of_arms], 0, False

    def follow(self, targets: Array, first: int, steps: range) -> None:
        super().follow(targets, first, steps)
        self._arms.follow(targets, first, steps)

    def sample(self, steps: range, record: Callable[[], None]) -> None:
        if self._resting:
            self._arms.control(steps[0])
            self.data.ctrl = self._arms.data.ctrl
            mujoco.mj_step(self._model, self.data)
            record()
            self._arms.run(steps)
            self.data.qpos[self._angles], self.data.qvel[self._speeds] = self._arms.data.qpos, self._arms.data.qvel
            self.data.time = (steps[-1] + 1) * self._model.opt.timestep
            self.data.warning.number[:] += self._arms.data.warning.number
        else:
            super().sample(steps, record)
        was, self._resting = self._resting, self._may_rest()
        if was and not self._resting:
            self.refresh()
        elif self._resting and not was:
            self._arms.data.qpos, self._arms.data.qvel = self.data.qpos[self._angles], self.data.qvel[self._speeds]
            self._arms.refresh()

    def _may_rest(self) -> bool:
        model, data, before = self._model, self.data, self._places
        self._calm = self._calm + 1 if np.abs(data.qvel[self._loose]).max() < self._slow else 0
        self._places = data.geom_xpos[self._of_arms]
        if self._calm < RESTING_SAMPLES:
            return False
        # Each part of an arm is taken as its bounding box, and each part of an object as its bounding sphere.
        points = np.concatenate([data.geom_xpos[self._of_objects], data.flexvert_xpos])
        local = (points - self._places[:, None]) @ data.geom_xmat[self._of_arms].reshape(-1, 3, 3)
        middles, halves = np.split(model.geom_aabb[self._of_arms, None], 2, axis=-1)
        gaps = np.linalg.norm(np.maximum(np.abs(local - middles) - halves, 0), axis=-1) - self._radii
        return bool(gaps.min() > CLEARANCE + 2 * np.linalg.norm(self._places - before, axis=1).max())
