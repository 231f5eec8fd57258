"""Executing actions in PhysX."""

from __future__ import annotations

import math
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.retiming import schedule
from wmbench.core.rollout import SAMPLE_TIME, Rollout
from wmbench.core.scene.scene import Scene
from wmbench.sim.physx import backends
from wmbench.sim.physx.client import client_for
from wmbench.sim.physx.control_program import build_program
from wmbench.sim.physx.recording import Recording
from wmbench.sim.physx.server.serve import PROGRAM, RECORD
from wmbench.utils.errors import WmbenchError


class PhysxEngine:
    backend = backends.PHYSX

    def __init__(self) -> None:
        self._client = client_for(self.backend.python(), self.backend.simulator)

    def describe(self) -> dict[str, Any]:
        return self._description

    def execute(self, scene: Scene, actions: Actions, settle: float) -> Rollout:
        """Perform `actions`, then hold the last targets for `settle` seconds."""
        from wmbench.sim.usd.physics import physics_stage

        if refusal := self.backend.refusal(scene):
            raise WmbenchError(refusal)
        self.describe()  # a simulator that does not start is the call's fault, and not this episode's
        plan, recording = schedule(actions, scene.robots), Recording(scene)
        program: dict[str, Any] = build_program(scene, plan, math.ceil((plan.time[-1] + settle) / SAMPLE_TIME) + 1)
        with tempfile.TemporaryDirectory(prefix="wmbench-") as folder:
            stage = Path(folder, "scene.usdc")
            physics_stage(scene, steered=True).Export(str(stage), addSourceFileComment=False)
            np.savez(Path(folder, PROGRAM), **program)
            self._client.ask("execute", folder=folder, **vars(recording.layout(stage)))
            with np.load(Path(folder, RECORD)) as record:
                return recording.rollout(record, plan)

    @cached_property
    def _description(self) -> dict[str, Any]:
        try:
            return self._client.ask("describe")
        except (RuntimeError, OSError) as error:
            backend, cause = self.backend, " ".join(str(error).split()).rstrip(".")
            message = f"--engine {backend.engine} did not start in {backend.python()} ({cause}). {backend.advice}"
            raise WmbenchError(message) from error


class IsaacSimEngine(PhysxEngine):
    """PhysX inside Isaac Sim. It has never been run: only what it shares with `PhysxEngine` has."""

    backend = backends.ISAAC_SIM
