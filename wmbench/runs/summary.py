"""The rates of a run. Missing and rejected episodes are failures; errors are ours, and are left out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, get_args

from wmbench.runs.row import Row, Status

_RATES = ("success_rate", "submitted_success_rate", "reference_success_rate", "apparent_success_rate", "progress")


def summarise(rows: Sequence[Row], model: str | None = None) -> dict[str, Any]:
    """The content of `summary.json`. The suite's rates are means over its tasks, without the examples."""
    names = dict.fromkeys(row.task for row in rows)
    looked_at = any(row.appearance for row in rows)  # logs and the first release's runs have no apparent success
    tasks = {name: _task([row for row in rows if row.task == name], looked_at) for name in names}
    counted = [task for task in tasks.values() if not task["example"]]
    return {
        "model": model or rows[0].model,
        "models": dict(Counter(row.model for row in rows if row.status != "missing")),
        "suite": rows[0].suite,
        "partial": any(task["missing"] or task["error"] for task in counted),
        **_counts(rows),
        "examples": sum(row.example for row in rows),
        **{rate: _mean(task[rate] for task in counted) for rate in _RATES},
        "tasks": tasks,
    }


def _counts(rows: Sequence[Row]) -> dict[str, Any]:
    statuses = Counter(row.status for row in rows)
    return {
        "rows": len(rows),
        **{status: statuses[status] for status in get_args(Status)},
        "submitted": statuses["scored"] + statuses["rejected"],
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


def _task(rows: Sequence[Row], looked_at: bool) -> dict[str, Any]:
    charged = [row for row in rows if row.status != "error"]
    reached = {step: sum(row.steps[step] is not None for row in rows) for step in rows[0].steps}
    return {
        "example": rows[0].example,
        **_counts(rows),
        "success_rate": _mean(row.success for row in charged),
        "submitted_success_rate": _mean(row.success for row in charged if row.status != "missing"),
        "reference_success_rate": _mean(row.reference_success for row in charged),
        "apparent_success_rate": _mean(bool(row.apparent_success) for row in charged) if looked_at else None,
        "progress": _mean(row.progress for row in charged),
        "steps_reached": reached,
        "step_rates": {step: number / len(charged) if charged else None for step, number in reached.items()},
    }


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
