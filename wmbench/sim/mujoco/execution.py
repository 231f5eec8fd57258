"""One scene in MuJoCo, taken along a schedule all at once or piece by piece. Both give the same rollout, to the bit."""

from __future__ import annotations

import math

import mujoco
import numpy as np

from wmbench.core.retiming import Schedule
from wmbench.core.rollout import SAMPLE_TIME, Rollout
from wmbench.core.scene.scene import Scene
from wmbench.sim.mujoco.cutting import Bonds
from wmbench.sim.mujoco.impedance import look_ahead
from wmbench.sim.mujoco.initial_state import initial_state
from wmbench.sim.mujoco.model import CLOTH_STRIDE, TIMESTEP
from wmbench.sim.mujoco.recorder import Recorder
from wmbench.sim.mujoco.stepping import RestingStepper, Stepper


class Execution:
    """A running simulation. Each call's schedule must begin with the waypoints of the last one's."""

    def __init__(self, scene: Scene, timestep: float = TIMESTEP) -> None:
        self._per_sample = math.ceil(round(SAMPLE_TIME / timestep) / (CLOTH_STRIDE if scene.cloths else 1))
        self._timestep, self._gripper = SAMPLE_TIME / self._per_sample, scene.robot_model.gripper
        self._data = initial_state(scene, self._timestep)
        self.recorder, self._bonds = Recorder(scene, self._data), Bonds(scene, self._data)
        soft = bool(scene.cloths or scene.liquids)
        self._stepper = (RestingStepper if soft else Stepper)(scene, self._data)
        self._grain = self._per_sample if soft else 1  # a resting scene takes the steps of a sample together
        self._taken, self._margin = 0, look_ahead(self._timestep) + 1

    def advance(self, plan: Schedule) -> None:
        """Simulate as far as no later waypoint can matter, which is about 0.09 s short of the last."""
        known = math.floor(plan.time[-1] / self._timestep + 1e-6)
        end = (known - self._margin) // self._grain * self._grain
        if end > self._taken:
            self._run(plan, end, end + self._margin)

    def finish(self, plan: Schedule, settle: float) -> Rollout:
        """Simulate the rest of `plan`, then hold its last targets for `settle` seconds."""
        samples = math.ceil((plan.time[-1] + settle) / (self._timestep * self._per_sample)) + 1
        self._run(plan, samples * self._per_sample, samples * self._per_sample)
        return self.rollout(plan)

    def rollout(self, plan: Schedule) -> Rollout:
        """Assemble what has been simulated so far."""
        return self.recorder.rollout(plan, self._per_sample)

    def _run(self, plan: Schedule, end: int, known: int) -> None:
        """Take the steps before number `end`, with the targets of those before number `known`."""
        first, data = max(self._taken - self._margin, 0), self._data
        controls = plan.targets(np.arange(first, known) * self._timestep)
        controls[..., -1] = self._gripper.stroke(controls[..., -1])
        self._stepper.follow(controls, first, range(self._taken, end))
        while self._taken < end:
            into_sample = self._taken % self._per_sample
            steps = range(self._taken, min(self._taken - into_sample + self._per_sample, end))
            if into_sample:
                self._stepper.run(steps)
            else:
                self._bonds.update()
                self._stepper.sample(steps, self.recorder.record)
            self._taken = steps.stop
            if data.warning.number.any():
                problem = mujoco.mjtWarning(int(np.argmax(data.warning.number))).name
                raise RuntimeError(f"the simulation became invalid at {data.time:.2f} s ({problem})")
