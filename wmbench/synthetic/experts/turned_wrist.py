"""Solving an episode with a wrist that starts turned, so that objects are also pinched from front to back."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from wmbench.core.robot.kinematics import arm
from wmbench.inputs.suite import skills
from wmbench.inputs.suite.suite import Episode
from wmbench.synthetic.experts.execution import Performance, solve

TURNED_SHARE = 0.5  # of the episodes in which an object is only picked up and carried
_CARRYING = (skills.Grasp, skills.Lift, skills.HoldOver, skills.Put, skills.PutBack)


def turned(episode: Episode, rng: Generator) -> tuple[Episode, Performance]:
    """Return the episode as it was performed, and its solution. Only a hand can be filmed so, as it shows no arm.

    An expert takes the grip that is nearest to its start. Where that fails after the turn, it starts as it was.
    """
    (robot, *others), angle = episode.scene.robots, rng.uniform(-np.pi / 2, np.pi / 2)
    if rng.random() < TURNED_SHARE and not others and all(isinstance(skill, _CARRYING) for skill in episode.expert):
        joints = np.clip(robot.joints + angle * np.eye(len(robot.joints))[-1], arm().lower, arm().upper)
        other = replace(episode, scene=replace(episode.scene, robots=(replace(robot, joints=joints),)))
        if (solved := solve(other)).verdict.success:
            return other, solved
    return episode, solve(episode)
