"""Executing stored or edited actions in a stored scene."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path

import numpy as np

from wmbench.core.actions import FORMAT_VERSION, Actions
from wmbench.core.rollout import Rollout
from wmbench.inputs import plugins
from wmbench.scoring.results.episode_setup import Setup
from wmbench.sim.physx.backends import backend_of, most_workers
from wmbench.utils.errors import WmbenchError
from wmbench.utils.formats import check_format
from wmbench.utils.limits import LONGEST_DURATION

ARRAYS = ("time", "joints", "gripper")


def read_edited(path: Path) -> Actions:
    """Read a user's actions file, which unlike a run's own needs no `format_version`."""
    try:
        with path.open("rb") as opened, np.lib.npyio.NpzFile(opened) as file:
            if lacking := [name for name in ARRAYS if name not in file]:
                raise WmbenchError(f"{path} lacks the array '{lacking[0]}'. Actions have time, joints and gripper.")
            check_format(path, file.get("format_version", FORMAT_VERSION), FORMAT_VERSION)
            time, joints, gripper = (np.asarray(file[name], float) for name in ARRAYS)
        return Actions(time, joints, gripper)
    except OSError as error:
        raise WmbenchError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise WmbenchError(f"{path} is not a readable actions file: {error}.") from error


def count_workers(engines: Collection[str], wanted: int) -> int:
    """Return how many workers can run these engines at once. Raises if one of them is not installed."""
    for host in filter(None, map(backend_of, engines)):
        host.python()
    local = any(plugins.find("engine", name).module == "__main__" for name in engines)  # no worker can import it
    return 1 if local else most_workers(engines, max(wanted, 1))


def execute(setup: Setup, actions: Actions, origin: Path | str) -> Rollout:
    """Execute actions as scoring does. `origin` names them in errors."""
    arms, duration = actions.joints.shape[1], float(np.ptp([0, *actions.time]))
    if arms != len(setup.scene.robots):
        raise WmbenchError(f"{origin}: the number of arms is {arms}, but the scene's is {len(setup.scene.robots)}.")
    if duration > 2 * LONGEST_DURATION:  # the longest video, and ample room for a hand's lead-in
        raise WmbenchError(
            f"{origin}: the actions last {duration:.0f} s. Give times in seconds from the video's start."
        )
    engine = plugins.load("engine", setup.engine)()
    try:
        return engine.execute(setup.scene, actions, setup.task.settle)
    except (RuntimeError, ValueError) as error:
        raise WmbenchError(f"{origin} cannot be executed: {error}.") from error
