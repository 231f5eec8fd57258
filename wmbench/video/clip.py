"""A video together with the camera that its pixels belong to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wmbench.camera import Camera
from wmbench.errors import RejectedError
from wmbench.geometry import Array
from wmbench.video.decode import read_frames, read_times
from wmbench.video.register import register


@dataclass(frozen=True, eq=False)
class Clip:
    """All that an extractor learns of a video. It has no file name, since that would tell the task."""

    time: Array  # (T,) s
    camera: Camera  # the scene's, carried through the video's crop and stretch
    frames: Callable[[], Iterator[Array]]  # each call decodes the T RGB frames afresh


def read_clip(path: Path, camera: Camera, first_frame: Array) -> Clip:
    """Open a video that starts on `first_frame`, the RGB picture that `camera` took, at any resolution."""
    time = read_times(path)
    frame = next(read_frames(path))
    found = register(first_frame, frame)
    if found is None:
        raise RejectedError(
            f"{path} does not start on its episode's first frame. Generate it from the frame in `wmbench inputs`.",
            mode="wrong_scene",
        )
    camera = camera.resized(first_frame.shape[1], first_frame.shape[0])
    camera = camera.mapped(found.scale, found.shift, (frame.shape[1], frame.shape[0]))
    return Clip(time, camera, partial(read_frames, path))
