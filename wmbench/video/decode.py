"""Decoding video files one frame at a time, and reading still images."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np

from wmbench.errors import RejectedError, WmbenchError
from wmbench.geometry import Array
from wmbench.limits import check_duration

SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".webp", ".npy")
FRAME_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff")
# A playlist can have any suffix, and would make FFmpeg open the files or URLs that it lists.
_CONTAINERS = "mov,matroska,avi,gif"
CUT_SHORT = 0.25  # s; more than the last frame of a slow video lasts


@dataclass(frozen=True, eq=False)
class Video:
    time: Array  # (T,) s from the first frame
    size: tuple[int, int]  # width and height of the frames
    frames: Callable[[], Iterator[Array]] = field(repr=False)  # each call streams the T upright RGB frames afresh
    warnings: tuple[str, ...] = ()


def open_video(path: Path, fps: float | None = None) -> Video:
    """Check a video from end to end. `fps` is the rate of a source that has no clock; the others ignore it."""
    time, (height, width) = read_times(path), next(read_frames(path)).shape[:2]
    return Video(time, (width, height), partial(read_frames, path))


def needs_fps(path: Path) -> bool:
    """Whether `path` is a source without a clock."""
    return path.is_dir() or path.suffix.lower() == ".npy"


def _decode(path: Path) -> Iterator[av.VideoFrame]:
    try:
        with path.open("rb") as file, av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as container:
            if not container.streams.video:
                raise RejectedError(f"{path} holds no video stream.")
            end = 0.0
            for frame in container.decode(video=0):
                end = (frame.time or 0.0) + float((frame.duration or 0) * (frame.time_base or 0))
                yield frame
            # Matroska that is cut short decodes without complaint. Only with one stream is its length the video's.
            stated = (container.duration or 0) / av.time_base
            if "matroska" in container.format.name and len(container.streams) == 1 and end < stated - CUT_SHORT:
                raise RejectedError(f"{path} ends after {end:.1f} s of its {stated:.1f} s. Copy or export it again.")
    except av.FFmpegError as error:
        raise RejectedError(f"{path} is not a video, or is damaged ({error.strerror}). Export it again.") from error
    except OSError as error:
        raise RejectedError(f"Cannot read {path}: {error.strerror}.") from error


def read_frames(path: Path) -> Iterator[Array]:
    """Each frame as RGB (H, W, 3)."""
    return (frame.to_ndarray(format="rgb24") for frame in _decode(path))


def read_times(path: Path) -> Array:
    """Each frame's time (T,) in seconds from the first, as the file stamps them."""
    frames = [(frame.time, frame.width, frame.height) for frame in _decode(path)]
    if not frames:
        raise RejectedError(f"{path} holds no frames.")
    if len({frame[1:] for frame in frames}) > 1:
        raise RejectedError(f"{path} changes size part of the way through. Export it again at one size.")
    times = np.array([frame[0] for frame in frames], dtype=float)
    if not np.isfinite(times).all() or np.any(np.diff(times) <= 0):
        raise RejectedError(f"{path} has missing or repeated timestamps. Export it again as MP4.")
    check_duration(path, times[-1] - times[0])
    return times - times[0]


def read_image(path: Path) -> Array:
    """A still image as RGB (H, W, 3)."""
    try:
        content = np.fromfile(path, np.uint8)
    except OSError as error:
        raise WmbenchError(f"Cannot read {path}: {error.strerror}.") from error
    image = cv2.imdecode(content, cv2.IMREAD_COLOR) if content.size else None
    if image is None:
        raise WmbenchError(f"{path} is not an image.")
    return cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
