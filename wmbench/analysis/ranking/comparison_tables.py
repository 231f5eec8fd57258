"""A comparison's data as tables, and as flat records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from wmbench.analysis import Data
from wmbench.analysis.ranking.leaderboard_records import range_columns
from wmbench.utils.table import NOTHING, Table, rate_text, span

MOST_PAIRS = 15  # that get a line each, which are those of six models
_FLAT = ("a", "b", "a_rate", "b_rate", "difference")
_COUNTS = ("told_apart", "samples", "episodes", "unshared_episodes", "a_wins", "b_wins", "uneven_samples")


def comparison_tables(result: Data) -> Iterator[Table]:
    for suite in result["suites"]:
        notes = [*_method(suite), *suite["notes"], *result["notes"]]
        yield (_by_pair if suite["comparisons"] <= MOST_PAIRS else _by_model)(suite, notes)


def comparison_records(result: Data) -> Iterator[Data]:
    for suite in result["suites"]:
        for pair in suite["pairs"]:
            interval = {"low": pair["interval"][0], "high": pair["interval"][1], "level": suite["level_of_each"]}
            figures = {key: pair[key] for key in _FLAT} | interval | {key: pair[key] for key in _COUNTS}
            for key in _FLAT[2:]:
                figures |= range_columns(pair["ranges"].get(key), f"{key}_range")
            yield {"suite": suite["suite"], **figures}


def _by_pair(suite: Data, notes: list[str]) -> Table:
    rows = [
        [
            *(pair["a"], pair["b"], rate_text(pair, "a_rate"), rate_text(pair, "b_rate")),
            *(rate_text(pair, "difference", signed=True), span(pair["interval"], signed=True)),
            "yes" if pair["told_apart"] else "no",
        ]
        for pair in suite["pairs"]
    ]
    header = ["A", "B", "A %", "B %", "A - B", "Interval", "Differ"]
    notes = [*map(_verdict, suite["pairs"]), *notes]
    return Table(f"{suite['suite']}: success on shared episodes", header, rows, notes, keys=2)


def _by_model(suite: Data, notes: list[str]) -> Table:
    lines = {one["label"]: number for number, one in enumerate(suite["models"], 1)}
    rows = [
        [
            *(str(lines[one["label"]]), one["label"] + " (uneven)" * one["uneven_samples"]),
            *(_stretches(map(lines.__getitem__, one[key])) for key in ("better_than", "worse_than")),
            rate_text(one),
        ]
        for one in suite["models"]
    ]
    apart = sum(pair["told_apart"] for pair in suite["pairs"])
    legend = [
        f"{apart} of {suite['comparisons']} pairs differ; a model cannot be told apart from the lines that it does not "
        "name. An export as .csv or .json has every pair's difference and interval."
    ]
    if fewer := sum(bool(pair["unshared_episodes"]) for pair in suite["pairs"]):
        legend.append(
            f"{fewer} pairs share only some episodes, and are compared on those. A score is of the run's own."
        )
    header = ["Line", "Model", "Better than lines", "Worse than lines", "Score"]
    return Table(f"{suite['suite']}: which models differ", header, rows, [*legend, *notes], keys=4)


def _stretches(numbers: Iterable[int]) -> str:
    """Write numbers as in "2, 5-9"."""
    groups = groupby(enumerate(sorted(numbers)), lambda item: item[1] - item[0])
    stretches = [[number for _, number in group] for _, group in groups]
    return ", ".join(f"{one[0]}-{one[-1]}" if one[1:] else str(one[0]) for one in stretches) or NOTHING


def _verdict(pair: Data) -> str:
    shared, unshared = pair["episodes"], pair["unshared_episodes"]
    return pair["verdict"] + (f" They share only {shared} of {shared + unshared} episodes." if unshared else "")


def _method(suite: Data) -> Iterator[str]:
    if suite["comparisons"] == 1:
        pair = suite["pairs"][0]
        wins = f"A did better on {pair['a_wins']} of {pair['episodes']} episodes, and B on {pair['b_wins']}."
        yield f"{wins} The interval is at 95%."
    else:
        level = f"{100 * suite['level_of_each']:.{max(len(str(suite['comparisons'])), 2)}f}%"
        yield f"Intervals are at {level}, so that all {suite['comparisons']} hold together at 95%."
    if not all(pair["told_apart"] for pair in suite["pairs"]):
        yield "Models that cannot be told apart may still differ, by as much as their interval allows."
