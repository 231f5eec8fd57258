"""The two ways in which a table of any format becomes a log: by the order of its columns, or by their names."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.robot.franka import JOINTS
from wmbench.inputs.logs.checks import check_start_pose, first_row, is_pose
from wmbench.inputs.logs.header import Header, read_header
from wmbench.inputs.logs.rows import LAYOUT, WIDTH, Rows, Source, check_count, wrong_width
from wmbench.utils.errors import RejectedError

RISING_ROWS = 3  # a column must rise through this many rows to be taken for a clock

# The numbers (T,) of a column, by its index. A cell that is no number is refused if the flag is set, and else is NaN.
Column = Callable[[int, bool], Array]


def read_by_order(source: Source, rows: Sequence[Sequence[float | None]] | Array) -> Rows:
    """Read rows of 9 numbers, or of 10 whose first holds the time or counts the rows."""
    check_count(source.path, len(rows))
    widths = np.array([len(row) for row in rows])
    usual = WIDTH + 1 if np.sum(widths == WIDTH + 1) > np.sum(widths == WIDTH) else WIDTH
    if (row := first_row(widths != usual)) is not None:
        raise wrong_width(source, row, int(widths[row]), len(rows))
    with np.errstate(invalid="ignore", over="ignore"):  # such values are reported with their row
        table = np.array(rows, float, order="C")
    lead, rest = table[:, 0], table[:, 1:]
    shifted = is_pose(rest[0, :JOINTS]) and not is_pose(table[0, :JOINTS])
    if table.shape[1] == WIDTH:
        if shifted and _rises(lead):
            raise source.fault(0, f"has a time or a row number, and only 8 numbers after it. {LAYOUT}")
        return Rows(source, table)
    if is_pose(table[0, :JOINTS]) or not (shifted or _rises(lead)):
        raise wrong_width(source, 0, table.shape[1], len(table))
    return Rows(source, rest, None if _counts(lead) else lead)


def read_by_name(source: Source, names: Sequence[str], column: Column) -> Rows:
    """Read the rows of a table that has a header."""
    header = read_header(source.path, names)
    for index in header.episode:
        check_one_episode(source, column(index, False))
    states = np.column_stack([column(index, True) for index in header.states])
    if not header.names_joints:
        check_start_pose(source, states, f"the columns from {names[header.states[0]]!r} on")
    if header.time is None:
        _check_untimed(source, names, header, column)
    return Rows(source, states, None if header.time is None else column(header.time, True), names[header.states[-1]])


def check_one_episode(source: Source, episodes: Array) -> None:
    if (count := len(np.unique(episodes))) > 1:
        way_out = "Save each in a file of its own, named like episode_000003."
        raise RejectedError(f"{source.path} holds {count} episodes, and a log is one. {way_out}")


def check_in_order(source: Source, name: str, counter: Array) -> None:
    if (row := first_row(~(counter[1:] > counter[:-1]))) is not None:
        raise source.fault(row + 1, f"is out of order: its '{name}' does not rise. Keep one episode, in order.")


def _check_untimed(source: Source, names: Sequence[str], header: Header, column: Column) -> None:
    """Check the order of rows that have no times, and that no clock hides under a strange name."""
    for index in header.counters:
        check_in_order(source, names[index] or "index", column(index, True))
    for index in header.others:
        if re.search(r"\d", names[index]):  # one of a series, such as a joint's speed
            continue
        values = column(index, False)
        if _rises(values) and not _counts(values):
            way_out = "Name it `time`, in seconds, or remove it."
            raise RejectedError(f"{source.path} has a column {names[index]!r} that rises like a clock. {way_out}")


def _rises(values: Array) -> bool:
    return len(values) >= RISING_ROWS and bool(np.all(values[1:] > values[:-1]))


def _counts(values: Array) -> bool:
    return bool(np.all(values[1:] == values[:-1] + 1))
