"""Runs as entries of a ranking: named apart, and all owing the same tasks, episodes and samples."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from wmbench.errors import WmbenchError
from wmbench.runs.folder import Run
from wmbench.runs.row import Row
from wmbench.runs.samples import has_own_seeds, lowest
from wmbench.stats.rates import Tally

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
    def samples(self) -> int:
        return max((len(rows) for episodes in self.tasks.values() for rows in episodes.values()), default=0)

    @property
    def submitted(self) -> int:
        """The files of its fullest episode."""
        return max(map(len, _seeds(self.tasks).values()), default=0)

    @property
    def seeds(self) -> set[int]:
        return {*chain(*_seeds(self.tasks).values())}


def model_of(run: Run) -> str:
    return str(run.info["settings"].get("model") or run.rows[0].model)


def grouped(rows: Iterable[Row]) -> dict[str, Episodes]:
    """The rows by task and episode, each in order, without the examples."""
    tasks: dict[str, Episodes] = {}
    for row in sorted(rows, key=attrgetter("task", "episode", "sample")):
        if not row.example:
            tasks.setdefault(row.task, {}).setdefault(row.episode, []).append(row)
    return tasks


def tallies(episodes: Episodes) -> dict[int, Tally]:
    """Of each episode that has a row which is not an error."""
    charged = {number: [row.success for row in rows if row.status != "error"] for number, rows in episodes.items()}
    return {number: (sum(outcomes), len(outcomes)) for number, outcomes in charged.items() if outcomes}


def check_samples(samples: int | None) -> None:
    if samples is not None and samples < 1:
        raise WmbenchError(f"The number of samples must be at least 1, not {samples}.")


def as_run(runs: Sequence[Run], samples: int | None = None) -> list[Entry]:
    """Each run with its own rows, or with only the first `samples` of each episode."""
    check_samples(samples)
    entries = []
    for run, label in zip(runs, _labels(runs), strict=True):
        tasks = grouped(run.rows)
        entries.append(Entry(run, label, _first(tasks, samples) if samples else tasks))
    return entries


def evened(entry: Entry, samples: int) -> Entry:
    """With exactly so many samples of each of its own episodes: the first ones, or missing rows."""
    first = Entry(entry.run, entry.label, _first(entry.tasks, samples))
    return _filled(first, first.rows, samples)


def fewest_samples(entries: Sequence[Entry]) -> int | None:
    """The number that all have files for. None if they have, and owe, equally many."""
    counts = {count for entry in entries for count in (entry.submitted, entry.samples) if count}
    alike = len({(entry.submitted, entry.samples) for entry in entries if entry.submitted}) < 2
    return None if alike else min(counts)


def levelled(runs: Sequence[Run], samples: int | None = None) -> list[Entry]:
    """Each run with a missing row for whatever it lacks and another has, so that leaving it out does not help."""
    entries = as_run(runs, samples)
    owed = samples or max(entry.samples for entry in entries)
    rows = [row for entry in entries for row in entry.rows]
    return [_filled(entry, rows, owed) for entry in entries]


def _filled(entry: Entry, episodes: Iterable[Row], owed: int) -> Entry:
    """With `owed` rows for each episode that a row in `episodes` is of."""
    added = []
    for (task, number), like in {(row.task, row.episode): row for row in episodes}.items():
        own = entry.tasks.get(task, {}).get(number, [])
        unused = own[-1].sample + 1 if own else 0
        added += [_missing(like, entry.label, unused + index) for index in range(owed - len(own))]
    return Entry(entry.run, entry.label, grouped([*entry.rows, *added]), len(added))


def _seeds(tasks: dict[str, Episodes]) -> dict[tuple[str, int], list[int]]:
    return {
        (task, number): [row.sample for row in rows if row.status != "missing"]
        for task, episodes in tasks.items()
        for number, rows in episodes.items()
    }


def _first(tasks: dict[str, Episodes], samples: int) -> dict[str, Episodes]:
    """The samples with the run's lowest numbers, as in a sweep: a later one does not stand in for a gap."""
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
    rule = None if like.reference_success is None else False
    steps = dict.fromkeys(like.steps)
    return Row(model, like.suite, like.task, like.episode, sample, "missing", steps, reference_success=rule)


def _labels(runs: Sequence[Run]) -> list[str]:
    """The shortest way to tell the runs apart."""
    labels = [model_of(run) for run in runs]
    for suffixes in (
        [run.folder.resolve().name for run in runs],
        [run.folder for run in runs],
        range(1, len(runs) + 1),
    ):
        labels = [
            f"{model_of(run)} ({suffix})" if labels.count(label) > 1 else label
            for run, label, suffix in zip(runs, labels, suffixes, strict=True)
        ]
    return labels
