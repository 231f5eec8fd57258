"""The motions of the baselines."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import numpy as np

from wmbench.core.actions import Actions
from wmbench.inputs.plugins import Engine
from wmbench.inputs.suite.suite import Episode
from wmbench.synthetic.audit.random_motions import JOINT_SCATTER, SWING_TIME, WAYPOINTS
from wmbench.synthetic.experts.execution import NoExpertError, solve
from wmbench.synthetic.work_items import episode_rng

STILL_FOR = 1.0  # s
MOST_SOURCES = 10  # episodes whose experts are tried for a blind motion


def stand_still(episode: Episode) -> Actions:
    return Actions.still(episode.scene.robots, STILL_FOR)


def move_at_random(episode: Episode) -> Actions:
    """Draw joint angles about the start, and open and shut the fingers by chance. An episode always gets the same."""
    rng, model = episode_rng(0, episode), episode.scene.robot_model
    start = np.array([robot.joints for robot in episode.scene.robots])
    joints = np.clip(rng.normal(start, JOINT_SCATTER, (WAYPOINTS, *start.shape)), model.lower, model.upper)
    openings = rng.choice([0, model.gripper.max_opening], joints.shape[:2])
    return Actions(np.arange(WAYPOINTS) * SWING_TIME, joints, openings, robot=model.name)


class BlindMotions:
    """The expert motions that a task's episodes borrow. All get the first that succeeds, and its own gets the next."""

    def __init__(self, episodes: Sequence[Episode], engine: Engine) -> None:
        self._episodes, self._engine, self._solved = episodes, engine, cache(self._solve)

    def borrow(self, episode: Episode) -> Actions:
        """Return the motion of an expert that succeeds in another layout of the episode's task."""
        sources = _list_sources(self._episodes, episode)
        if motion := next(filter(None, map(self._solved, sources[:MOST_SOURCES])), None):
            return motion
        cause = f"The expert of {episode.task.name} solves none of the other episodes, so there is no motion to replay"
        raise NoExpertError(f"{cause}. `wmbench audit` says why.")

    def _solve(self, episode: Episode) -> Actions | None:
        with suppress(NoExpertError):
            if (solved := solve(episode, self._engine)).verdict.success:
                return solved.actions
        return None


def can_borrow(episodes: Sequence[Episode], episode: Episode) -> bool:
    """Tell whether an episode's task has another layout among `episodes`."""
    return bool(_list_sources(episodes, episode))


def _list_sources(episodes: Sequence[Episode], episode: Episode) -> list[Episode]:
    return [one for one in episodes if one.task.name == episode.task.name and one.layout != episode.layout]
