"""GIF and animated WebP. FFmpeg does not decode the second, and loses a GIF's frames that have no delay."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PIL import ImageSequence

from wmbench.geometry import Array
from wmbench.video import structure
from wmbench.video.faults import damaged
from wmbench.video.sources.clock import times_from_delays
from wmbench.video.sources.picture import as_rgb, opened_picture
from wmbench.video.sources.video import Video


def open_animation(path: Path, kind: str) -> Video:
    time, warnings = times_from_delays(path, (structure.gif_delays if kind == "gif" else structure.webp_delays)(path))
    sizes = [(frame.shape[1], frame.shape[0]) for frame in _frames(path)]
    if len(sizes) != len(time):
        raise damaged(path, f"{len(sizes)} of its {len(time)} frames decode")
    return Video(time, sizes[0], partial(_frames, path), warnings)


def _frames(path: Path) -> Iterator[Array]:
    with opened_picture(path) as animation:
        for image in ImageSequence.Iterator(animation):
            yield as_rgb(image)
