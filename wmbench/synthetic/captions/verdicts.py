"""Whether a caption fits a motion. It is the check of instruction following, on every instruction of the scene."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from wmbench.core.judge.verdict import Task
from wmbench.core.rollout import Rollout
from wmbench.scoring.reward.reward import compute_reward
from wmbench.synthetic.captions.meanings import Meaning

Verdict = Literal["right", "attempted", "unclear", "wrong"]  # in the order in which one outweighs another
NEARER = 0.02  # of the reward, by which a failed motion must be nearer to one instruction than to another


def judge_caption(
    rollout: Rollout, meaning: Meaning, own: tuple[str, Task], others: Sequence[tuple[str, Task]], failed: bool
) -> tuple[Verdict, str]:
    """Decide whether a caption fits what the arms did, and say why in a sentence.

    Args:
        rollout: The demonstration's motion in its scene.
        meaning: What the caption asks for there.
        own: The instruction that its scene was drawn for, in words and as a task.
        others: The same for the scene's other objects.
        failed: Whether the dataset labels it a failure, whose caption says only what was tried.
    """
    if not meaning.known:
        return "unclear", "It is worded as none of the suite's prompts."
    if not meaning.tasks:
        return "wrong", "It speaks of something that the scene lacks."
    if any(_does(rollout, task) for task in meaning.tasks):
        return "right", "The motion does it."
    is_own = any(task.goal == own[1].goal for task in meaning.tasks)
    done = next((words for words, task in (own, *others) if _does(rollout, task)), None)
    if done and not (is_own and failed):
        return "wrong", f"The motion does this instead: {done}"
    if is_own:
        return "attempted", "The motion fails at it."
    if compute_reward(rollout, own[1]) > NEARER + max(_approach(rollout, task) for task in meaning.tasks):
        return "wrong", f"The motion fails, but comes nearer to this: {own[0]}"
    return "unclear", "The motion fails before it shows what it is after."


def _does(rollout: Rollout, task: Task) -> bool:
    """Tell whether the motion achieves a goal, which it does not if that was met from the start."""
    return bool(task.goal.held(rollout)[-1] and not task.goal.now(rollout)[0])


def _approach(rollout: Rollout, task: Task) -> float:
    return 0.0 if task.goal.now(rollout)[0] else compute_reward(rollout, task)
