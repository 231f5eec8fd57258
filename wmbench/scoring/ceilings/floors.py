"""What a motion that does not look achieves: the score of `wmbench baseline blind`.

`blind/` has a record for the scenes of each built-in suite, which `python -m results.floors` measures. Those of other
scenes are kept beside the user's calibrations.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from wmbench.scoring.results.baselines import BLIND, MEANINGS, baseline_of
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_json
from wmbench.utils.table import counted, percent

if TYPE_CHECKING:  # the command line imports this module before it knows the command
    from wmbench.scoring.results.run_folder import Run

FORMAT_VERSION, KIND = 1, "floor"
SHIPPED = Path(__file__).with_name("blind")
ENGINE = "mujoco"  # of the shipped records
MEANING = f"{MEANINGS[BLIND]}, with no extractor"

Counts = dict[str, list[int]]  # for each task, its successes and trials


def path_of(scenes_sha256: str) -> Path:
    """Return the file that has, or would have, the shipped record of the scenes with this hash."""
    return SHIPPED / f"{scenes_sha256[:16]}.json"


def floor(runs: Sequence[Run], tasks: Collection[str]) -> dict[str, Any] | None:
    """Return the floor of `tasks` for runs of one suite and engine, or None if none of them was measured.

    Its `rate` is a mean over tasks, as a score is. A task with one episode has no floor, and is left out of it.
    A shipped record comes first, so that it is the same on every machine; then a blind run among these; then the shelf.
    """
    info, counts = runs[0].info, Counts()
    if (shipped := path_of(_scenes(info))) in SHIPPED.iterdir() and info["settings"].get("engine") == ENGINE:
        counts = _read(shipped)
    else:
        counts = _read_shelf(info)
        for run in (run for run in runs if baseline_of(run) == BLIND):
            counts |= _count(run)
    if not (counts := {task: counts[task] for task in tasks if task in counts}):
        return None
    rates = {task: successes / trials for task, (successes, trials) in counts.items()}
    rate, trials = fmean(rates.values()), sum(trials for _, trials in counts.values())
    over = f"{len(rates)} of the {len(tasks)} tasks" if len(rates) < len(tasks) else counted(len(rates), "task")
    text = f"{percent(rate)}%, in {counted(trials, 'trial')} of {over}."
    return {"rate": rate, "trials": trials, "tasks": rates, "text": text}


def sentences(found: Mapping[str, Any] | None) -> list[str]:
    """Word a floor, if there is one."""
    return [f"The floor is {MEANING}: {found['text']}"] if found else []


def write_floor(path: Path, run: Run, earlier: Counts | None = None) -> None:
    """Write the record of a blind run. Of the `earlier` counts, a task keeps those that rest on more trials."""
    counts = _count(run)
    counts |= {task: one for task, one in (earlier or {}).items() if task not in counts or one[1] > counts[task][1]}
    about = {"format_version": FORMAT_VERSION, "kind": KIND, "suite": run.rows[0].suite}
    write_json(path, about | {"scenes_sha256": _scenes(run.info), "tasks": counts})


def shelve_floor(run: Run) -> None:
    """Keep a blind run's counts where the scores of its scenes find them."""
    write_floor(_shelved(run.info), run, _read_shelf(run.info))


def _count(run: Run) -> Counts:
    """Count each task's successes and trials. One with an error has no floor."""
    broken = {row.task for row in run.rows if row.status != "scored"}
    trials = Counter(row.task for row in run.rows if row.task not in broken)
    return {task: [sum(row.success for row in run.rows if row.task == task), count] for task, count in trials.items()}


def _scenes(info: Mapping[str, Any]) -> str:
    return str(info.get("scenes_sha256") or info["suite_sha256"])


def _shelved(info: Mapping[str, Any]) -> Path:
    from wmbench.scoring.ceilings.store import shelf_of  # `--help` imports this module, and needs no numpy
    from wmbench.utils.digests import digest

    return shelf_of("floors") / f"{digest(_scenes(info), info['settings'].get('engine'))[:16]}.json"


def _read_shelf(info: Mapping[str, Any]) -> Counts:
    with suppress(WmbenchError):
        return _read(_shelved(info))
    return {}


def _read(path: Path) -> Counts:
    from wmbench.scoring.ceilings.rendered_record import reading

    with reading(path, KIND, FORMAT_VERSION) as content:
        return {task: [int(passed), int(trials)] for task, (passed, trials) in content["tasks"].items() if trials > 0}
