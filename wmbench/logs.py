"""Joint logs: JSON Lines at 20 Hz, a row holding 7 joint angles and 2 finger positions."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wmbench.actions import Actions
from wmbench.errors import RejectedError
from wmbench.files import read_text
from wmbench.geometry import Array
from wmbench.limits import check_duration
from wmbench.robot.franka import JOINTS, LETTING_GO, MAX_OPENING, SQUEEZING_BELOW

RATE = 20.0  # Hz
SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".npy", ".parquet")
LARGEST_ANGLE = 2 * math.pi  # rad; no joint turns this far, so a larger value is in another unit
FINGER_SLACK = 0.005  # m that a finger's reading may lie outside its travel


@dataclass(frozen=True, eq=False)
class JointLog:
    """Measured states of one arm."""

    joints: Array  # (T, 7) rad
    opening: Array  # (T,) m
    rate: float = RATE

    @property
    def time(self) -> Array:
        return np.arange(len(self.joints)) / self.rate

    def actions(self) -> Actions:
        """The commands that would have produced these states."""
        gripper, squeezing, turning_point = self.opening.copy(), self.opening[0] < SQUEEZING_BELOW, self.opening[0]
        for row, opening in enumerate(self.opening):
            turning_point = min(turning_point, opening) if squeezing else max(turning_point, opening)
            if squeezing and (opening >= SQUEEZING_BELOW or opening > turning_point + LETTING_GO):
                squeezing, turning_point = False, opening
            elif not squeezing and opening < min(SQUEEZING_BELOW, turning_point - LETTING_GO):
                squeezing, turning_point = True, opening
            if squeezing:
                gripper[row] = 0.0
        return Actions(self.time, self.joints[:, None], gripper[:, None])


def read_log(path: Path, rate: float | None = None) -> JointLog:
    rate = rate or RATE
    lines = enumerate(read_text(path, RejectedError).splitlines(), 1)
    rows = np.array([_parse_row(line, f"{path}, line {number},") for number, line in lines if line.strip()])
    if len(rows) == 0:
        raise RejectedError(f"{path} is empty. A log has one row of 9 numbers on each line.")
    check_duration(path, len(rows) / rate)
    return JointLog(rows[:, :JOINTS], np.clip(rows[:, JOINTS:].sum(axis=1), 0, MAX_OPENING), rate)


def _parse_row(line: str, where: str) -> list[float]:
    expected = "Each line is one JSON list of 7 joint angles and 2 finger positions."
    try:
        row = json.loads(line, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise RejectedError(f"{where} is not complete JSON. {expected}") from error
    if not isinstance(row, list) or not all(isinstance(value, float) for value in row):
        raise RejectedError(f"{where} is not a list of numbers. {expected}")
    if len(row) != JOINTS + 2:
        raise RejectedError(f"{where} has {len(row)} numbers. {expected}")
    if not all(math.isfinite(value) for value in row):
        raise RejectedError(f"{where} holds NaN or an infinite value.")
    angle = max(row[:JOINTS], key=abs)
    if abs(angle) > LARGEST_ANGLE:
        raise RejectedError(f"{where} has a joint angle of {angle:g}. Angles are in radians, not degrees.")
    for finger in row[JOINTS:]:
        if not -FINGER_SLACK <= finger <= MAX_OPENING / 2 + FINGER_SLACK:
            raise RejectedError(f"{where} has a finger at {finger:g}. Each finger's position is in metres, 0 to 0.04.")
    return row
