"""The video that a replay shows beside the simulation, and the camera of both."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wmbench.analysis.replay.episode import Source, Subject
from wmbench.core.camera import Camera
from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.video.clip import read_clip
from wmbench.inputs.video.decode import SUFFIXES, read_image
from wmbench.inputs.video.first_shot import Shot
from wmbench.scoring.results.source_video import find_video, read_shot
from wmbench.utils.digests import Digests
from wmbench.utils.errors import RejectedError, WmbenchError
from wmbench.utils.files import list_files
from wmbench.utils.resource_errors import explain_shortage


@dataclass(frozen=True, eq=False)
class Footage:
    camera: Camera
    shot: Shot | None = None
    path: Path | None = None
    note: str | None = None  # why there is no video


def find_footage(source: Source | None, subject: Subject, videos: Path | None) -> Footage:
    """A video is known by its content, so below `videos` it may have any name."""
    setup, evidence = subject.setup, subject.files.evidence
    camera = evidence.camera if evidence else setup.camera
    if videos and not videos.exists():
        raise WmbenchError(f"There is no folder {videos}.")
    if source is None and evidence is None and setup.source_sha256 is None:
        return Footage(camera, note="These actions are scripted, and have no video.")
    if source.run.info["settings"].get("command") == "execute" if source else evidence is None:
        return Footage(camera, note="This is a joint log, which has no video.")
    path = None
    if source and subject.row:
        path = find_video(source.run, subject.row, setup.source_sha256, [videos] if videos else [])
    if path is None and videos and setup.source_sha256:
        candidates = [videos, *(list_files(videos, SUFFIXES) if videos.is_dir() else ())]
        path = next((file for file in candidates if Digests().of(file) == setup.source_sha256), None)
    if path is None:
        way_out = "is not in --videos" if videos else "was not found; --videos says where it is"
        return Footage(camera, note=f"The video that was scored {way_out}.")
    try:
        if source and subject.rebuilt:
            return _registered(source, subject, path)
        return Footage(camera, read_shot(path, setup.fps, evidence.panel if evidence else None), path)
    except RejectedError as error:
        return Footage(camera, note=f"The video is left out: {explain_shortage(error) or error}")


def _registered(source: Source, subject: Subject, path: Path) -> Footage:
    """Earlier releases stored no camera. Without the assets, the video is taken to show the scene's whole view."""
    first_frame = None
    with suppress(WmbenchError):
        episode = source.suite.episode(subject.task, subject.episode)
        first_frame = read_image(find_assets(source.suite).first_frame(episode))
    clip = read_clip(path, subject.setup.camera, first_frame, subject.setup.fps)
    return Footage(clip.camera, clip.shot, path)
