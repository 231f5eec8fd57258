"""Progress from 0 to 5, measured in the same way in an imagined video and in the twin.

0: The fingers never come near the task's object.
1: They come within 5 cm of it.
2 to 4: The task's first step is reached, up to all of them, in their order.
5: The goal holds.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import Task, Verdict
from wmbench.core.rollout import Rollout
from wmbench.explain.apparent.conditions import TRUE, truth_held
from wmbench.explain.apparent.depicted_rollout import DepictedRollout
from wmbench.explain.diagnosis.events import Events
from wmbench.explain.diagnosis.object_roles import Roles
from wmbench.scoring.results.world_runs import DONE

APPROACHED = 0.05  # m from the object's bounding box


def progress_in_twin(rollout: Rollout, actions: Actions, task: Task, verdict: Verdict) -> int:
    reached = sum(time is not None for time in verdict.steps.values())
    return DONE if verdict.success else _grade(Events(rollout, actions), task, reached)


def progress_in_video(video: DepictedRollout, actions: Actions, task: Task) -> int:
    """Grade what a video shows. As in the twin, an episode is done at the first time that its goal has held."""
    if time_of_success(video, task) is not None:
        return DONE
    reached = start = 0
    for condition in task.steps.values():
        if not (shown := truth_held(condition, video)[start:] == TRUE).any():
            break
        reached, start = reached + 1, start + int(np.argmax(shown))
    return _grade(Events(replace(video.rollout, joints=video.hands.joints), actions), task, reached)


def time_of_success(video: DepictedRollout, task: Task) -> float | None:
    done = np.flatnonzero(truth_held(task.goal, video) == TRUE)
    return float(video.rollout.video_time[done[0]]) if done.size else None


def _grade(events: Events, task: Task, reached: int) -> int:
    if reached:
        return DONE - 1 if reached == len(task.steps) else 2 if reached == 1 else 3
    objects = Roles.of(task, events.rollout.scene).handled
    return int(any(np.linalg.norm(events.offsets(name), axis=-1).min() < APPROACHED for name in objects))
