"""Joint logs, stepped through the Gymnasium environment."""

from __future__ import annotations

import time
from dataclasses import dataclass

import gymnasium as gym
import numpy as np

from wmbench.inputs.logs import JointLog
from wmbench.inputs.suite.suite import Episode, Suite


@dataclass(frozen=True)
class Stepped:
    success: bool  # whether any step said so
    steps: int
    simulated: float  # s
    cpu: float  # s of the steps


def step_log(suite: Suite, episode: Episode, log: JointLog) -> Stepped:
    """Take a step for each of a log's commands, or until the environment says that the task is done."""
    actions = log.actions()
    rows = np.c_[actions.joints[:, 0], actions.gripper]
    env = gym.make("wmbench:wmbench/Task-v0", suite=suite, task=episode.task.name, cameras=(), max_steps=len(rows))
    env.reset(options={"episode": episode.number})
    start, steps, ended = time.process_time(), 0, False
    while not ended:
        *_, terminated, truncated, info = env.step(rows[steps])
        steps, ended = steps + 1, terminated or truncated
    return Stepped(info["is_success"], steps, info["time"], time.process_time() - start)
