"""What an imagined video shows: whether the task looks done, and how far it gets."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from wmbench.closed_loop.world.progress import progress_in_video, time_of_success
from wmbench.core.actions import Actions
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Scene
from wmbench.core.scene.surfaces import Surfaces
from wmbench.explain.apparent.apparent_success import ApparentSuccess, apparent_success
from wmbench.explain.apparent.depicted_rollout import DepictedRollout
from wmbench.explain.apparent.track_objects import track_objects
from wmbench.explain.evidence import Evidence
from wmbench.inputs.plugins import Extractor
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.clip import Clip, read_clip
from wmbench.utils.errors import CannotFollowError, NothingToFollowError

_TRUSTED = "The arm was not read in the imagined video, and is taken to be where it was told to be"


@dataclass(frozen=True, eq=False)
class Shown:
    apparent: ApparentSuccess
    progress: int  # from 0 to 5
    seen: Actions | None  # the arm's motion, if it could be read
    evidence: Evidence
    warnings: tuple[str, ...]


def judge_video(video: Path, first_frame: Array, episode: Episode, extractor: Extractor | None, told: Actions) -> Shown:
    """Judge a video by itself. The arm is read from it, since a model may not do as it was `told`."""
    scene, task, clip = episode.scene, episode.task, read_clip(video, episode.camera, first_frame)
    seen, warnings = _read_arm(clip, scene, extractor)
    actions = seen or told
    tracks = track_objects(clip, scene, actions)
    depicted = DepictedRollout.of(tracks, actions, clip.camera, scene, task.settle)
    if (done := time_of_success(depicted, task)) is not None:
        apparent = ApparentSuccess(True, f"By {done:.1f} s this appears to hold: {task.goal}.")
    else:
        apparent = apparent_success(tracks, actions, clip.camera, scene, task)
    evidence = Evidence(clip.camera, clip.time, clip.shot.cut if clip.shot else None, actions.trace, tracks)
    progress = progress_in_video(depicted, actions, task)
    return Shown(apparent, progress, seen, evidence, (*clip.warnings, *warnings))


def _read_arm(clip: Clip, scene: Scene, extractor: Extractor | None) -> tuple[Actions | None, tuple[str, ...]]:
    if extractor is None:
        return None, (f"{_TRUSTED}: there are no weights for this robot.",)
    try:
        actions = extractor.extract(clip, scene.robots, Surfaces.of(scene))
    except (CannotFollowError, NothingToFollowError) as error:
        return None, (f"{_TRUSTED}. {error}",)
    return actions, actions.warnings
