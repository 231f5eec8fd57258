"""A comparison's data as tables, and as flat records."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from wmbench.ranking.sheet import Sheet, percent, span

Data = dict[str, Any]
_FLAT = ("a", "b", "a_rate", "b_rate", "difference")
_COUNTS = ("told_apart", "samples", "episodes", "unshared_episodes", "a_wins", "b_wins")


def comparison_sheets(result: Data) -> Iterator[Sheet]:
    for suite in result["suites"]:
        pairs = suite["pairs"]
        rows = [
            [
                *(pair["a"], pair["b"], percent(pair["a_rate"]), percent(pair["b_rate"])),
                *(percent(pair["difference"], signed=True), span(pair["interval"], signed=True)),
                "yes" if pair["told_apart"] else "no",
            ]
            for pair in pairs
        ]
        header = ["A", "B", "A %", "B %", "A - B", "Interval", "Differ"]
        notes = [*map(_verdict, pairs), *_method(suite), *suite["notes"], *result["notes"]]
        yield Sheet(f"{suite['suite']}: success on shared episodes", header, rows, notes, keys=2)


def comparison_records(result: Data) -> Iterator[Data]:
    for suite in result["suites"]:
        for pair in suite["pairs"]:
            interval = {"low": pair["interval"][0], "high": pair["interval"][1], "level": suite["level_of_each"]}
            figures = {key: pair[key] for key in _FLAT} | interval | {key: pair[key] for key in _COUNTS}
            yield {"suite": suite["suite"], **figures}


def _verdict(pair: Data) -> str:
    shared, unshared = pair["episodes"], pair["unshared_episodes"]
    return pair["verdict"] + (f" They share only {shared} of {shared + unshared} episodes." if unshared else "")


def _method(suite: Data) -> Iterator[str]:
    if suite["comparisons"] == 1:
        pair = suite["pairs"][0]
        wins = f"A did better on {pair['a_wins']} of {pair['episodes']} episodes, and B on {pair['b_wins']}."
        yield f"{wins} The interval is at 95%."
    else:
        yield (
            f"Intervals are at {suite['level_of_each']:.2%}, so that all {suite['comparisons']} hold together at 95%."
        )
    if not all(pair["told_apart"] for pair in suite["pairs"]):
        yield "Models that cannot be told apart may still differ, by as much as their interval allows."
