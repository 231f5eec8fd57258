"""The figures of every two entries, on the episodes that they share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from wmbench.analysis import Data
from wmbench.analysis.ranking import DIGITS
from wmbench.analysis.ranking.entries import Entry, are_uneven, layout_tallies, tallies
from wmbench.utils.errors import WmbenchError
from wmbench.utils.stats.paired import Rates, lower_ends
from wmbench.utils.table import ends_of

Shared = tuple[tuple[str, tuple[int, ...]], ...]  # each task, and the numbers of its episodes


@dataclass(frozen=True)
class Side:
    """An entry on the episodes that it shares with another."""

    entry: Entry
    worst: Rates  # with its errors as failures
    best: Rates  # and as successes
    ends: tuple[float, float]  # the mean over tasks of each
    has_missing: bool
    by_layout: tuple[Rates, Rates]  # the worst and the best again, with the variants of a layout as one

    @classmethod
    def of(cls, entry: Entry, shared: Shared) -> Side:
        tasks = [{number: entry.tasks[task][number] for number in numbers} for task, numbers in shared]
        worst, best, *by_layout = (
            tuple(tuple(successes / size for successes, size in count(task, errors_pass)) for task in tasks)
            for count in (tallies, layout_tallies)
            for errors_pass in (False, True)
        )
        missing = any(row.status == "missing" for task in tasks for rows in task.values() for row in rows)
        return cls(
            entry,
            worst,
            best,
            (fmean(map(fmean, worst)), fmean(map(fmean, best))),
            missing,
            (by_layout[0], by_layout[1]),
        )


def compare_pairs(entries: Sequence[Entry], samples: int | None) -> list[Data]:
    """Compare every two entries, and list first the pairs with the highest scores.

    Each end of an interval takes the errors at their worst for it, so that no verdict rests on one.
    """
    groups = defaultdict[Shared, list[tuple[Entry, Entry]]](list)
    for couple in combinations(entries, 2):
        groups[_shared(*couple)].append(couple)
    pairs, comparisons = [], sum(map(len, groups.values()))
    for shared, couples in groups.items():
        members = {entry.label: entry for couple in couples for entry in couple}
        sides = {label: Side.of(entry, shared) for label, entry in members.items()}
        ordered = [sorted((sides[entry.label] for entry in couple), key=_highest_first) for couple in couples]
        both_ways = (pair for a, b in ordered for pair in ((a, b), (b, a)))
        ends = lower_ends([(one.by_layout[0], other.by_layout[1]) for one, other in both_ways], comparisons)
        for (a, b), low, negated_high in zip(ordered, ends[::2], ends[1::2], strict=True):
            pairs.append(_pair(a, b, shared, (low, -negated_high), samples))
    return sorted(pairs, key=lambda pair: (-ends_of(pair, "a_rate")[0], -ends_of(pair, "b_rate")[0]))


def _shared(one: Entry, other: Entry) -> Shared:
    both = {task: sorted(episodes.keys() & other.tasks.get(task, {})) for task, episodes in one.tasks.items()}
    if not any(both.values()):
        raise WmbenchError(f"{one.run.folder} and {other.run.folder} cannot be compared: they share no scored episode.")
    return tuple((task, tuple(numbers)) for task, numbers in both.items() if numbers)


def _highest_first(side: Side) -> float:
    return -round(sum(side.ends), DIGITS)


def _pair(a: Side, b: Side, shared: Shared, interval: tuple[float, float], samples: int | None) -> Data:
    least, most = _differences(a.worst, b.best), _differences(a.best, b.worst)  # by task and episode
    difference = (a.ends[0] - b.ends[1], a.ends[1] - b.ends[0])
    ranges = {"a_rate": a.ends, "b_rate": b.ends, "difference": difference}
    episodes = sum(len(numbers) for _, numbers in shared)
    owned = sum(len(task) for side in (a, b) for task in side.entry.tasks.values())
    one, other, told_apart = a.entry.label, b.entry.label, interval[0] > 0
    verdict = f"{one} is better than {other}" if told_apart else f"{one} and {other} cannot be told apart"
    return {
        **{"a": one, "b": other, "a_run": str(a.entry.run.folder), "b_run": str(b.entry.run.folder)},
        **{key: low if low == high else None for key, (low, high) in ranges.items()},
        "ranges": {key: [low, high] for key, (low, high) in ranges.items() if low < high},
        "interval": [min(interval[0], difference[0]), max(interval[1], difference[1])],
        "told_apart": told_apart,
        "verdict": verdict + _basis(a, b, samples) + ".",
        "samples": max(a.entry.samples, b.entry.samples),
        "uneven_samples": are_uneven([a.entry, b.entry]),
        "episodes": episodes,
        "unshared_episodes": owned - 2 * episodes,
        "a_wins": sum(value > 0 for task in least for value in task),
        "b_wins": sum(value < 0 for task in most for value in task),
        "tasks": {
            task: {"episodes": len(numbers), "difference": fmean(low) if low == high else None}
            for (task, numbers), low, high in zip(shared, least, most, strict=True)
        },
    }


def _differences(one: Rates, other: Rates) -> list[list[float]]:
    """Subtract episode by episode. Samples are not paired: two models' seeds are unrelated."""
    return [[x - y for x, y in zip(*task, strict=True)] for task in zip(one, other, strict=True)]


def _basis(a: Side, b: Side, samples: int | None) -> str:
    """Return the words that end a verdict."""
    if not samples:
        return ", on uneven samples" * are_uneven([a.entry, b.entry])
    first = "sample" if samples == 1 else f"{samples} samples"
    short = " and ".join(side.entry.label for side in (a, b) if side.has_missing)
    return f", on each episode's first {first}" + f", with the absent ones of {short} as failures" * bool(short)
