"""From a video or a log to actions."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import Failure
from wmbench.core.scene.scene import Scene
from wmbench.core.scene.surfaces import Surfaces
from wmbench.explain.apparent.track_objects import follow_objects
from wmbench.explain.apparent.tracks import Tracks
from wmbench.explain.evidence import Evidence
from wmbench.inputs.video.clip import Clip, Companion, read_episode_clip
from wmbench.inputs.video.distinct_frames import FEWEST_PICTURES, too_few_pictures
from wmbench.inputs.video.first_shot import small_grey
from wmbench.scoring.pipeline.episode_logs import read_episode_log
from wmbench.scoring.pipeline.pipeline import Job, Pipeline
from wmbench.scoring.pipeline.warn_on_error import warn_on_error
from wmbench.scoring.results.episode_folder import ACTIONS, EVIDENCE
from wmbench.utils.errors import NothingToFollowError
from wmbench.utils.profiling import stage

T = TypeVar("T")
Companions = dict[str, str | None]  # by suffix, the sha256 of each file that was asked for beside a video, or None
Files = dict[str, bytes]  # of an episode's folder, by name


@dataclass(frozen=True)
class Reading:
    """All that was read from a file besides the actions' arrays."""

    notes: dict[str, float]
    warnings: tuple[str, ...]
    nothing: Failure | None = None  # why the arms stand still, if the video showed nothing to follow


def read(pipeline: Pipeline, job: Job, companions: Companions) -> tuple[Reading, Files]:
    """With the actions, and a video's evidence. Fills in `companions`, even if the file is rejected."""
    if pipeline.extractor_name is None:
        return _packed(read_episode_log(job.path, job.episode, job.poses, job.fps))
    clip = read_episode_clip(job.path, job.episode.camera, job.start, job.starts, job.fps, job.panel)
    if clip.companion:
        clip = replace(clip, companion=_recording(clip.companion, companions))
    try:
        actions, nothing = _extract(pipeline, clip, job.episode.scene), None
    except NothingToFollowError as error:
        actions, nothing = (
            Actions.still(job.episode.scene.robots, clip.time[-1]),
            Failure(error.mode, None, None, str(error)),
        )
    notes = {**actions.notes, **(clip.shot.notes() if clip.shot else {})}
    notes |= {"panel": job.panel} if clip.panel and job.panel else {}
    warnings, tracks = [*clip.warnings, *actions.warnings], Tracks(clip.time[:1], {}, {})
    with stage("objects"), warn_on_error("Following the objects", warnings):
        tracks = follow_objects(clip, job.episode.scene, actions, job.episode.actor)
    reading, files = _packed(replace(actions, notes=notes, warnings=tuple(map(job.shareable, warnings))), nothing)
    evidence = Evidence(clip.camera, clip.time, clip.shot.cut if clip.shot else None, actions.trace, tracks, clip.panel)
    return reading, files | {EVIDENCE: evidence.to_bytes()}


def read_files(files: Files) -> Files:
    """Those that `read` gives, and that do not depend on the task."""
    return {name: files[name] for name in (ACTIONS, EVIDENCE) if name in files}


def _extract(pipeline: Pipeline, clip: Clip, scene: Scene) -> Actions:
    _check_followable(clip)
    extractor: Any = pipeline.extractor
    if pipeline.description.uses_surfaces:
        return extractor.extract(clip, scene.robots, Surfaces.of(scene))
    return extractor.extract(clip, scene.robots)


def _check_followable(clip: Clip) -> None:
    """Fail a video whose motion would be mostly the extractor's guess. Leaving frames out must not pay."""
    if len(clip.time) == 1:
        raise NothingToFollowError("The video leaves the scene after its first frame.", mode="scene_cut")
    cut = clip.shot.cut if clip.shot else None
    # Each step from one slide to the next looks like a cut, so the pictures after a cut are counted too.
    whole = map(small_grey, clip.shot.video.frames()) if clip.shot and cut is not None else clip.greys()
    needed = f"and at least {FEWEST_PICTURES} are needed"
    if count := too_few_pictures(whole):
        message = f"The video has too few frames to follow: {count} that differ, {needed}."
        raise NothingToFollowError(message, mode="too_few_frames")
    if cut is not None and (count := too_few_pictures(clip.greys())):
        raise NothingToFollowError(f"The video cuts at {cut:.1f} s, after {count} frames, {needed}.", mode="scene_cut")


def _recording(companion: Companion, companions: Companions) -> Companion:
    def ask(suffix: str, parse: Callable[[bytes], T], /) -> T:
        def hash_and_parse(content: bytes) -> T:
            companions[suffix] = hashlib.sha256(content).hexdigest()
            return parse(content)

        companions[suffix] = None
        return companion(suffix, hash_and_parse)

    return ask


def _packed(actions: Actions, nothing: Failure | None = None) -> tuple[Reading, Files]:
    notes = {str(name): float(value) for name, value in actions.notes.items()}
    return Reading(notes, tuple(map(str, actions.warnings)), nothing), {ACTIONS: actions.to_bytes()}
