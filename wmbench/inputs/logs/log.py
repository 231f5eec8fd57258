"""A joint log of any format, and the commands that it stands for."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.geometry import Array
from wmbench.core.robot.model import FRANKA, RobotModel
from wmbench.inputs.logs.checks import check_states, check_time
from wmbench.inputs.logs.columns import read_by_order
from wmbench.inputs.logs.csv_file import read_csv
from wmbench.inputs.logs.gripper import convert_fingers
from wmbench.inputs.logs.json_file import read_json
from wmbench.inputs.logs.parquet_file import read_parquet
from wmbench.inputs.logs.rows import Rows, Source
from wmbench.inputs.npy import map_npy
from wmbench.utils.bounded_read import first_bytes
from wmbench.utils.csv_reader import LARGEST_TABLE, read_table_text
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import check_duration

SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".npy", ".parquet")
RATE = 20.0  # Hz, of a log that has no times
ROUNDING = 1e-4  # s by which even times may be off their beat; LeRobot's float32 loses 3e-5 s at the longest duration


@dataclass(frozen=True, eq=False)
class JointLog:
    """Measured states of one arm."""

    joints: Array  # (T, dof) rad
    opening: Array  # (T,) m
    rate: float = RATE  # Hz; the mean, if there are stamps
    stamps: Array | None = None  # (T,) s from the first row, if the rows are not evenly spaced
    robot: RobotModel = FRANKA

    @property
    def time(self) -> Array:
        return np.arange(len(self.joints)) / self.rate if self.stamps is None else self.stamps

    def actions(self) -> Actions:
        """Derive the commands that would have produced these states."""
        below, letting_go = self.robot.gripper.squeezing_below, self.robot.gripper.letting_go
        gripper, squeezing, turning_point = self.opening.copy(), self.opening[0] < below, self.opening[0]
        for row, opening in enumerate(self.opening):
            turning_point = min(turning_point, opening) if squeezing else max(turning_point, opening)
            if squeezing and (opening >= below or opening > turning_point + letting_go):
                squeezing, turning_point = False, opening
            elif not squeezing and opening < min(below, turning_point - letting_go):
                squeezing, turning_point = True, opening
            if squeezing:
                gripper[row] = 0.0
        gripper = np.minimum(gripper, self.robot.gripper.wide_grips(self.opening))
        return Actions(self.time, self.joints[:, None], gripper[:, None], robot=self.robot.name)


def read_log(
    path: Path,
    rate: float | None = None,
    episode: int | None = None,
    start_opening: float | None = None,
    model: RobotModel = FRANKA,
    arm: int | None = None,
) -> JointLog:
    """Read a log at `rate` rows a second; by default at its own times, or at 20 Hz if it has none.

    `episode` chooses among those in a file of LeRobot 3. `start_opening` (m) tells the scale of one gripper number;
    by default, the gripper of the robot `model` starts open. Of two arms, `arm` 0 is the left and 1 the right.
    """
    rows = _read_rows(Source(path, model, arm=arm), episode)
    widest = model.gripper.max_opening
    rows = replace(rows, states=convert_fingers(rows, widest if start_opening is None else start_opening))
    check_states(rows)
    joints, opening = rows.states[:, : model.dof], np.clip(rows.states[:, model.dof :].sum(axis=1), 0, widest)
    if rate is not None or rows.time is None or len(joints) == 1:
        check_duration(path, len(joints) / (rate or RATE))
        return JointLog(joints, opening, rate or RATE, robot=model)
    time = check_time(rows.time, rows.source)
    check_duration(path, time[-1])
    mean_rate = float((len(time) - 1) / time[-1])
    # The same motion must give the same actions in every format, however its times were rounded.
    for digits in range(3):
        even = JointLog(joints, opening, round(mean_rate, digits), robot=model)
        if even.rate and np.abs(even.time - time).max() < ROUNDING:
            return even
    return JointLog(joints, opening, mean_rate, time, model)


def _read_rows(source: Source, episode: int | None) -> Rows:
    path, suffix = source.path, source.path.suffix.lower()
    if suffix == ".parquet":
        return read_parquet(source, episode)
    if suffix == ".npy":
        first_bytes(path, LARGEST_TABLE, RejectedError)
        way_out = f"Save one array of floats, shaped (rows, {source.width}), with numpy.save."
        table = map_npy(path, way_out)
        if table.ndim == 3 and 1 in table.shape[:2]:  # a batch of one episode, or one arm of several
            table = table.squeeze(table.shape.index(1))
        elif table.ndim == 3 and table.shape[1] == 2 and source.arm is not None:
            table = table.reshape(len(table), 2 * table.shape[2])
        if table.ndim != 2:
            raise RejectedError(f"{path} has the shape {table.shape}. {way_out}")
        return read_by_order(source, table)
    is_json = suffix in (".json", ".jsonl")
    if suffix not in SUFFIXES:  # such as .txt
        is_json = read_table_text(path, "JSON or CSV", RejectedError).lstrip().startswith(("[", "{"))
    return read_json(source) if is_json else read_csv(source)
