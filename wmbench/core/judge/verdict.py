"""Where a verdict is decided: a rollout is judged against a task."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from wmbench.core.judge.condition import Condition
from wmbench.core.rollout import Rollout

SETTLE_TIME = 1.0  # s between the last action and the start of the goal's hold time


@dataclass(frozen=True)
class Task:
    """The goal alone decides success. The steps measure how far a failure got."""

    name: str
    steps: Mapping[str, Condition]
    goal: Condition
    reference: Condition | None = None  # RoboWM-Bench's rule, which passes if it is true at any time of the motion
    example: bool = False  # it can be scored, but stays out of its suite's score
    other: Condition | None = None  # the goal of another prompt that its scene comes with; it decides nothing

    @property
    def settle(self) -> float:
        """The seconds to simulate after the last action."""
        return SETTLE_TIME + self.goal.total_hold


@dataclass(frozen=True)
class Failure:
    mode: str
    step: str | None  # the first that was missed
    time: float | None  # s on the video's clock
    message: str


@dataclass(frozen=True)
class Verdict:
    success: bool
    progress: float  # the share of steps reached in order
    steps: dict[str, float | None]  # when each was reached, on the video's clock
    reference_success: bool | None
    failure: Failure | None


def judge(rollout: Rollout, task: Task) -> Verdict:
    """Decide whether a task's goal holds at the end of a rollout, and which steps were reached on the way.

    Args:
        rollout: What an engine made of some actions. It must go on for `task.settle` seconds after the last.
        task: The goal and the steps, such as an episode's `task`.
    """
    steps = _step_times(rollout, task)
    success = bool(task.goal.held(rollout)[-1])
    moving = rollout.time <= rollout.actions_end
    return Verdict(
        success=success,
        progress=sum(time is not None for time in steps.values()) / len(steps),
        steps=steps,
        reference_success=bool(task.reference.held(rollout)[moving].any()) if task.reference else None,
        failure=None if success else _failure(rollout, task, steps),
    )


def unmet_at_end(rollout: Rollout, task: Task) -> list[Condition]:
    """Return the parts of the goal that are false at some time of its last hold."""
    window = rollout.time >= rollout.time[-1] - task.goal.hold - (rollout.time[1] - rollout.time[0])
    return task.goal.unmet(rollout, window)


def step_samples(rollout: Rollout, task: Task) -> list[int]:
    """Return the sample at which each step was reached, in order and up to the first that was missed."""
    samples, start = [], 0
    for condition in task.steps.values():
        held = condition.held(rollout)[start:]
        if not held.any():
            break
        start += int(np.argmax(held))
        samples.append(start)
    return samples


def _step_times(rollout: Rollout, task: Task) -> dict[str, float | None]:
    times = [round(float(rollout.video_time[sample]), 3) for sample in step_samples(rollout, task)]
    return dict(zip_longest(task.steps, times))


def _failure(rollout: Rollout, task: Task, steps: Mapping[str, float | None]) -> Failure:
    last_reached = None
    for name, time in steps.items():
        if time is None:
            return Failure("step_missed", name, last_reached, f"Never reached '{name}': {task.steps[name]}.")
        last_reached = time
    unmet = " and ".join(map(str, unmet_at_end(rollout, task)))
    end = round(float(rollout.video_time[-1]), 3)
    return Failure("goal_not_held", None, end, f"Every step was reached, but this did not hold at the end: {unmet}.")
