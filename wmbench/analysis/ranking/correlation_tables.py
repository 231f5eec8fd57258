"""A correlation's data as tables, and as flat records."""

from __future__ import annotations

from collections.abc import Iterator

from wmbench.analysis import Data
from wmbench.utils.table import NOTHING, Table, percent


def correlation_tables(result: Data) -> Iterator[Table]:
    if not result["tasks"]:
        outside = percent if result["shares"] else "{:g}".format
        rows = [[point["model"], percent(point["wmbench"]), outside(point["outside"])] for point in result["points"]]
        yield Table("Matched scores", ["Model", f"{result['metric'].capitalize()} %", outside_label(result)], rows)
    rows = [
        [
            *(task or over, str(figures["points"]), coefficient(figures["pearson"])),
            f"[{', '.join(map(coefficient, figures['pearson_interval']))}]" if figures["pearson_interval"] else NOTHING,
            *(coefficient(figures["spearman"]), coefficient(figures["mmrv"])),
        ]
        for over, task, figures in _groups(result)
    ]
    title = f"{result['suite']}: {result['metric']} against {result['column']}"
    yield Table(title, ["Over", "Points", "Pearson", "95% interval", "Spearman", "MMRV"], rows, result["notes"])


def correlation_records(result: Data) -> Iterator[Data]:
    for over, task, figures in _groups(result):
        low, high = figures["pearson_interval"] or (None, None)
        yield {
            **{"suite": result["suite"], "metric": result["metric"], "column": result["column"]},
            **{"over": over, "task": task, "points": figures["points"]},
            **{"pearson": figures["pearson"], "pearson_low": low, "pearson_high": high},
            **{"spearman": figures["spearman"], "mmrv": figures["mmrv"], "uneven_samples": result["uneven_samples"]},
        }


def coefficient(value: float | None) -> str:
    return NOTHING if value is None else f"{value:z.3f}"


def outside_label(result: Data) -> str:
    return result["column"] + (" %" if result["shares"] and "%" not in result["column"] else "")


def _groups(result: Data) -> Iterator[tuple[str, str | None, Data]]:
    yield "models", None, result["models"]
    yield from (("task", task, figures) for task, figures in result["tasks"].items())
    if result["pooled"]:
        yield "pooled", None, result["pooled"]
