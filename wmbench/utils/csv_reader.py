"""CSV files as people and spreadsheets save them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from wmbench.utils.bounded_read import MEGABYTE, over_limit, read_bounded_text
from wmbench.utils.errors import WmbenchError

LARGEST_TABLE = 32 * MEGABYTE  # bytes; a joint log of 20 s at 1 kHz takes 4 MB
MOST_LINES = 200_000  # that log has 20,000
DELIMITERS = "\t;,"  # in order of preference, since commas also stand within numbers
SAMPLE = 100_000  # characters from which the delimiter is chosen
_EXCEL_DELIMITER = re.compile(r'"?sep=([^"\n])"?[ \t;,]*\n', re.IGNORECASE)

Row = tuple[int, list[str]]  # the line on which it starts, and its cells
Spellings = Mapping[str, Collection[str]]  # for each column that is read, its names in lower case without separators


def read_rows(path: Path, failure: type[WmbenchError] = WmbenchError) -> list[Row]:
    """Return the line number and stripped cells of each row that is not blank, titles and headers included."""
    text = read_table_text(path, "CSV", failure)
    if declared := _EXCEL_DELIMITER.match(text):
        text, delimiter = "\n" + text[declared.end() :], declared[1]
    else:
        delimiter = max(DELIMITERS, key=lambda delimiter: _fit(text.lstrip()[:SAMPLE], delimiter))
    # The added blank line comes back as an empty row, unless an open quote swallows it.
    reader = csv.reader(io.StringIO(f"{text}\n\n"), delimiter=delimiter, skipinitialspace=True)
    rows, line, start, cells = [], 1, 1, [""]
    try:
        for cells in reader:
            start, line = line, reader.line_num + 1
            if any(stripped := [cell.strip() for cell in cells]):
                rows.append((start, stripped))
    except csv.Error as error:
        raise failure(f"{path}, line {line}, has a quote that is never closed, or a cell that is too long.") from error
    if cells:
        raise failure(f"{path}, line {start}, has a quote that is never closed.")
    return rows


def read_named_rows(
    path: Path, spellings: Spellings, needed: set[str], lacking: str
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line number and its cells by column, below the first header that has the `needed` columns.

    `lacking` ends the sentence "it has no header that", for a file without one.
    """
    rows = iter(read_rows(path))
    header = next((row for row in rows if needed <= {_column(name, spellings) for name in row[1]}), None)
    if header is None:
        raise WmbenchError(f"{path} has no header that {lacking}")
    names = header[1]
    columns = find_columns(names, spellings, f"{path}, line {header[0]}")
    for line, cells in rows:
        if any(cells[len(names) :]):
            raise WmbenchError(f"{path}, line {line}: it has more cells than the header. Quote those with commas.")
        remark = cells[0].startswith("#") and not any(cells[1:])
        if cells != names and not remark:  # files that were joined repeat their header
            yield line, {column: cells[at] if at < len(cells) else "" for column, at in columns.items()}


def find_columns(names: Sequence[str], spellings: Spellings, where: str) -> dict[str, int]:
    """Return where among `names` each column that is read stands."""
    columns: dict[str, int] = {}
    for at, name in enumerate(names):
        column = _column(name, spellings)
        if column and columns.setdefault(column, at) != at:
            raise WmbenchError(f"{where}: both `{names[columns[column]]}` and `{name}` give the {column}. Keep one.")
    return columns


def _column(name: str, spellings: Spellings) -> str | None:
    plain = re.sub(r"[\W_]+", "", name.lower())
    return next((column for column, known in spellings.items() if plain in known), None)


def read_table_text(path: Path, form: str, failure: type[WmbenchError] = WmbenchError) -> str:
    """Read a text that has a row on each line, if it is within the limits."""
    text = read_bounded_text(path, LARGEST_TABLE, form, failure)
    if (lines := text.count("\n")) > MOST_LINES:
        raise over_limit(f"{path} has {lines:,} lines, and the limit is {MOST_LINES:,}. Cut or thin it.", failure)
    return text


def _fit(text: str, delimiter: str) -> tuple[int, bool]:
    """Count the rows that the delimiter splits into the same number of cells, and tell whether the last is one."""
    rows = csv.reader(text.split("\n"), delimiter=delimiter, skipinitialspace=True)
    filled = ((row, sum(bool(cell.strip()) for cell in row)) for row in rows if row and not row[0].startswith("#"))
    widths = [len(row) if count > 1 else 0 for row, count in filled if count]
    width, count = max(Counter(filter(None, widths)).items(), key=lambda entry: entry[1], default=(0, 0))
    return count, width > 0 and widths[-1] == width
