"""Reading a joint log of any format."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from wmbench.core.robot.franka import JOINTS, MAX_OPENING
from wmbench.inputs.logs.checks import check_states, checked_time
from wmbench.inputs.logs.csv_file import read_csv
from wmbench.inputs.logs.gripper import with_two_fingers
from wmbench.inputs.logs.json_file import read_json
from wmbench.inputs.logs.log import RATE, JointLog
from wmbench.inputs.logs.npy_file import read_npy
from wmbench.inputs.logs.parquet_file import read_parquet
from wmbench.inputs.logs.rows import Rows
from wmbench.utils.csv_reader import read_table_text
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import check_duration

_READERS: dict[str, Callable[[Path], Rows]] = {
    ".json": read_json,
    ".jsonl": read_json,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".npy": read_npy,
    ".parquet": read_parquet,
}
SUFFIXES = tuple(_READERS)
ROUNDING = 1e-4  # s by which even times may be off their beat; LeRobot's float32 loses 3e-5 s at the longest duration


def read_log(
    path: Path, rate: float | None = None, episode: int | None = None, start_opening: float = MAX_OPENING
) -> JointLog:
    """The log at `rate` rows a second; by default at its own times, or at 20 Hz if it has none.

    `episode` chooses among those in a file of LeRobot 3. `start_opening` (m) tells the scale of one gripper number.
    """
    reader = _READERS.get(path.suffix.lower(), _read_text)
    rows = read_parquet(path, episode) if reader is read_parquet else reader(path)
    rows = replace(rows, states=with_two_fingers(rows, start_opening))
    check_states(rows)
    joints, opening = rows.states[:, :JOINTS], np.clip(rows.states[:, JOINTS:].sum(axis=1), 0, MAX_OPENING)
    if rate is not None or rows.time is None or len(joints) == 1:
        check_duration(path, len(joints) / (rate or RATE))
        return JointLog(joints, opening, rate or RATE)
    time = checked_time(rows.time, rows.source)
    check_duration(path, time[-1])
    mean_rate = float((len(time) - 1) / time[-1])
    # The same motion must give the same actions in every format, however its times were rounded.
    for digits in range(3):
        even = JointLog(joints, opening, round(mean_rate, digits))
        if even.rate and np.abs(even.time - time).max() < ROUNDING:
            return even
    return JointLog(joints, opening, mean_rate, time)


def _read_text(path: Path) -> Rows:
    """A file whose suffix does not say what it holds, such as .txt."""
    is_json = read_table_text(path, "JSON or CSV", RejectedError).lstrip().startswith(("[", "{"))
    return read_json(path) if is_json else read_csv(path)
