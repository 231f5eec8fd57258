"""A user's CSV of outside scores: by model, or by model and task."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from wmbench.analysis.ranking.score_parsing import is_score, read_scores
from wmbench.utils.csv_reader import Row, read_rows
from wmbench.utils.errors import WmbenchError, unknown

_HEADERS = {
    "model": ("model", "models", "model name", "method", "policy", "checkpoint", "name"),
    "task": ("task", "tasks", "task name"),
    "suite": ("suite",),
}


@dataclass(frozen=True)
class Score:
    line: int
    model: str
    task: str | None
    value: float | None  # None where the cell is blank


@dataclass(frozen=True)
class Outside:
    name: str  # of the scores' column
    shares: bool  # whether the values are known to be shares of 1
    scores: list[Score]


def normalise_name(name: str) -> str:
    """Give `Wan 2.2`, `wan2.2` and `wan_2_2` one spelling, which is not that of `wan22`."""
    return " ".join(re.findall(r"\d+|[^\W\d_]+|[^\w\s.-]", unicodedata.normalize("NFKC", name).casefold()))


def read_outside(path: Path, suite: str, tasks: Collection[str], column: str | None = None) -> Outside:
    """Read the scores of `suite`. Columns that are named after `tasks` hold those tasks' scores."""
    header, rows = _table(path)
    model, task, of_suite = (_find(header, kind) for kind in _HEADERS)
    assert model is not None
    if of_suite is not None:
        named = {cells[of_suite] for _, cells in rows}
        rows = [(line, cells) for line, cells in rows if normalise_name(cells[of_suite]) == normalise_name(suite)]
        if not rows:
            raise WmbenchError(f"{path} has no row of the suite {suite}. It has: {', '.join(sorted(named))}.")
    others = [index for index in range(len(header)) if index not in (model, task, of_suite)]
    known = {normalise_name(name) for name in tasks}
    wide = task is None and column is None and any(normalise_name(_bare(header[index])) in known for index in others)
    columns = _numeric(others, header, rows) if wide else [_choose(path, others, header, rows, column)]
    cells = {(line, index): row[index] for line, row in rows for index in columns}
    in_percent = all(re.search(r"%|percent|\bpct\b", header[index], re.IGNORECASE) for index in columns)
    values, shares = read_scores(path, cells, in_percent)
    scores = []
    for line, row in rows:
        if not row[model]:
            raise WmbenchError(f"{path}, line {line}, names no model. Write it on every line, or remove the line.")
        for index in columns:
            name = _bare(header[index]) if wide else None if task is None else row[task]
            scores.append(Score(line, row[model], name, values.get((line, index))))
    return Outside("outside score" if wide else header[columns[0]], shares, scores)


def _table(path: Path) -> tuple[list[str], list[Row]]:
    """Read the header, which titles may stand above, and the rows below it, each as wide as it."""
    rows = read_rows(path)
    start = next((index for index, (_, cells) in enumerate(rows) if _is_header(cells)), None)
    if start is None:
        raise WmbenchError(f"{path} has no header with a `model` column and a score. Start it like: model,score")
    header = rows[start][1]
    body = [(line, cells) for line, cells in rows[start + 1 :] if cells != header and not _is_remark(cells)]
    for line, cells in body:
        if any(cells[len(header) :]) or any(cells[_width(header) :]):
            raise WmbenchError(f"{path}, line {line}, has more cells than its header. Put decimal commas in quotes.")
    if not body:
        raise WmbenchError(f"{path} has a header and no scores.")
    return header, [(line, [*cells, *[""] * len(header)][: len(header)]) for line, cells in body]


def _is_header(cells: Sequence[str]) -> bool:
    return _find(cells, "model") is not None and sum(map(bool, cells)) > 1


def _is_remark(cells: Sequence[str]) -> bool:
    return cells[0].startswith("#") and not any(map(is_score, cells[1:]))


def _width(header: Sequence[str]) -> int:
    return max(index for index, name in enumerate(header) if name) + 1


def _find(header: Sequence[str], kind: str) -> int | None:
    names = [normalise_name(name.lstrip("#")) for name in header]
    return next((names.index(name) for name in _HEADERS[kind] if name in names), None)


def _bare(name: str) -> str:
    return re.sub(r"\s*[(\[]?%[)\]]?$", "", name)


def _numeric(columns: Sequence[int], header: Sequence[str], rows: Sequence[Row]) -> list[int]:
    """Keep the columns that hold scores. One without a name is a spreadsheet's row numbers."""
    return [index for index in columns if header[index] and any(is_score(cells[index]) for _, cells in rows)]


def _choose(path: Path, columns: Sequence[int], header: Sequence[str], rows: Sequence[Row], name: str | None) -> int:
    named = [index for index in columns if header[index]]
    found = _numeric(named, header, rows) or named
    if name is not None:
        found = [index for index in named if header[index] == name]
        found = found or [index for index in named if normalise_name(header[index]) == normalise_name(name)]
        if not found:
            raise WmbenchError(f"{path}: {unknown('column', name, (header[index] for index in named))}")
    if len(found) != 1:
        choices = ", ".join(header[index] for index in found)
        way_out = f"has several columns of scores: {choices}. Give --column" if found else "has no column of scores"
        raise WmbenchError(f"{path} {way_out}.")
    return found[0]
