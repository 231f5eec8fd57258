"""Datasets that `wmbench demos` wrote. They hold the very commands of each arm, and say which scenes they are of."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.robot.franka import JOINTS
from wmbench.inputs.logs.checks import checked_time, first
from wmbench.inputs.logs.lerobot import ACTION, TIME, labels_of
from wmbench.inputs.logs.parquet_file import episode_of
from wmbench.inputs.logs.parquet_table import opened_parquet
from wmbench.inputs.logs.rows import check_count
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import check_duration

ARMS = "arms"
_PER_ARM = JOINTS + 1  # the last is the opening


def read_demo(path: Path, task: str, number: int, rate: float | None) -> Actions | None:
    """Return the commands of a task's episode, or None if the file is not of such a dataset."""
    if not (labels := labels_of(path)):
        return None
    index = next((index for index, label in labels.items() if label[:2] == (task, number)), None)
    with opened_parquet(path) as whole:
        if not {ACTION, TIME, ARMS} <= {*whole.names}:
            raise RejectedError(f"{path} lacks `{ACTION}`, `{TIME}` or `{ARMS}`. Export the dataset again.")
        table = episode_of(whole, index)
        check_count(path, table.count)
        targets = table.vectors(ACTION, max(1, table.width(ACTION) // _PER_ARM) * _PER_ARM)
        time = np.arange(table.count) / rate if rate else checked_time(table.scalars(TIME), table.source)
        arms = np.arange(targets.shape[1] // _PER_ARM) < table.scalars(ARMS)[0]
    if (row := first(~np.isfinite(targets))) is not None:
        raise table.source.fault(row, "holds NaN, or a value that is missing or infinite.")
    check_duration(path, time[-1])
    targets = targets.reshape(len(time), -1, _PER_ARM)[:, arms]
    return Actions(time, targets[..., :JOINTS], targets[..., JOINTS])
