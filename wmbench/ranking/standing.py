"""One entry's figures: for the suite, each task and each step."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from wmbench.ranking.entries import Entry, Episodes, grouped, model_of, tallies
from wmbench.runs.folder import Run
from wmbench.runs.summary import summarise
from wmbench.stats.bootstrap import suite_interval
from wmbench.stats.rates import Interval, Tally, effective_trials, pass_at, task_interval

USUAL_K = (1, 2, 3, 4, 5, 10, 20, 50, 100)
_COPIED = (
    *("success_rate", "reference_success_rate", "apparent_success_rate", "progress"),
    *("rows", "scored", "missing", "rejected", "error", "successes"),
    *("fragility_tested", "fragile", "fragile_successes", "apparent_only", "executed_only", "failure_modes"),
)


def score_interval(run: Run) -> Interval | None:
    """The 95% interval around `run.summary["success_rate"]`; None where that is."""
    tasks = _tallied(grouped(run.rows))
    return suite_interval(tasks) if tasks else None


def standing(entry: Entry) -> dict[str, Any]:
    """The rates are `summarise`'s own, so that they are those of summary.json whenever the rows are."""
    rows, info, tasks = entry.rows, entry.run.info, _tallied(entry.tasks)
    summary = summarise(rows)
    ks = sorted({k for k in (*USUAL_K, entry.samples) if k <= entry.samples})
    return {
        "model": model_of(entry.run),
        "label": entry.label,
        "run": str(entry.run.folder),
        **{key: summary[key] for key in _COPIED},
        "interval": list(suite_interval(tasks)) if tasks else None,
        "own_success_rate": summarise(entry.run.rows)["success_rate"],
        "partial": summary["partial"] or bool(info.get("omitted_episodes") or info.get("omitted_tasks")),
        "absent": entry.absent,
        "pass_at": {str(k): _mean_pass_at(k, tasks) for k in ks},
        "tasks": {name: _task(episodes, summary["tasks"][name], ks) for name, episodes in entry.tasks.items()},
    }


def _tallied(tasks: dict[str, Episodes]) -> list[list[Tally]]:
    return [list(counted.values()) for episodes in tasks.values() if (counted := tallies(episodes))]


def _mean_pass_at(k: int, tasks: Sequence[Sequence[Tally]]) -> float | None:
    chances = [chance for episodes in tasks if (chance := pass_at(k, episodes)) is not None]
    return fmean(chances) if chances else None


def _task(episodes: Episodes, summary: dict[str, Any], ks: Sequence[int]) -> dict[str, Any]:
    counted = list(tallies(episodes).values())
    return {
        **{key: summary[key] for key in _COPIED},
        "interval": list(task_interval(counted)) if counted else None,
        "episodes": len(episodes),
        "effective_trials": effective_trials(counted) if counted else None,
        "pass_at": {str(k): pass_at(k, counted) for k in ks},
        "step_rates": summary["step_rates"],
    }
