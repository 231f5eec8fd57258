"""Logs in parquet: one episode of a LeRobot dataset, or a table with a column for each joint."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from wmbench.bounded import MEGABYTE, first_bytes
from wmbench.errors import RejectedError
from wmbench.geometry import Array
from wmbench.logs.checks import check_start_pose
from wmbench.logs.columns import by_name, check_in_order, check_one_episode
from wmbench.logs.rows import MOST_ROWS, WIDTH, Rows, Source, check_count, wrong_width
from wmbench.tables import LARGEST_TABLE

STATE, ACTION, TIME, EPISODE, FRAME = "observation.state", "action", "timestamp", "episode_index", "frame_index"
LARGEST_PARQUET = 2000 * MEGABYTE  # bytes; LeRobot may keep an episode's pictures in it, which are not read
MOST_VALUES = 50 * MOST_ROWS  # in a column; they may be packed into a few bytes


def read_parquet(path: Path) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    start = first_bytes(path, LARGEST_PARQUET, RejectedError)
    if not start.startswith(b"PAR1"):
        raise RejectedError(f"{path} is {'not a parquet file' if start else 'empty'}.")
    try:
        # Given an open file, pyarrow cannot take the name for a URL or a dataset's folder.
        with path.open("rb") as stream, np.errstate(invalid="ignore"):
            return _rows(Source(path), pq.ParquetFile(stream, page_checksum_verification=True))
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise RejectedError(f"{path} is cut short or damaged: {' '.join(str(error).split())[:120]}") from error


def _rows(source: Source, file: Any) -> Rows:
    names = file.schema_arrow.names
    check_count(source.path, file.metadata.num_rows)
    if len(set(names)) < len(names):
        raise RejectedError(f"{source.path} has two columns of one name.")
    if STATE not in names and ACTION not in names:
        return by_name(source, names, lambda index, strict: _scalars(source, file, names[index], strict))
    if EPISODE in names:
        check_one_episode(source, _scalars(source, file, EPISODE))
    if TIME not in names and FRAME in names:
        check_in_order(source, FRAME, _scalars(source, file, FRAME))
    return Rows(source, _motion(source, file), _scalars(source, file, TIME) if TIME in names else None)


def _motion(source: Source, file: Any) -> Array:
    """What the arm did if that was recorded, and else what it was told to do.

    RoboWM-Bench's converter fills both columns with zeros, as places for an inverse dynamics model to write to.
    """
    path, names = source.path, file.schema_arrow.names
    if STATE in names and (states := _vectors(source, file, STATE)).any():
        return states
    if ACTION not in names or not (actions := _vectors(source, file, ACTION)).any():
        raise RejectedError(f"{path} has only zeros for `{STATE}` and `{ACTION}`: no motion was written to it.")
    check_start_pose(source, actions, f"`{ACTION}`")
    return actions


def _vectors(source: Source, file: Any, name: str) -> Array:
    values, widths = _column(source, file, name)
    if values is None:
        raise RejectedError(f"{source.path} has a column `{name}` that does not hold lists of numbers.")
    if len(wrong := np.flatnonzero(widths != WIDTH)):
        row = int(wrong[0])
        raise wrong_width(source, row, int(widths[row]), len(widths), f" in `{name}`")
    return values.reshape(-1, WIDTH)


def _scalars(source: Source, file: Any, name: str, strict: bool = True) -> Array:
    values, widths = _column(source, file, name)
    if values is not None and np.all(widths == 1):
        return values
    if strict:
        raise RejectedError(f"{source.path} has a column {name!r} that does not hold one plain number a row.")
    return np.full(len(widths), np.nan)


def _column(source: Source, file: Any, name: str) -> tuple[Array | None, Array]:
    """All its numbers in order, or None if it holds something else; and how many each row has (T,)."""
    import pyarrow as pa

    kind, rows = file.schema_arrow.field(name).type, file.metadata.num_rows
    is_list = pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
    item = kind.value_type if is_list else kind
    if not (pa.types.is_floating(item) or pa.types.is_integer(item)):
        return None, np.ones(rows, int)
    _check_size(source.path, file, name)
    column = file.read([name], use_threads=False).column(name).combine_chunks()
    if len(column) != rows:
        raise RejectedError(f"{source.path} is damaged: {name!r} has {len(column)} of its {rows} rows.")
    widths = column.value_lengths().fill_null(0).to_numpy() if is_list else np.ones(rows, int)
    return (column.flatten() if is_list else column).to_numpy(zero_copy_only=False).astype(float), widths


def _check_size(path: Path, file: Any, name: str) -> None:
    # The scan keeps nothing, and raises on damage at which asking for the column's metadata would abort the process.
    file.scan_contents([name])
    metadata = file.metadata
    own = [index for index, parts in enumerate(file.reader.column_paths) if parts[0] == name]
    chunks = [metadata.row_group(group).column(index) for group in range(metadata.num_row_groups) for index in own]
    size, values = sum(chunk.total_uncompressed_size for chunk in chunks), sum(chunk.num_values for chunk in chunks)
    if size > LARGEST_TABLE or values > MOST_VALUES:
        limits = f"{MOST_VALUES:,} numbers or {LARGEST_TABLE / MEGABYTE:g} MB"
        raise RejectedError(f"{path} has a column {name!r} that unpacks to more than {limits}.", mode="over_limit")
