"""Where calibrations are kept, and which of them a run quotes. It renders nothing, and changes no verdict."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from wmbench.calibration.record import FILE, Calibration, read_calibration
from wmbench.calibration.trials import figures_by
from wmbench.errors import WmbenchError
from wmbench.files import write_json
from wmbench.runs.digests import digest
from wmbench.suite.suite import Suite

VARIABLE = "WMBENCH_CALIBRATIONS"
_NAME = 16  # characters of a hash in a file's name


def shelve(calibration: Calibration) -> Path:
    """Keep a copy where later scores of its suite find it. It replaces only that of the same call."""
    episodes = [(trial.task, trial.episode) for trial in calibration.trials]
    name = digest(calibration.instrument, calibration.seed, calibration.film, episodes)[:_NAME]
    path = _folder(calibration.suite_sha256) / f"{name}.json"
    write_json(path, calibration.content())
    return path


def quote(suite: Suite, instrument: Mapping[str, Any], tasks: Collection[str]) -> dict[str, Any] | None:
    """What `run.json` records of the best calibration of this suite and instrument that has all of `tasks`.

    The best is held out, and then has the most videos of them. Its rates play no part in the choice.
    """
    usable = [
        found
        for found in _calibrations(suite)
        if found.instrument == instrument and {*tasks} <= {trial.task for trial in found.headline}
    ]
    if not usable:
        return None
    best = max(usable, key=lambda found: (found.held_out, sum(trial.task in tasks for trial in found.headline)))
    counts = {
        task: {key: [rates[key]["count"], rates[key]["of"]] for key in ("false_fails", "false_passes")}
        for task, rates in figures_by(best.headline, "task").items()
    }
    return {"seed": best.seed, "held_out": best.held_out, "own_episodes": list(best.own_episodes), "tasks": counts}


def _calibrations(suite: Suite) -> Iterator[Calibration]:
    """The suite's own first. What cannot be read is passed over: a camera's calibration may have the same name."""
    for path in (suite.folder / FILE, *sorted(_folder(suite.sha256).glob("*.json"))):
        with suppress(WmbenchError):
            found = read_calibration(path)
            if found.suite_sha256 == suite.sha256 and all(trial.status != "error" for trial in found.trials):
                yield found


def _folder(suite_sha256: str) -> Path:
    shelf = os.environ.get(VARIABLE) or platformdirs.user_cache_path("wmbench") / "calibrations"
    return Path(shelf).expanduser() / suite_sha256[:_NAME]
