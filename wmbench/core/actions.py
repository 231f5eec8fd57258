"""Timed joint and gripper targets: what every extractor produces, and every engine executes.

`actions.npz` has `format_version` 1, and the arrays `time` (T) in seconds on the video's clock, `joints` (T, arms, 7)
in radians, and `gripper` (T, arms) in metres of opening. Negative times bring the arm to a hand's first pose.
"""

from __future__ import annotations

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.robot.franka import JOINTS, Robot
from wmbench.core.trace import Trace
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_bytes
from wmbench.utils.formats import check_format

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Actions:
    """Targets for one or more arms. The extractor's `notes` and `warnings` go into the run's row."""

    time: Array  # (T,) s on the video's clock, increasing
    joints: Array  # (T, arms, 7) rad
    gripper: Array  # (T, arms) m between the fingers; 0 squeezes whatever is there
    notes: dict[str, float] = field(default_factory=dict)  # its own measurements
    warnings: tuple[str, ...] = ()  # sentences for the reader, such as when the hand was lost
    trace: Trace | None = field(default=None, repr=False)  # what it saw, for diagnosis and the report

    def __post_init__(self) -> None:
        time, joints, gripper = self.time, self.joints, self.gripper
        if time.ndim != 1 or gripper.ndim != 2 or joints.shape != (*gripper.shape, JOINTS) or len(time) != len(joints):
            shapes = f"{time.shape}, {joints.shape} and {gripper.shape}"
            raise ValueError(f"time, joints and gripper must be (T,), (T, arms, 7) and (T, arms), not {shapes}")
        if not all(np.isfinite(values).all() for values in (time, joints, gripper)):
            raise ValueError("actions must be finite")
        if len(time) == 0 or np.any(np.diff(time) <= 0):
            raise ValueError("actions need at least one time, and times must increase")

    @classmethod
    def still(cls, robots: Sequence[Robot], duration: float = 0.0) -> Actions:
        """Make actions in which the arms stay as they stand for `duration` seconds."""
        time = np.unique([0.0, duration])
        joints, gripper = [robot.joints for robot in robots], [robot.opening for robot in robots]
        return cls(time, np.array([joints] * len(time)), np.array([gripper] * len(time)))

    def to_bytes(self) -> bytes:
        """Return the content of its file, which holds only the arrays."""
        file = io.BytesIO()
        np.savez(file, format_version=FORMAT_VERSION, time=self.time, joints=self.joints, gripper=self.gripper)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Actions:
        with np.load(io.BytesIO(content)) as file:
            return cls(file["time"], file["joints"], file["gripper"])

    def save(self, path: Path) -> None:
        write_bytes(path, self.to_bytes())

    @classmethod
    def load(cls, path: Path | str) -> Actions:
        try:
            with np.load(path) as file:
                check_format(path, file["format_version"], FORMAT_VERSION)
                return cls(file["time"], file["joints"], file["gripper"])
        except (OSError, KeyError, ValueError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile) as error:
            raise WmbenchError(f"{path} is not a readable actions file: {error}") from error
