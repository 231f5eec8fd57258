"""Failures of those who end their own episode, or have it ended by a budget."""

from __future__ import annotations

from dataclasses import replace

from wmbench.core.judge.condition import members
from wmbench.core.judge.contact import touching
from wmbench.core.judge.verdict import Failure, Task
from wmbench.core.rollout import Rollout
from wmbench.explain.diagnosis.formatting import the
from wmbench.explain.diagnosis.object_roles import Roles
from wmbench.utils.table import counted

# These are mistakes of their own, which going on for longer would not have mended.
_BLUNDERS = ("wrong_object", "wrong_place", "knocked_over", "goal_not_held", "flailing")


def explain_claim(failure: Failure, rollout: Rollout, steps_left: int) -> Failure:
    """Explain the `failure` of an agent that declared the task done, when it could have gone on for `steps_left`."""
    end = round(float(rollout.video_time[-1]), 3)
    claim = f"The task was declared done at {end:.1f} s, with {counted(steps_left, 'step')} left."
    if failure.mode in _BLUNDERS:
        return replace(failure, message=f"{failure.message} {claim}")
    return Failure("declared_done_early", failure.step, end, f"{claim} {failure.message}")


def explain_spent_budget(failure: Failure, rollout: Rollout, task: Task, budget: str) -> Failure:
    """Explain the `failure` of an episode that used up its `budget`, which is in words such as "200 steps"."""
    scene, end = rollout.scene, round(float(rollout.video_time[-1]), 3)
    objects, spent = Roles.of(task, scene).handled, f"The budget of {budget} was spent at {end:.1f} s"
    if failure.mode in _BLUNDERS or not objects or touching(rollout, set(objects), members(scene, "gripper")).any():
        return replace(failure, message=f"{failure.message} {spent}.")
    names = " or ".join(the(scene, name) for name in objects)
    message = f"{spent}, before the fingers had touched {names}. {failure.message}"
    return Failure("budget_before_contact", failure.step, end, message)
