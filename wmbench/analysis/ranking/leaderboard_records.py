"""A leaderboard's data as flat records, for CSV."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from wmbench.analysis import Data

_SAMPLES = ("uneven_samples", "fewest_samples", "most_samples")
_CEILING = ("successes", "trials", "held_out")
_RENDERED_CEILING = (*_CEILING, "false_passes", "failures")
_GENERATED_CEILING = (*_RENDERED_CEILING, "about")


def board_records(board: Data) -> Iterator[Data]:
    """Yield a record for each figure."""
    for suite in board["suites"]:
        real, floors = suite["ceiling"] or {}, suite["floor"] or {"tasks": {}, "rate": None}
        ceiling = {f"ceiling_{key}": real.get(key) for key in _CEILING}
        for mark, keys in {"rendered": _RENDERED_CEILING, "generated": _GENERATED_CEILING}.items():
            ceiling |= {f"{mark}_ceiling_{key}": (real.get(mark) or {}).get(key) for key in keys}
        for one in suite["models"]:
            about = {"rank": one["rank"], "partial": one["partial"], **ceiling}
            about |= {key: one[key] for key in _SAMPLES}
            for task, figures in {None: one, **one["tasks"]}.items():
                for measure, step, value, interval in _measures(figures):
                    record = _record(suite["suite"], one["label"], task, step, measure, value, interval)
                    ends = figures["step_ranges"].get(step) if step else figures["ranges"].get(measure)
                    floor = floors["tasks"].get(task) if task else floors["rate"]
                    of_suite = {"subset": suite["subset"], "floor": floor if measure == "success_rate" else None}
                    of_suite["baseline"] = one["baseline"]
                    yield record | about | range_columns(ends) | of_suite
            for factor, measure, figures, key in _breakdowns(one):
                interval = figures["interval"] if key == "success_rate" else None
                record = _record(suite["suite"], one["label"], None, None, measure, figures[key], interval)
                of_suite = {"subset": suite["subset"], "baseline": one["baseline"], "factor": factor}
                yield record | about | range_columns(figures["ranges"].get(key)) | of_suite
    for gap in board["gaps"]:
        suites = f"{gap['human_suite']} minus {gap['robot_suite']}"
        for one in gap["models"]:
            for task, figures in {None: one, **one["tasks"]}.items():
                record = _record(suites, one["model"], task, None, "gap", figures["gap"], figures["interval"])
                yield record | {key: one[key] for key in ("partial", "uneven_samples")}


def range_columns(ends: Sequence[float] | None, name: str = "range") -> Data:
    """Return the two columns of the range in which errors leave a figure."""
    return dict(zip((f"{name}_low", f"{name}_high"), ends or (None, None), strict=True))


def _measures(figures: Data) -> Iterator[tuple[str, str | None, Any, Any]]:
    yield "success_rate", None, figures["success_rate"], figures["interval"]
    counts = ("rows", "successes", "missing", "rejected", "refused", "error", "fragility_tested", "fragile")
    yield from ((key, None, figures[key], None) for key in ("reference_success_rate", "progress", "reward", *counts))
    if figures["apparent_success_rate"] is not None or "apparent_success_rate" in figures["ranges"]:
        looks = ("apparent_success_rate", "apparent_only", "executed_only")
        yield from ((key, None, figures[key], None) for key in looks)
    yield from ((f"pass@{k}", None, chance, None) for k, chance in figures["pass_at"].items())
    yield from (("step_rate", step, rate, None) for step, rate in figures.get("step_rates", {}).items())


def _breakdowns(one: Data) -> Iterator[tuple[str | None, str, Data, str]]:
    """Yield a factor, a measure, and the figures and key that have it. No measure is named like the score."""
    for factor, figures in one["factors"].items():
        yield from ((factor, f"factor_{key}", figures, key) for key in ("success_rate", "change", "rows", "successes"))
    if figures := one["instructions"]:
        yield from ((None, f"instruction_{key}", figures, key) for key in ("asked_rate", "other_rate", "rows"))


def _record(suite: str, model: str, task: str | None, step: str | None, measure: str, value: Any, ends: Any) -> Data:
    low, high = ends or (None, None)
    place = {"suite": suite, "model": model, "task": task, "step": step}
    return {**place, "measure": measure, "value": value, "low": low, "high": high}
