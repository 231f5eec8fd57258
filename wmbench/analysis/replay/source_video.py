"""The video that a replay shows beside the simulation, and the camera of both."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from wmbench.analysis.replay.episode import Selected
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.inputs.video.decode import SUFFIXES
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


def find_footage(selected: Selected, videos: Path | None) -> Footage:
    """Find the video that was scored. It is known by its content, so below `videos` it may have any name."""
    run, setup, evidence = selected.run, selected.setup, selected.files.evidence
    camera = evidence.camera if evidence else setup.camera
    if videos and not videos.exists():
        raise WmbenchError(f"There is no folder {videos}.")
    if run is None and evidence is None and setup.source_sha256 is None:
        return Footage(camera, note="These actions are scripted, and have no video.")
    if run and run.is_of_policy and not run.has_videos:
        return Footage(camera, note="These are a policy's actions, which have no video.")
    if not run.has_videos if run else evidence is None:
        return Footage(camera, note="This is a joint log, which has no video.")
    path = None
    if run and selected.row:
        path = find_video(run, selected.row, setup.source_sha256, [videos] if videos else [])
    if path is None and videos and setup.source_sha256:
        candidates = [videos, *(list_files(videos, SUFFIXES) if videos.is_dir() else ())]
        path = next((file for file in candidates if Digests().of(file) == setup.source_sha256), None)
    if path is None:
        way_out = "is not in --videos" if videos else "was not found; --videos says where it is"
        return Footage(camera, note=f"The video that was scored {way_out}.")
    try:
        return Footage(camera, read_shot(path, setup.fps, evidence.panel if evidence else None), path)
    except RejectedError as error:
        return Footage(camera, note=f"The video is left out: {explain_shortage(error) or error}")


def fit_camera(camera: Camera, panel: tuple[int, int]) -> Camera:
    """Resize a camera to fit a panel's width and height, with the even sides that H.264 needs."""
    scale = min(panel[0] / camera.width, panel[1] / camera.height)
    return camera.resized(*(2 * max(1, round(side * scale / 2)) for side in (camera.width, camera.height)))


def pick_pictures(shot: Shot, times: Array, camera: Camera) -> Iterator[Array]:
    """Yield the video's frame that is nearest to each of the rising `times`, at the camera's size."""
    indices, repeats = np.unique(np.searchsorted((shot.time[1:] + shot.time[:-1]) / 2, times), return_counts=True)
    for frame, count in zip(shot.pick(indices), repeats, strict=True):
        method = cv2.INTER_AREA if frame.shape[1] > camera.width else cv2.INTER_CUBIC
        yield from [cv2.resize(frame, (camera.width, camera.height), interpolation=method)] * count
