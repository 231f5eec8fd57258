"""A rollout drawn by Isaac Sim's RTX renderer, from the stage that `replay` exports. This has not been run."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.rollout import Rollout
from wmbench.sim.physx.backends import ISAAC_SIM
from wmbench.sim.physx.client import client_for
from wmbench.sim.physx.server.serve import PICTURE
from wmbench.sim.usd import prim_paths
from wmbench.utils.errors import WmbenchError


@contextmanager
def rtx_film(rollout: Rollout, camera: Camera, samples: Sequence[int]) -> Iterator[tuple[str, Iterator[Array]]]:
    """Yield the renderer's name, and its picture of each sample."""
    from wmbench.render.usd.export import write_stage

    with tempfile.TemporaryDirectory(prefix="wmbench-") as folder:
        stage, times = Path(folder, "replay.usdc"), rollout.time[list(samples)].tolist()
        write_stage(stage, rollout.scene, camera, rollout)
        shot = {"file": str(stage), "camera": prim_paths.CAMERA, "size": (camera.width, camera.height), "times": times}
        try:
            client_for(ISAAC_SIM.python(), ISAAC_SIM.simulator).ask("film", folder=folder, **shot)
        except RuntimeError as error:
            way_out = f"Without {ISAAC_SIM.variable}, it is drawn plainly."
            raise WmbenchError(f"Isaac Sim could not draw the replay ({error}). {way_out}") from error
        yield "rtx", (np.load(Path(folder, PICTURE.format(number))) for number in range(len(times)))
