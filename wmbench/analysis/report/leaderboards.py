"""The figures at the top of the page: one board for each group of runs that can be ranked together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from wmbench.analysis import Data
from wmbench.analysis.ranking.entries import make_entries, model_of
from wmbench.analysis.ranking.find_runs import group_by_suite
from wmbench.analysis.ranking.leaderboard import rank_suite
from wmbench.analysis.report.failure_labels import NOT_SCORED, describe_mode, mode_of
from wmbench.analysis.report.privacy import PathRedactor, escape_bytes, name_of
from wmbench.scoring.results import instrument
from wmbench.scoring.results.run_folder import Run
from wmbench.utils.errors import WmbenchError


@dataclass(frozen=True, eq=False)
class LabelledRun:
    run: Run
    label: str  # unlike that of any other run of its suite

    @property
    def suite(self) -> str:
        return self.run.rows[0].suite

    def for_ranking(self) -> Run:
        """Return the run under its label, and with no path for the ranking's sentences to quote."""
        info = self.run.info | {"settings": self.run.info["settings"] | {"model": self.label}}
        return replace(self.run, folder=Path(self.label), info=info)


def label_runs(runs: Sequence[Run]) -> list[LabelledRun]:
    found = []
    for group in group_by_suite(runs).values():
        entries = make_entries([replace(run, folder=Path(name_of(run.folder))) for run in group])
        found += [LabelledRun(run, escape_bytes(entry.label)) for run, entry in zip(group, entries, strict=True)]
    return found


def make_boards(runs: Sequence[LabelledRun]) -> list[Data]:
    groups: list[tuple[list[LabelledRun], str | None]] = []
    for one in runs:
        refusals = [(group, _refusal(group[0], one)) for group, _ in groups if group[0].suite == one.suite]
        if alike := next((group for group, refusal in refusals if refusal is None), None):
            alike.append(one)
        else:
            groups.append(([one], refusals[0][1] if refusals else None))
    return [_board(group, refusal) for group, refusal in groups]


def _refusal(first: LabelledRun, other: LabelledRun) -> str | None:
    try:
        instrument.check_alike([first.for_ranking(), other.for_ranking()])
    except WmbenchError as error:
        return PathRedactor(first.run)(PathRedactor(other.run)(str(error)))
    return None


def _board(group: Sequence[LabelledRun], refusal: str | None) -> Data:
    runs = [one.for_ranking() for one in group]
    board: Data
    if all(row.example for run in runs for row in run.rows):
        note = "These are only example tasks, which are not part of any score."
        board = instrument.describe(runs[0]) | {"models": [], "notes": [note]}
    else:
        board = rank_suite(runs)
    order = [model["label"] for model in board["models"]] or [one.label for one in group]
    by_label = {one.label: one.run for one in group}
    return board | {
        "notes": [PathRedactor(group[0].run)(note) for note in board["notes"]],
        "refusal": refusal,
        "scripted": board["suite"] in ("demo", "sim-human") and any(model_of(one.run) == "scripted" for one in group),
        "labels": order,
        **_failures([by_label[label] for label in order]),
    }


def _failures(runs: Sequence[Run]) -> Data:
    """Count the failure modes of each run's own rows, which are those that the list of episodes shows."""
    counts = [Counter(mode for row in run.rows if (mode := mode_of(row))) for run in runs]
    families: dict[str, list[Data]] = {}
    for name, _ in sum(counts, Counter()).most_common():
        said = describe_mode(name)
        families.setdefault(said["family"], []).append({**said, "name": name, "counts": [one[name] for one in counts]})
    ordered = sorted(families.items(), key=lambda family: family[0] == NOT_SCORED)
    shares = [max(count.values(), default=0) / len(run.rows) for count, run in zip(counts, runs, strict=True)]
    return {"families": ordered, "row_counts": [len(run.rows) for run in runs], "largest_share": max(shares)}
