"""The rows of a manifest in CSV or JSON Lines, as text under the names of the columns that are read."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wmbench.errors import WmbenchError
from wmbench.tables import read_rows, read_table_text

TABLE_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (*TABLE_SUFFIXES, ".jsonl", ".ndjson", ".json")
_SPELLINGS = {
    "path": ("video", "path", "file", "log", "videopath", "videofile", "filepath", "filename", "logpath"),
    "task": ("task", "taskname"),
    "episode": ("episode", "episodeindex", "episodeid", "episodenumber"),
    **{name: (name,) for name in ("sample", "seed", "model", "fps", "suite", "formatversion")},
}
_COLUMNS = {spelling: column for column, spellings in _SPELLINGS.items() for spelling in spellings}
_VALUE = re.compile(r"[^\s,]")
_EXPECTED = "A manifest has the columns video, task and episode. To score one file, give --task and --episode."

Record = dict[str, str]  # empty where the cell is


def read_records(path: Path) -> Iterator[tuple[int, Record]]:
    """Each row's line number and content."""
    return _table(path) if path.suffix.lower() in TABLE_SUFFIXES else _json_lines(path)


def lists_files(path: Path) -> bool:
    """Whether the file begins as a manifest does. Joint logs have the same suffixes."""
    try:
        return next(read_records(path), None) is not None
    except WmbenchError:
        return False


def _table(path: Path) -> Iterator[tuple[int, Record]]:
    rows = iter(read_rows(path))
    header = next((row for row in rows if {"path", "episode"} <= set(map(_column, row[1]))), None)
    if header is None:
        raise WmbenchError(f"{path} has no header that names a video and an episode. {_EXPECTED}")
    names = header[1]
    columns = _columns(names, f"{path}, line {header[0]}")
    for line, cells in rows:
        if any(cells[len(names) :]):
            raise WmbenchError(f"{path}, line {line}: it has more cells than the header. Quote those with commas.")
        remark = cells[0].startswith("#") and not any(cells[1:])
        if cells != names and not remark:  # files that were joined repeat their header
            yield line, {column: cells[at] if at < len(cells) else "" for column, at in columns.items()}


def _json_values(path: Path) -> Iterator[tuple[int, Any]]:
    """What stands on each line, or in the one list that `json.dump` writes, with the line on which it starts."""
    text = read_table_text(path, "JSON Lines").rstrip()
    # Pairs keep a key that is given twice, and text keeps a number as it was written.
    decoder = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str)
    if re.match(r"\s*\[\s*\{", text):
        if not text.endswith("]"):
            raise WmbenchError(f"{path}: its list is not complete JSON. Write it again.")
        text = text.replace("[", " ", 1)[:-1]
    line, start, end = 1, 0, 0
    while following := _VALUE.search(text, end):
        line, start = line + text.count("\n", start, following.start()), following.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = "it is not complete JSON. A manifest has one object on each line."
            raise WmbenchError(f"{path}, line {line}: {cause}") from error
        yield line, value


def _json_lines(path: Path) -> Iterator[tuple[int, Record]]:
    for line, pairs in _json_values(path):
        where = f"{path}, line {line}"
        columns = _columns([key for key, _ in pairs], where) if isinstance(pairs, tuple) else {}
        if not {"path", "episode"} <= columns.keys():
            raise WmbenchError(f"{where}: it is not an object that names a video and an episode. {_EXPECTED}")
        for key, value in (pairs[at] for at in columns.values()):
            if not isinstance(value, str | None):
                raise WmbenchError(f"{where}: `{key}` is neither text nor a number.")
        yield line, {column: (pairs[at][1] or "").strip() for column, at in columns.items()}


def _column(name: str) -> str | None:
    return _COLUMNS.get(re.sub(r"[\W_]+", "", name.lower()))


def _columns(names: Sequence[str], where: str) -> dict[str, int]:
    """Where each column that is read stands."""
    columns: dict[str, int] = {}
    for at, name in enumerate(names):
        column = _column(name)
        if column and columns.setdefault(column, at) != at:
            raise WmbenchError(f"{where}: both `{names[columns[column]]}` and `{name}` give the {column}. Keep one.")
    return columns
