"""A video together with the camera that its pixels belong to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from wmbench.camera import Camera
from wmbench.errors import RejectedError
from wmbench.geometry import Array
from wmbench.video.decode import read_frames, read_times
from wmbench.video.register import register

T = TypeVar("T")


class Companion(Protocol):
    def __call__(self, suffix: str, parse: Callable[[bytes], T], /) -> T:
        """What `parse` makes of the file that has the video's name with another suffix.

        If it is absent, or `parse` raises a `ValueError`, the video is rejected. The error's text follows the
        file's name in the message.
        """


@dataclass(frozen=True, eq=False)
class Clip:
    """All that an extractor learns of a video. It has no file name, since that would tell the task."""

    time: Array  # (T,) s
    camera: Camera  # the scene's, carried through the video's crop and stretch
    frames: Callable[[], Iterator[Array]] = field(repr=False)  # each call decodes the T RGB frames afresh
    companion: Companion | None = field(default=None, repr=False)  # None if the frames come from no file


def read_clip(path: Path, camera: Camera, first_frame: Array | None) -> Clip:
    """Open a video that starts on `first_frame`, the RGB picture that `camera` took, at any resolution.

    Without that picture, the video is taken to show the camera's whole view.
    """
    time = read_times(path)
    frame = next(read_frames(path))
    if first_frame is None:
        camera = camera.resized(frame.shape[1], frame.shape[0])
    else:
        camera = _registered(camera, first_frame, frame, path)
    return Clip(time, camera, partial(read_frames, path), partial(_read_companion, path))


def _registered(camera: Camera, first_frame: Array, frame: Array, path: Path) -> Camera:
    found = register(first_frame, frame)
    if found is None:
        raise RejectedError(
            f"{path} does not start on its episode's first frame. Generate it from the frame in `wmbench inputs`.",
            mode="wrong_scene",
        )
    camera = camera.resized(first_frame.shape[1], first_frame.shape[0])
    return camera.mapped(found.scale, found.shift, (frame.shape[1], frame.shape[0]))


def _read_companion(video: Path, suffix: str, parse: Callable[[bytes], T]) -> T:
    path = video.with_suffix(suffix)
    if not path.is_file():
        raise RejectedError(f"There is no {path}. Write one beside each video.")
    try:
        return parse(path.read_bytes())
    except OSError as error:
        raise RejectedError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise RejectedError(f"{path} {error}") from error
