"""What an action-conditioned model is told to do."""

from __future__ import annotations

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.geometry import Array, quat_from_rotation
from wmbench.core.retiming import Schedule, schedule
from wmbench.core.robot.robot import Robot
from wmbench.utils.errors import WmbenchError
from wmbench.utils.formats import check_format

FORMAT_VERSION = 1
HOLD = 0.8  # s for which the last command stands, so that what falls or slides comes to rest
_ARRAYS = ("time", "joints", "gripper", "position", "quat")


@dataclass(frozen=True, eq=False)
class Commands:
    """Targets of one arm at T even times. The first is its pose in the first frame."""

    time: Array  # (T,) s
    joints: Array  # (T, dof) rad
    gripper: Array  # (T,) m between the fingers; 0 squeezes
    position: Array  # (T, 3) m of the point between the fingertips, in the arm's base frame
    quat: Array  # (T, 4) wxyz of the tool, whose z points out of the hand and whose fingers slide along y
    prompt: str = ""  # the task in words, whether or not these commands do it

    @classmethod
    def of(cls, actions: Actions, robot: Robot, fps: int) -> Commands:
        """Sample actions, slowed to what the arm can do."""
        return cls._sampled(schedule(actions, [robot]), robot, fps, HOLD)

    @classmethod
    def recorded(cls, actions: Actions, robot: Robot, fps: int) -> Commands:
        """Sample a real arm's actions on their own clock, since it did not wait for its fingers as a schedule does."""
        plan, time = schedule(actions, [robot]), actions.time - actions.time[0]
        kept = np.delete(np.arange(len(plan.time)), 1)  # the start pose stands for the first action
        return cls._sampled(Schedule(time, time, plan.joints[kept], plan.gripper[kept]), robot, fps, 0)

    @classmethod
    def _sampled(cls, plan: Schedule, robot: Robot, fps: int, hold: float) -> Commands:
        time = np.arange(np.ceil((plan.time[-1] + hold) * fps) + 1) / fps
        return cls.following(time, plan.targets(time)[:, 0], robot)

    @classmethod
    def following(cls, time: Array, targets: Array, robot: Robot, prompt: str = "") -> Commands:
        """Make the commands that have these `targets` (T, dof + 1): the joints, and then the opening."""
        tools = robot.model.tool_pose(targets[:, :-1])
        quats = quat_from_rotation(tools[:, :3, :3])
        quats[1:] *= np.cumprod(np.where(np.sum(quats[1:] * quats[:-1], axis=1) < 0, -1, 1))[:, None]
        return cls(time, targets[:, :-1], targets[:, -1], tools[:, :3, 3], quats, prompt)

    def actions(self) -> Actions:
        return Actions(self.time, self.joints[:, None], self.gripper[:, None])

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, format_version=FORMAT_VERSION, **{name: getattr(self, name) for name in _ARRAYS})
        return file.getvalue()

    @classmethod
    def load(cls, path: Path, prompt: str = "") -> Commands:
        try:
            with np.load(path) as file:
                check_format(path, file["format_version"], FORMAT_VERSION)
                return cls(**{name: file[name] for name in _ARRAYS}, prompt=prompt)
        except (OSError, KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise WmbenchError(f"{path} cannot be read. Run `wmbench probe make` again, which mends it.") from error
