"""Runs as entries of a ranking: named apart, and all owing the same tasks, episodes and samples."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from wmbench.errors import WmbenchError
from wmbench.runs.folder import Run
from wmbench.runs.row import Row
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


def as_run(runs: Sequence[Run], samples: int | None = None) -> list[Entry]:
    """Each run with its own rows, or with only the first `samples` of each episode."""
    if samples is not None and samples < 1:
        raise WmbenchError(f"The number of samples must be at least 1, not {samples}.")
    entries = []
    for run, label in zip(runs, _labels(runs), strict=True):
        tasks = grouped(run.rows)
        first = {task: {number: rows[:samples] for number, rows in tasks[task].items()} for task in tasks}
        entries.append(Entry(run, label, first))
    return entries


def levelled(runs: Sequence[Run], samples: int | None = None) -> list[Entry]:
    """Each run with a missing row for whatever it lacks and another has, so that leaving things out never helps."""
    entries = as_run(runs, samples)
    owed = samples or max(entry.samples for entry in entries)
    blanks = {(row.task, row.episode): row for entry in entries for row in entry.rows}
    result = []
    for entry in entries:
        added = []
        for (task, number), like in blanks.items():
            own = entry.tasks.get(task, {}).get(number, [])
            unused = own[-1].sample + 1 if own else 0
            added += [_missing(like, entry.label, unused + index) for index in range(owed - len(own))]
        result.append(Entry(entry.run, entry.label, grouped([*entry.rows, *added]), len(added)))
    return result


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
