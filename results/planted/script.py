"""A tool's path as named moves, and its execution by the true arm."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from planted.layout import DOWN, Layout
from wmbench.core.actions import Actions
from wmbench.core.geometry import Array, invert, rotation_about_z, transform
from wmbench.core.robot.franka import MAX_OPENING, Robot
from wmbench.core.robot.ik import solve_ik
from wmbench.core.robot.kinematics import arm
from wmbench.core.rollout import Rollout
from wmbench.sim.mujoco.engine import MujocoEngine

RATE = 20  # Hz
OPEN, SHUT = MAX_OPENING, 0.0


@dataclass(frozen=True, eq=False)
class Move:
    name: str
    at: Array  # (3,) m, where it ends
    opening: float
    seconds: float


@dataclass(frozen=True)
class Script:
    moves: tuple[Move, ...]

    @classmethod
    def starting(cls, at: Array) -> Self:
        return cls((Move("start", at, OPEN, 0.0),)).then("wait", seconds=0.2)

    @property
    def at(self) -> Array:
        return self.moves[-1].at

    @property
    def seconds(self) -> float:
        return sum(move.seconds for move in self.moves)

    def then(
        self,
        name: str,
        at: Array | None = None,
        by: ArrayLike = 0.0,
        opening: float | None = None,
        seconds: float = 0.9,
    ) -> Self:
        opening = self.moves[-1].opening if opening is None else opening
        return type(self)((*self.moves, Move(name, np.add(self.at if at is None else at, by), opening, seconds)))

    def through(self, name: str) -> Self:
        """Up to the end of the first move of this name."""
        return type(self)(self.moves[: [move.name for move in self.moves].index(name) + 1])

    def time_of(self, name: str, share: float = 1.0) -> float:
        """When that `share` of a move's time has passed."""
        part = self.through(name)
        return part.seconds - (1 - share) * part.moves[-1].seconds

    def shifted(self, by: ArrayLike, narrowest: float = SHUT) -> Self:
        """With all but the start elsewhere, and fingers that close no further than `narrowest`."""
        later = (replace(move, at=move.at + by, opening=max(move.opening, narrowest)) for move in self.moves[2:])
        return type(self)((*self.moves[:2], *later))

    def sample(self, times: Array) -> Array:
        """Positions and openings (T, 4)."""
        rows = np.array([[*move.at, move.opening] for move in self.moves])
        progress = np.interp(times, np.cumsum([move.seconds for move in self.moves]), np.arange(len(rows)))
        index = np.minimum(progress.astype(int), len(rows) - 2)
        return rows[index] + (1 - np.cos(np.pi * (progress - index)))[:, None] / 2 * np.diff(rows, axis=0)[index]


def perform(layout: Layout, scripts: Sequence[Script], until: float | None = None) -> Rollout:
    """One script for each arm. The rollout's `video_time` is the scripts' clock."""
    scene = layout.episode.scene
    times = np.arange(0, (until or max(script.seconds for script in scripts)) + 0.5 / RATE, 1 / RATE)
    paths = np.stack([script.sample(times) for script in scripts], axis=1)
    joints = np.stack([_joints(robot, paths[:, n, :3], layout.yaw) for n, robot in enumerate(scene.robots)], axis=1)
    robots = tuple(replace(robot, joints=start) for robot, start in zip(scene.robots, joints[0], strict=True))
    actions = Actions(times, joints, paths[..., 3])
    return MujocoEngine().execute(replace(scene, robots=robots), actions, layout.episode.task.settle)


def tool_path(rollout: Rollout, index: int = 0) -> Array:
    """Where (T, 3) an arm's tool really was."""
    return (rollout.scene.robots[index].world_from_base @ arm().tool_pose(rollout.joints[:, index]))[:, :3, 3]


def _joints(robot: Robot, positions: Array, yaw: float) -> Array:
    facing = np.pi * (robot.world_from_base[0, 0] < 0)
    joints = [robot.joints]
    for pose in invert(robot.world_from_base) @ transform(positions, rotation_about_z(yaw + facing) @ DOWN):
        joints.append(solve_ik(pose, joints[-1]))
    return np.array(joints[1:])
