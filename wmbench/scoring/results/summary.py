"""The rates of a run. Each episode counts once, as the mean of its samples.

Missing, rejected and refused samples are failures. An error is ours, and could be anything, so a rate is then a range.

The top level and each of `tasks` have these fields. The top's rates are means over tasks that are not examples.

    rows, scored, missing, rejected, refused, error, submitted: Counts. `submitted` is scored, rejected and refused.
    successes, reference_successes, apparent_successes, apparent_only, executed_only, failure_modes: Counts.
    apparent_told, fragility_tested, fragile, fragile_successes: The first two count rows where that is not null.
    success_rate, reference_success_rate, apparent_success_rate, progress: Null if an error could move it.
    ranges: For each such rate, [with all errors failing, with all passing].
    submitted_success_rate: Leaves missing rows out; not for rankings.
    fewest_samples, most_samples, uneven_samples: Of the episodes that have a file.
    steps_reached, step_rates, step_ranges, example: In tasks only.
    model, models, suite, subset, omitted_tasks, examples, partial: At the top only.
    factors: At the top, if episodes record one. Each has `rows`, `successes`, `success_rate`, `ranges`, and its
        `change` from the factor `none` on the tasks that have both.
    instructions: At the top, if scenes come with two prompts. Of their `rows`, how many did what was `asked` and how
        many the `other`, with `asked_rate`, `other_rate` and `ranges`.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, get_args

from wmbench.inputs.suite.factors import UNCHANGED
from wmbench.scoring.results.row import Row, Status

Range = tuple[float, float]  # with every error as a failure, and as a success
Measure = Callable[[Row], float | None]  # None for a row that does not count

_RATES: dict[str, Measure] = {
    "success_rate": lambda row: row.success,
    "submitted_success_rate": lambda row: None if row.status == "missing" else row.success,
    "reference_success_rate": lambda row: row.reference_success,
    "apparent_success_rate": lambda row: bool(row.apparent_success),
    "progress": lambda row: row.progress,
}


def summarise(rows: Sequence[Row], model: str | None = None) -> dict[str, Any]:
    """Return the content of `summary.json`. The suite's rates are means over its tasks, without the examples."""
    by_task = {name: [row for row in rows if row.task == name] for name in dict.fromkeys(row.task for row in rows)}
    measures = dict(_RATES)
    if not any(row.appearance for row in rows):  # logs have no apparent success
        measures["apparent_success_rate"] = lambda row: None
    ranges = {name: {rate: _range(own, measures[rate]) for rate in _RATES} for name, own in by_task.items()}
    counted = [ranges[name] for name, own in by_task.items() if not own[0].example]
    overall = {rate: _mean(task[rate] for task in counted) for rate in _RATES}
    return {
        "model": model or rows[0].model,
        "models": dict(Counter(row.model for row in rows if row.status != "missing")),
        "suite": rows[0].suite,
        "partial": any(row.status in ("missing", "error") and not row.example for row in rows),
        **_counts(rows),
        **count_samples([row for row in rows if not row.example]),
        "examples": sum(row.example for row in rows),
        **_exact(overall),
        "ranges": _open(overall),
        "tasks": {name: _task(own, ranges[name]) for name, own in by_task.items()},
        **_break_down([row for row in rows if not row.example]),
    }


def count_samples(rows: Sequence[Row]) -> dict[str, Any]:
    """Return the fewest and the most samples of an episode that has a file, and whether these differ."""
    filled = {(row.task, row.episode) for row in rows if row.status != "missing"}
    counts = Counter((row.task, row.episode) for row in rows if (row.task, row.episode) in filled).values()
    fewest, most = min(counts, default=0), max(counts, default=0)
    return {"fewest_samples": fewest, "most_samples": most, "uneven_samples": fewest < most}


def _counts(rows: Sequence[Row]) -> dict[str, Any]:
    statuses = Counter(row.status for row in rows)
    return {
        "rows": len(rows),
        **{status: statuses[status] for status in get_args(Status)},
        "submitted": statuses["scored"] + statuses["rejected"] + statuses["refused"],
        "successes": sum(row.success for row in rows),
        "reference_successes": sum(bool(row.reference_success) for row in rows),
        "fragility_tested": sum(row.fragile is not None for row in rows),
        "fragile": sum(bool(row.fragile) for row in rows),
        "fragile_successes": sum(bool(row.fragile) and row.success for row in rows),
        "apparent_told": sum(row.apparent_success is not None for row in rows),
        "apparent_successes": sum(bool(row.apparent_success) for row in rows),
        "apparent_only": sum(bool(row.apparent_success) and not row.success for row in rows),
        "executed_only": sum(row.executed_only for row in rows),
        "failure_modes": dict(Counter(row.failure.mode for row in rows if row.failure).most_common()),
    }


def _task(rows: Sequence[Row], ranges: Mapping[str, Range | None]) -> dict[str, Any]:
    steps = {step: _range(rows, _reaches(step)) for step in rows[0].steps}
    return {
        "example": rows[0].example,
        **_counts(rows),
        **count_samples(rows),
        **_exact(ranges),
        "ranges": _open(ranges),
        "steps_reached": {step: sum(row.steps[step] is not None for row in rows) for step in steps},
        "step_rates": _exact(steps),
        "step_ranges": _open(steps),
    }


def _break_down(rows: Sequence[Row]) -> dict[str, Any]:
    factors = dict.fromkeys(row.factor for row in rows if row.factor)
    paired = [row for row in rows if row.did_other is not None]
    parts = {"factors": {name: _factor(rows, name) for name in factors}, "instructions": paired and _followed(paired)}
    return {name: part for name, part in parts.items() if part}


def _factor(rows: Sequence[Row], name: str) -> dict[str, Any]:
    own, plain = ([row for row in rows if row.factor == factor] for factor in (name, UNCHANGED))
    shared = {row.task for row in own} & {row.task for row in plain} if name != UNCHANGED else set()
    sides = (_over_tasks([row for row in side if row.task in shared]) for side in (own, plain))
    after, before = (ends[0] if ends and ends[0] == ends[1] else None for ends in sides)
    change, ranges = None if after is None or before is None else after - before, {"success_rate": _over_tasks(own)}
    counts = {"rows": len(own), "successes": sum(row.success for row in own)}
    return {**counts, **_exact(ranges), "ranges": _open(ranges), "change": change}


def _followed(rows: Sequence[Row]) -> dict[str, Any]:
    ranges = {"asked_rate": _over_tasks(rows), "other_rate": _over_tasks(rows, lambda row: row.did_other)}
    counts = {"asked": sum(row.success for row in rows), "other": sum(bool(row.did_other) for row in rows)}
    return {"rows": len(rows), **counts, **_exact(ranges), "ranges": _open(ranges)}


def _over_tasks(rows: Sequence[Row], measure: Measure = _RATES["success_rate"]) -> Range | None:
    tasks = dict.fromkeys(row.task for row in rows)
    return _mean(_range([row for row in rows if row.task == task], measure) for task in tasks)


def _reaches(step: str) -> Measure:
    return lambda row: row.steps[step] is not None


def _range(rows: Sequence[Row], measure: Measure) -> Range | None:
    """Average a measure over each episode of one task, and then over the episodes."""
    episodes = defaultdict[int, list[Range]](list)
    for row in rows:
        if (value := measure(row)) is not None:
            episodes[row.episode].append((0, 1) if row.status == "error" else (value, value))
    return _mean(map(_mean, episodes.values()))


def _mean(ranges: Iterable[Range | None]) -> Range | None:
    known = [ends for ends in ranges if ends]
    return (fmean(low for low, _ in known), fmean(high for _, high in known)) if known else None


def _exact(ranges: Mapping[str, Range | None]) -> dict[str, float | None]:
    return {name: ends[0] if ends and ends[0] == ends[1] else None for name, ends in ranges.items()}


def _open(ranges: Mapping[str, Range | None]) -> dict[str, list[float]]:
    return {name: list(ends) for name, ends in ranges.items() if ends and ends[0] < ends[1]}
