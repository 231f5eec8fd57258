"""How long a video of a task should be."""

from __future__ import annotations

import math

from wmbench.inputs.suite import skills
from wmbench.inputs.suite.schema import TaskFile

# Seconds, at the pace of the scripted experts.
_START_AND_END = 1.4
_SKILLS: dict[type[skills.Skill], float] = {
    skills.Grasp: 1.4,
    skills.Lift: 1.0,
    skills.HoldOver: 2.4,
    skills.Put: 3.4,
    skills.PutBack: 1.2,
    skills.Press: 2.0,
    skills.Push: 2.3,
    skills.Drag: 4.0,
    skills.Pour: 8.5,
    skills.Fold: 4.8,
    skills.Cut: 4.5,
    skills.HandOver: 7.5,
}
_STEP = 1.5  # in a task that has no expert


def needed_duration(task: TaskFile) -> float:
    """Return the task's stated duration, or else estimate in whole seconds how long it takes without haste."""
    if task.duration:
        return task.duration
    arms = max(len(task.arms), 1)
    stages = [
        max((_SKILLS[type(one)] for one in skills.by_arm(stage, arms) if one), default=0) for stage in task.expert
    ]
    return math.ceil(_START_AND_END + (sum(stages) or _STEP * len(task.steps)))
