"""GIF, and animated WebP and PNG. FFmpeg does not decode the second, and loses a GIF's frames that have no delay."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from PIL import Image, ImageSequence

from wmbench.core.geometry import Array
from wmbench.inputs.video import structure
from wmbench.inputs.video.error_messages import damaged
from wmbench.inputs.video.readers.base import Video
from wmbench.inputs.video.readers.image import as_rgb, opened_picture
from wmbench.inputs.video.readers.timestamps import times_from_delays


def open_animation(path: Path, kind: str) -> Video:
    time, warnings = times_from_delays(
        path, {"gif": structure.gif_delays, "webp": structure.webp_delays, "apng": _png_delays}[kind](path)
    )
    sizes = [(frame.shape[1], frame.shape[0]) for frame in _frames(path)]
    if len(sizes) != len(time):
        raise damaged(path, f"{len(sizes)} of its {len(time)} frames decode")
    return Video(time, sizes[0], partial(_frames, path), warnings)


def _png_delays(path: Path) -> Iterator[float]:
    with opened_picture(path) as animation:
        animation.verify()  # its checksums and its end, which decoding skips
    yield from (image.info["duration"] / 1000 for image in _images(path))


def _frames(path: Path) -> Iterator[Array]:
    return map(as_rgb, _images(path))


def _images(path: Path) -> Iterator[Image.Image]:
    with opened_picture(path) as animation:
        # A PNG may start with a picture for programs that cannot play it.
        first = int(bool(animation.info.get("default_image")))
        for image in islice(ImageSequence.Iterator(animation), first, None):
            image.load()
            yield image
