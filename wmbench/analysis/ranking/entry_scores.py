"""One entry's figures: for the suite, each task and each step."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from statistics import fmean

from wmbench.analysis import Data
from wmbench.analysis.ranking.entries import Entry, Episodes, group_rows, layout_tallies, model_of, tallies
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.summary import summarise
from wmbench.utils.stats.bootstrap import suite_interval
from wmbench.utils.stats.rates import Interval, effective_trials, pass_at, task_interval, weigh_equally

USUAL_K = (1, 2, 3, 4, 5, 10, 20, 50, 100)
_COPIED = (
    *("success_rate", "reference_success_rate", "apparent_success_rate", "progress", "ranges"),
    *("fewest_samples", "most_samples", "uneven_samples", "apparent_told"),
    *("rows", "scored", "missing", "rejected", "refused", "error", "successes"),
    *("fragility_tested", "fragile", "fragile_successes", "apparent_only", "executed_only", "failure_modes"),
)


def score_interval(run: Run) -> Interval | None:
    """Return the 95% interval around the run's score, or around its range. It is None for a run of examples."""
    tasks = group_rows(run.counted_rows)
    return _suite_interval(tasks.values()) if tasks else None


def summarise_entry(entry: Entry, most_samples: int) -> Data:
    """Return an entry's figures. The rates are those of summary.json whenever the rows are."""
    summary, own = summarise(entry.rows), entry.run.summary
    ks = sorted({k for k in (*USUAL_K, most_samples) if k <= most_samples})
    tasks = {name: _task(episodes, summary["tasks"][name], ks) for name, episodes in entry.tasks.items()}
    chances = {str(k): [task["pass_at"][str(k)] for task in tasks.values()] for k in ks}
    rewards = [task["reward"] for task in tasks.values()]
    return {
        "model": model_of(entry.run),
        "label": entry.label,
        "baseline": entry.baseline,
        "run": str(entry.run.folder),
        **{key: summary[key] for key in _COPIED},
        "interval": list(_suite_interval(entry.tasks.values())),
        "own_success_rate": own["success_rate"],
        "partial": summary["partial"] or any(map(entry.run.info.get, ("omitted_episodes", "omitted_tasks"))),
        "absent": entry.absent,
        "reward": None if None in rewards else fmean(rewards),
        "pass_at": {k: None if None in each else fmean(each) for k, each in chances.items()},
        "tasks": tasks,
        "factors": {name: _with_interval(own, entry, name) for name, own in summary.get("factors", {}).items()},
        "instructions": summary.get("instructions"),
    }


def _with_interval(figures: Data, entry: Entry, factor: str) -> Data:
    tasks = group_rows(row for row in entry.rows if row.factor == factor)
    return figures | {"interval": list(_suite_interval(tasks.values()))}


def _suite_interval(tasks: Collection[Episodes]) -> Interval:
    """Take the lower end with the errors as failures, and the upper end with them as successes."""
    worst, best = ([weigh_equally(layout_tallies(one, passing)) for one in tasks] for passing in (False, True))
    interval = suite_interval(worst)
    return interval if worst == best else (interval[0], suite_interval(best)[1])


def _pass_at(k: int, episodes: Episodes) -> float | None:
    """Count an episode without a file as failed however often it is tried."""
    empty = [all(row.status == "missing" for row in rows) for rows in episodes.values()]
    return pass_at(k, [(0, k) if none else tally for tally, none in zip(tallies(episodes), empty, strict=True)])


def _reward(episodes: Episodes) -> float | None:
    """Average a task's rewards as its score is. An error, or a video that an older release scored, leaves none."""
    if any(row.reward is None and row.status in ("scored", "error") for rows in episodes.values() for row in rows):
        return None
    return fmean(fmean(row.reward or 0.0 for row in rows) for rows in episodes.values())


def _task(episodes: Episodes, summary: Data, ks: Sequence[int]) -> Data:
    worst, best = (weigh_equally(layout_tallies(episodes, passing)) for passing in (False, True))
    return {
        **{key: summary[key] for key in (*_COPIED, "step_rates", "step_ranges")},
        "interval": [task_interval(worst)[0], task_interval(best)[1]],
        "episodes": len(episodes),
        "reward": _reward(episodes),
        "effective_trials": effective_trials(worst),
        "pass_at": {str(k): None if summary["error"] else _pass_at(k, episodes) for k in ks},
    }
