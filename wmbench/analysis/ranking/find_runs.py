"""The runs in run folders and in sweep folders."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from wmbench.analysis import Data
from wmbench.scoring.results.baselines import baseline_of
from wmbench.scoring.results.commit import FINISHING, INFO, RESULTS, UNFINISHED
from wmbench.scoring.results.run_folder import Run, load_run
from wmbench.utils.errors import WmbenchError
from wmbench.utils.formats import read_versioned_json

INDEX = "sweep.json"  # lists a sweep's runs; those of models that have left its config stay on disk, unlisted
INDEX_VERSION = 1

Folders = Path | str | Sequence[Path | str]


def as_paths(paths: Folders) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def is_sweep(folder: Path) -> bool:
    return (folder / INDEX).is_file()


def read_index(folder: Path) -> Data:
    damaged = "does not describe a wmbench sweep."
    index = read_versioned_json(folder / INDEX, INDEX_VERSION, damaged)
    try:
        return {"config": index["config"], "runs": [folder / name for name in index["runs"]]}
    except (KeyError, TypeError) as error:
        raise WmbenchError(f"{folder / INDEX} {damaged}") from error


def load_runs(folder: Path) -> list[Run]:
    """Load the one run of a run folder, or all of a sweep's."""
    if is_sweep(folder):
        listed = read_index(folder)["runs"]
        if absent := [path for path in listed if not (path / RESULTS).is_file()]:
            raise WmbenchError(f"{folder} is an unfinished sweep: {absent[0]} has no results. Run the sweep again.")
        return [_load(path) for path in listed]
    if not folder.is_dir():
        raise WmbenchError(
            f"{folder} is a file, not a run folder." if folder.exists() else f"There is no folder {folder}."
        )
    if not any((folder / name).exists() for name in (INFO, UNFINISHED, FINISHING)):
        raise WmbenchError(f"{folder} holds no finished run or sweep: it has neither {INFO} nor {INDEX}.")
    return [_load(folder)]


def load_distinct(folders: Folders, of_cases: bool = False) -> list[Run]:
    """Load each run once, however often it is named. Those of `probe score` are refused, unless `of_cases`."""
    runs = {run.folder.resolve(): run for folder in as_paths(folders) for run in load_runs(folder)}
    if not runs:
        raise WmbenchError("Give at least one run folder or sweep folder.")
    return list(runs.values()) if of_cases else refuse_probe_runs(list(runs.values()))


def refuse_probe_runs(runs: list[Run]) -> list[Run]:
    for run in (run for run in runs if run.info.get("cases")):
        way_out = "Its scores are in its probes.json, and `wmbench report` shows several side by side."
        raise WmbenchError(f"{run.folder} is a run of `wmbench probe score`, which has no success rate. {way_out}")
    return runs


def _load(folder: Path) -> Run:
    run = load_run(folder)
    parts = (run.info.get(key) or {} for key in ("extractor", "engine", "models_sha256", "fragility"))
    if not isinstance(run.info.get("suite_sha256"), str) or not all(isinstance(part, dict) for part in parts):
        raise WmbenchError(f"{folder / INFO} does not describe a wmbench run.")
    if len({(row.task, row.episode, row.sample) for row in run.rows}) < len(run.rows):
        raise WmbenchError(f"{folder / RESULTS} has two rows for one sample. Score the run again.")
    steps = {(row.task, frozenset(row.steps)) for row in run.rows}
    if len(steps) > len({row.task for row in run.rows}):
        raise WmbenchError(f"{folder / RESULTS} has rows of one task with different steps. Score the run again.")
    return run


def group_by_suite(runs: Sequence[Run]) -> dict[str, list[Run]]:
    """Group runs by their suite. In each group the baselines come last, so that the first tells its instrument."""
    names, runs = sorted({run.rows[0].suite for run in runs}), sorted(runs, key=lambda run: bool(baseline_of(run)))
    return {name: [run for run in runs if run.rows[0].suite == name] for name in names}
