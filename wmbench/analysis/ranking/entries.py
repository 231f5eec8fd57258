"""Runs as entries of a ranking: named apart, and all owing the same tasks and episodes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from operator import attrgetter
from pathlib import Path
from statistics import fmean

from wmbench.scoring.discovery.samples import check_samples, has_own_seeds, lowest
from wmbench.scoring.results.baselines import baseline_of, without_baselines
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.summary import count_samples
from wmbench.utils.stats.rates import Tally

DEEPEST_LABEL = 3  # folders, as in sweep/suite/model

Episodes = dict[int, list[Row]]  # each one's samples


@dataclass(frozen=True)
class Entry:
    run: Run
    label: str  # the model's name, and the folder's too if another entry has that name
    tasks: dict[str, Episodes]
    absent: int = 0  # rows that the run lacks and others have, added as missing

    @property
    def rows(self) -> list[Row]:
        return [row for episodes in self.tasks.values() for rows in episodes.values() for row in rows]

    @property
    def baseline(self) -> str | None:
        return baseline_of(self.run)

    @property
    def samples(self) -> int:
        return max((len(rows) for episodes in self.tasks.values() for rows in episodes.values()), default=0)

    @cached_property
    def sample_range(self) -> tuple[int, int]:
        """Return the fewest and the most samples of an episode that has a file."""
        counts = count_samples(self.rows)
        return counts["fewest_samples"], counts["most_samples"]

    @property
    def seeds(self) -> set[int]:
        return {*chain(*_seeds(self.tasks).values())}


def model_of(run: Run) -> str:
    return str(run.info["settings"].get("model") or run.rows[0].model)


def group_rows(rows: Iterable[Row]) -> dict[str, Episodes]:
    """Group rows by task and episode, each in order, without the examples."""
    tasks: dict[str, Episodes] = {}
    for row in sorted(rows, key=attrgetter("task", "episode", "sample")):
        if not row.example:
            tasks.setdefault(row.task, {}).setdefault(row.episode, []).append(row)
    return tasks


def tallies(episodes: Episodes, errors_pass: bool = False) -> list[Tally]:
    """Count each episode's successes and samples. Errors fail, unless `errors_pass`."""
    return [
        (sum(errors_pass if row.status == "error" else row.success for row in rows), len(rows))
        for rows in episodes.values()
    ]


def layout_tallies(episodes: Episodes, errors_pass: bool = False) -> list[Tally]:
    """Count as `tallies` does, with the variants of a layout as one episode, since they are not independent."""
    layouts: dict[int, list[Tally]] = {}
    for (number, rows), tally in zip(episodes.items(), tallies(episodes, errors_pass), strict=True):
        layouts.setdefault(number if rows[0].layout is None else rows[0].layout, []).append(tally)
    return [own[0] if len(own) == 1 else _pool(own) for own in layouts.values()]


def _pool(variants: Sequence[Tally]) -> Tally:
    samples = sum(size for _, size in variants)
    return fmean(successes / size for successes, size in variants) * samples, samples


def are_uneven(entries: Iterable[Entry]) -> bool:
    """Tell whether episodes differ in their number of samples, within an entry or between two."""
    return len({count for entry in entries if not entry.baseline for count in entry.sample_range if count}) > 1


def make_entries(runs: Sequence[Run], samples: int | None = None) -> list[Entry]:
    """Return each run with its own rows, or with only the first `samples` of each episode."""
    check_samples(samples)
    entries = []
    for run, label in zip(runs, make_labels([*map(model_of, runs)], runs), strict=True):
        tasks = group_rows(run.counted_rows)
        entries.append(Entry(run, label, _first(tasks, samples) if samples else tasks))
    return entries


def pad_samples(runs: Sequence[Run], samples: int | None) -> list[Entry]:
    """Return each run with its own episodes. With `samples`, each has so many: the first ones, or missing rows."""
    return [_pad(entry, entry.rows, samples or 1) for entry in make_entries(runs, samples)]


def pad_episodes(runs: Sequence[Run], samples: int | None = None) -> list[Entry]:
    """Pad the samples, and add missing rows for each episode that only another run has, so that omitting is no help.

    A baseline changes no model's score: it is cut to the episodes that the models have.
    """
    entries, models = make_entries(runs, samples), {run.folder for run in without_baselines(runs)}
    episodes = [row for entry in entries if entry.run.folder in models for row in entry.rows]
    owed = {(row.task, row.episode) for row in episodes}
    cut = (group_rows(row for row in entry.rows if (row.task, row.episode) in owed) for entry in entries)
    return [
        _pad(replace(entry, tasks=tasks), episodes, samples or 1) for entry, tasks in zip(entries, cut, strict=True)
    ]


def _pad(entry: Entry, episodes: Iterable[Row], owed: int) -> Entry:
    """Add missing rows until the entry has `owed` of each of the rows' `episodes`. A baseline owes 1."""
    added, owed = [], 1 if entry.baseline else owed
    for (task, number), like in {(row.task, row.episode): row for row in episodes}.items():
        own = entry.tasks.get(task, {}).get(number, [])
        unused = own[-1].sample + 1 if own else 0
        added += [_missing(like, entry.label, unused + index) for index in range(owed - len(own))]
    return Entry(entry.run, entry.label, group_rows([*entry.rows, *added]), len(added))


def _seeds(tasks: dict[str, Episodes]) -> dict[tuple[str, int], list[int]]:
    return {
        (task, number): [row.sample for row in rows if row.status != "missing"]
        for task, episodes in tasks.items()
        for number, rows in episodes.items()
    }


def _first(tasks: dict[str, Episodes], samples: int) -> dict[str, Episodes]:
    """Keep the samples with the run's lowest numbers, as in a sweep: a later one does not stand in for a gap."""
    seeds = _seeds(tasks)
    owed = lowest(chain(*seeds.values()), samples)
    own = has_own_seeds(seeds) and len({*chain(*seeds.values())}) > max(map(len, seeds.values()), default=0)

    def first(rows: list[Row]) -> list[Row]:
        if own:
            return rows[:samples]
        kept = [row for row in rows if row.sample in owed]
        gaps = [_missing(rows[0], rows[0].model, seed) for seed in owed if all(row.sample != seed for row in kept)]
        return sorted([*kept, *gaps][: len(rows)], key=attrgetter("sample"))

    return {task: {number: first(rows) for number, rows in episodes.items()} for task, episodes in tasks.items()}


def _missing(like: Row, model: str, sample: int) -> Row:
    rule, other = (None if outcome is None else False for outcome in (like.reference_success, like.did_other))
    place, steps = (model, like.suite, like.task, like.episode, sample), dict.fromkeys(like.steps)
    return Row(
        *place, "missing", steps, reference_success=rule, factor=like.factor, layout=like.layout, did_other=other
    )


def make_labels(names: Sequence[str], runs: Sequence[Run]) -> list[str]:
    """Add to the names that runs share as few of their folders' last parts as differ, or else their numbers."""
    folders = [run.folder.resolve().parts[1:] for run in runs]
    endings = [[Path(*parts[-depth:]).as_posix() for parts in folders] for depth in range(1, DEEPEST_LABEL + 1)]
    labels = list(names)
    for suffixes in (*endings, range(1, len(runs) + 1)):
        labels = [
            f"{name} ({suffix})" if labels.count(label) > 1 else label
            for name, label, suffix in zip(names, labels, suffixes, strict=True)
        ]
    return labels
