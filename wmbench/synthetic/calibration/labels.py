"""The reader of `expected.csv`: the verdict that each video in a folder of suites should get."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from wmbench.scoring.discovery.manifest import whole_number
from wmbench.scoring.discovery.manifest_file import SPELLINGS
from wmbench.utils.csv_reader import read_named_rows
from wmbench.utils.errors import WmbenchError

FILE = "expected.csv"
_SPELLINGS = {key: SPELLINGS[key] for key in ("suite", "task", "episode", "sample")} | {"expected": ("expected",)}


@dataclass(frozen=True)
class Label:
    """One row. Without an episode or a sample, it stands for whichever there is."""

    line: int
    suite: str  # empty if the folder is itself the suite
    task: str
    episode: int | None
    sample: int | None
    expected: str  # pass, fail or unclear

    def __str__(self) -> str:
        numbers = (f"{name} {value}" for name in ("episode", "sample") if (value := getattr(self, name)) is not None)
        return " ".join(filter(None, (self.suite, self.task, *numbers)))


def labels_file(folder: Path) -> Path:
    """Find a folder's `expected.csv`, whatever the case of its letters."""
    if not folder.is_dir():
        raise WmbenchError(f"There is no folder {folder}. --labelled takes a folder of suites with an {FILE}.")
    if not (found := [path for path in sorted(folder.glob("*"), reverse=True) if path.name.lower() == FILE]):
        raise WmbenchError(f"{folder} has no {FILE}. Write one with the columns suite, task and expected.")
    return found[0]


def read_labels(path: Path) -> list[Label]:
    """Read all rows. Raises `WmbenchError`, with the line, for one that cannot be understood."""
    lacking = "names a task and what is expected. It needs the columns suite, task and expected."
    labels = []
    for line, row in read_named_rows(path, _SPELLINGS, {"task", "expected"}, lacking):
        try:
            if not row["task"]:
                raise WmbenchError("it names no task. Fill it in.")
            if (expected := row["expected"].lower()) not in ("pass", "fail", "unclear"):
                raise WmbenchError(f"expected is '{row['expected'][:40]}'. Write pass, fail or unclear.")
            episode, sample = (whole_number(row[key], key) if row.get(key) else None for key in ("episode", "sample"))
        except WmbenchError as error:
            raise WmbenchError(f"{path}, line {line}: {error}") from error
        labels.append(Label(line, row.get("suite", ""), row["task"], episode, sample, expected))
    if not labels:
        raise WmbenchError(f"{path} has a header, but no rows.")
    return labels
