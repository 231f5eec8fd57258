"""The captions of a LeRobot dataset's episodes, wherever it keeps them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wmbench.inputs.logs.lerobot import EPISODE, Label, read_labels
from wmbench.inputs.logs.parquet_table import open_parquet
from wmbench.utils.errors import WmbenchError

TASKS, TASK_INDEX, SUCCESS = "meta/tasks.parquet", "task_index", "wmbench/success"
_UNNAMED_INDEX = "__index_level_0__"  # the texts' column, where pandas wrote the file from an index without a name


@dataclass(frozen=True)
class Demonstration:
    index: int
    label: Label
    data: Path  # the file that has its motion
    captions: tuple[str, ...]  # those of its frames, which training reads, and of the list of episodes
    failed: bool  # by its label


def read_demonstrations(dataset: Path) -> list[Demonstration]:
    """List the episodes of a dataset that `wmbench demos` wrote. Raise `WmbenchError` if it is not whole."""
    texts, listed, found = _read_texts(dataset / TASKS), dict[int, tuple[Any, Any]](), []
    for path in sorted(dataset.glob("meta/episodes/chunk-*/file-*.parquet")):
        listed |= {index: (tasks, success) for index, tasks, success in _read(path, EPISODE, "tasks", SUCCESS)}
    for path in sorted(dataset.glob("data/chunk-*/file-*.parquet")):
        labels, numbers = read_labels(path), dict[int, list[int]]()
        for index, number in dict.fromkeys(_read(path, EPISODE, TASK_INDEX)):
            if index not in labels or number not in texts:
                lacking = f"the {TASK_INDEX} {number}" if index in labels else f"the labels of episode {index}"
                raise WmbenchError(f"{dataset / 'meta'} lacks {lacking}, which {path} needs. Export it again.")
            numbers.setdefault(index, []).append(number)
        for index, own in numbers.items():
            tasks, success = listed[index]
            captions = [*(texts[number] for number in own), *([tasks] if isinstance(tasks, str) else tasks or ())]
            distinct = tuple(dict.fromkeys(str(caption or "") for caption in captions))
            found.append(Demonstration(index, labels[index], path, distinct, success is False))
    if not found:
        raise WmbenchError(f"{dataset} has no episodes in its `data`.")
    return found


def _read_texts(path: Path) -> dict[int, str]:
    with open_parquet(path) as table:
        column = _UNNAMED_INDEX if _UNNAMED_INDEX in table.names else "task"
    return dict(_read(path, TASK_INDEX, column))


def _read(path: Path, *names: str) -> list[Any]:
    with open_parquet(path) as table:
        if lacking := [name for name in names if name not in table.names]:
            raise WmbenchError(f"{path} has no column `{lacking[0]}`. Export the dataset again.")
        return list(zip(*table.lists(*names), strict=True))
