"""What a LeRobot dataset says of its logs: the names of their numbers, and which episodes a file holds."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from wmbench.inputs.logs.parquet_table import open_parquet
from wmbench.utils.bounded_read import read_bounded_text
from wmbench.utils.csv_reader import LARGEST_TABLE
from wmbench.utils.errors import RejectedError

STATE, ACTION, TIME, EPISODE, FRAME = "observation.state", "action", "timestamp", "episode_index", "frame_index"
INFO = "meta/info.json"
_JOINED = re.compile(r"file-[0-9]+\.parquet")  # version 3
_LABELS = ("wmbench/task", "wmbench/episode", "wmbench/seed")


class Label(NamedTuple):
    """The scene of an episode that `wmbench demos` wrote."""

    task: str
    number: int
    seed: int


def find_dataset(path: Path) -> Path | None:
    """Return the folder of the dataset whose `data` holds this parquet file, if it has a description."""
    above = Path(os.path.normpath(path.absolute())).parents if path.suffix.lower() == ".parquet" else ()
    data = next((folder for folder in above[:2] if folder.name == "data"), None)
    return data.parent if data and os.path.lexists(data.parent / INFO) else None


def description_files(path: Path) -> list[Path]:
    """List the files besides a log that decide how it is read."""
    dataset = find_dataset(path)
    return [dataset / INFO, *episode_tables(dataset)] if dataset else []


def feature_names(path: Path, feature: str) -> list[str]:
    """Return the names of the numbers in a log's column. Actions without any have those of the state."""
    if (dataset := find_dataset(path)) is None:
        return []
    try:
        features = json.loads(read_bounded_text(dataset / INFO, LARGEST_TABLE, "JSON", RejectedError))["features"]
        return _flatten(features.get(feature, {}).get("names") or features.get(STATE, {}).get("names"))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = "is not JSON that describes `features`, so the order of the joints is unknown"
        raise RejectedError(f"{dataset / INFO} {cause}. Restore it.") from error


def _flatten(names: Any) -> list[str]:
    """Read a list of names, lists of them by group, such as under `motors`, or the position of each name."""
    if isinstance(names, dict) and all(isinstance(position, int) for position in names.values()):
        return sorted(names, key=names.__getitem__)
    if isinstance(names, dict | list):
        return [name for group in (names.values() if isinstance(names, dict) else names) for name in _flatten(group)]
    return [] if names is None else [str(names)]


def joins_episodes(path: Path) -> bool:
    """Tell whether a file is named like one of version 3, which holds many episodes."""
    return bool(_JOINED.fullmatch(path.name))


def read_labels(path: Path) -> dict[int, Label]:
    """Return the label of each episode in a log's dataset, by its index. Only `wmbench demos` writes them."""
    dataset, labels = find_dataset(path), dict[int, Label]()
    for source in episode_tables(dataset) if dataset else ():
        with open_parquet(source) as table:
            if {EPISODE, *_LABELS} <= {*table.names}:
                rows = zip(*table.lists(EPISODE, *_LABELS), strict=True)
                labels |= {index: Label(*label) for index, *label in rows}
    return labels


def list_episodes(path: Path) -> list[tuple[str | None, int]]:
    """List the task, if it is known, and the number of each episode in a file."""
    labels = read_labels(path)
    with open_parquet(path) as table:
        if EPISODE not in table.names:
            raise RejectedError(f"{path} has no column `{EPISODE}`, so its episodes cannot be told apart.")
        return [labels[index][:2] if index in labels else (None, index) for index in table.distinct(EPISODE)]


def episode_tables(dataset: Path) -> list[Path]:
    return sorted(dataset.glob("meta/episodes/chunk-*/file-*.parquet"))
