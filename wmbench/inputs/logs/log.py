"""A joint log, and the commands that it stands for."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.geometry import Array
from wmbench.core.robot.franka import LETTING_GO, SQUEEZING_BELOW

RATE = 20.0  # Hz, of a log that has no times


@dataclass(frozen=True, eq=False)
class JointLog:
    """Measured states of one arm."""

    joints: Array  # (T, 7) rad
    opening: Array  # (T,) m
    rate: float = RATE  # Hz; the mean, if there are stamps
    stamps: Array | None = None  # (T,) s from the first row, if the rows are not evenly spaced

    @property
    def time(self) -> Array:
        return np.arange(len(self.joints)) / self.rate if self.stamps is None else self.stamps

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
