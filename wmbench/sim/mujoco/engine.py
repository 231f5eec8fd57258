"""Executing actions in MuJoCo."""

from __future__ import annotations

import math

from wmbench.core.actions import Actions
from wmbench.core.retiming import schedule
from wmbench.core.rollout import SAMPLE_TIME, Rollout
from wmbench.core.scene.scene import Scene
from wmbench.sim.mujoco.execution import Execution
from wmbench.sim.mujoco.model import TIMESTEP


class MujocoEngine:
    timestep = TIMESTEP  # also for a subclass with an `__init__` of its own

    def __init__(self, timestep: float = TIMESTEP) -> None:
        """Set the `timestep` in s. Scores use the default; a shorter one shows whether a verdict depends on it."""
        if not timestep > 0 or not math.isclose(SAMPLE_TIME / timestep, round(SAMPLE_TIME / timestep)):
            raise ValueError(f"a whole number of time steps must make {SAMPLE_TIME:g} s, which {timestep:g} s does not")
        self.timestep = timestep

    def execute(self, scene: Scene, actions: Actions, settle: float) -> Rollout:
        """Perform `actions`, then hold the last targets for `settle` seconds."""
        return Execution(scene, self.timestep).finish(schedule(actions, scene.robots), settle)
