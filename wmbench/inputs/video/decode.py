"""Opening a video of any kind, and reading still images."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from wmbench.core.geometry import Array
from wmbench.inputs.video.error_messages import one_frame, reading
from wmbench.inputs.video.readers.animation import open_animation
from wmbench.inputs.video.readers.array import open_array
from wmbench.inputs.video.readers.base import Video
from wmbench.inputs.video.readers.container import open_container
from wmbench.inputs.video.readers.file_type import RAW_STREAMS, identify
from wmbench.inputs.video.readers.frame_folder import FRAME_SUFFIXES, open_folder
from wmbench.inputs.video.readers.image import is_heif, read_still
from wmbench.inputs.video.shared_backdrop import composed
from wmbench.utils.errors import RejectedError, WmbenchError
from wmbench.utils.limits import check_duration
from wmbench.utils.profiling import stage, staged
from wmbench.utils.resource_errors import check_memory, has_memory

__all__ = ["FRAME_SUFFIXES", "SUFFIXES", "Video", "needs_fps", "open_video", "read_frames", "read_image", "read_times"]

SUFFIXES = (
    ".mp4",
    ".m4v",
    ".mov",
    ".mkv",
    ".webm",
    ".avi",
    ".gif",
    ".webp",
    ".apng",
    ".npy",
    ".h264",
    ".h265",
    ".hevc",
)
_WITHOUT_CLOCK = ("folder", "npy", *RAW_STREAMS)
KEPT_BYTES = 900 * 2**20  # 27 s of 720p at 24 fps, or 12 s of 1080p; with its models a worker then stays under 2 GB
WORKING_BYTES = 600 * 2**20  # what the kept frames must leave for the work on them


@stage("decode")
def open_video(path: Path, fps: float | None = None, *, keep: bool = False) -> Video:
    """Check a video from end to end. `fps` is the rate of a source that has no clock; the others ignore it.

    With `keep`, a video that fits into memory is not decoded again each time that its frames are asked for.
    """
    if fps is not None and not 0 < fps < math.inf:
        raise WmbenchError(f"--fps is {fps:g}. Give a number of frames a second above 0.")
    keep = keep and has_memory(KEPT_BYTES + WORKING_BYTES)
    with reading(path):
        match kind := identify(path):
            case "folder":
                video = open_folder(path, fps)
            case "npy":
                video = open_array(path, fps)
            case "gif" | "webp" | "apng":
                video = open_animation(path, kind)
            case _:
                video = open_container(path, kind, fps, KEPT_BYTES if keep else 0)
    if len(video.time) == 1:
        raise one_frame(path)
    check_duration(path, video.time[-1])
    video = replace(video, frames=partial(_promised_frames, path, video))
    if keep and not video.frame_at and 3 * math.prod(video.size) * len(video.time) <= KEPT_BYTES:
        pictures = list(video.frames())
        video = replace(video, frame_at=lambda index: pictures[index].copy())
    if video.frame_at is None:
        return video
    frame_at = stage("decode")(video.frame_at)
    return replace(video, frames=lambda: map(frame_at, range(len(video.time))), frame_at=frame_at)


def _promised_frames(path: Path, video: Video) -> Iterator[Array]:
    """Frames are read again on every call, and by then a model that is still running may have rewritten the file."""
    changed = RejectedError(f"{path} changed while it was being read. Score it again once it is written.")
    count = 0
    with reading(path):
        for count, frame in enumerate(staged("decode", video.frames()), 1):
            if count > len(video.time) or frame.shape[1::-1] != video.size:
                raise changed
            yield frame
    if count < len(video.time):
        check_memory()
        raise changed


def needs_fps(path: Path) -> bool:
    """Whether `path` is a source without a clock, by its first bytes. What is no video at all needs none."""
    try:
        return identify(path) in _WITHOUT_CLOCK
    except RejectedError:
        return False


def read_frames(path: Path) -> Iterator[Array]:
    """Each frame as RGB (H, W, 3). To go through them more than once, keep the result of `open_video`."""
    return open_video(path).frames()


def read_times(path: Path) -> Array:
    """Each frame's time (T,) in seconds from the first, as the file stamps them."""
    return open_video(path).time


def read_image(path: Path) -> Array:
    """A still image as RGB (H, W, 3)."""
    try:
        content = np.fromfile(path, np.uint8)
    except OSError as error:
        raise WmbenchError(f"Cannot read {path}: {error.strerror}.") from error
    if is_heif(content[:12].tobytes()):
        return read_still(path)
    image = composed(path, content)
    if image is None and content.size:
        image = cv2.imdecode(content, cv2.IMREAD_COLOR)
    if image is None:
        check_memory()
        raise WmbenchError(f"{path} is not an image.")
    return cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
