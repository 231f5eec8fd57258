"""Whether a task looks done in the video."""

from __future__ import annotations

from dataclasses import dataclass

from wmbench.core.actions import Actions
from wmbench.core.camera import Camera
from wmbench.core.judge.condition import Condition
from wmbench.core.judge.rules import All
from wmbench.core.judge.verdict import Task
from wmbench.core.scene.scene import Scene
from wmbench.explain.apparent.conditions import FALSE, TRUE, truth_held
from wmbench.explain.apparent.depicted_rollout import DepictedRollout
from wmbench.explain.apparent.tracks import Tracks


@dataclass(frozen=True)
class ApparentSuccess:
    success: bool | None  # None if the video does not tell
    reason: str  # one sentence


def apparent_success(tracks: Tracks, actions: Actions, camera: Camera, scene: Scene, task: Task) -> ApparentSuccess:
    """Judge whether the task looks done, from the video's tracks and its `camera`. Nothing simulated is used."""
    video = DepictedRollout.of(tracks, actions, camera, scene, task.settle)
    truth = truth_held(task.goal, video)[-1]
    if truth == TRUE:
        return ApparentSuccess(True, f"In the video this appears to hold: {task.goal}.")
    deciding = " and ".join(str(one) for one in _parts(task.goal) if truth_held(one, video)[-1] == truth) or task.goal
    if truth == FALSE:
        return ApparentSuccess(False, f"In the video this does not hold: {deciding}.")
    lost = [name for name in (*scene.bodies, *scene.cloths) if not video.known(name).all()]
    cause = f", since {' and '.join(lost)} could not be followed throughout" if lost else ""
    return ApparentSuccess(None, f"The video does not tell whether this holds{cause}: {deciding}.")


def _parts(condition: Condition) -> list[Condition]:
    return [part for rule in condition.all for part in _parts(rule)] if isinstance(condition, All) else [condition]
