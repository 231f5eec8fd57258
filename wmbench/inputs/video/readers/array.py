"""A .npy array of frames as a video. It is mapped into memory, and never unpickled."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from wmbench.core.geometry import Array
from wmbench.inputs.video.error_messages import one_frame, short_of
from wmbench.inputs.video.readers.base import Video
from wmbench.inputs.video.readers.timestamps import times_at_rate
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import check_pixels

CHANNELS = (1, 3, 4)  # grey, RGB, RGBA
SMALLEST_SIDE = 16  # px; a shorter axis is no side of a frame, which tells most layouts apart
_LAYOUTS = {"THWC": (0, 1, 2, 3), "TCHW": (0, 2, 3, 1), "CTHW": (1, 2, 3, 0)}  # the axes of T, H, W and C
# Black and white, then where the lowest and the highest value may lie. A decoder's unclamped output overshoots a
# little. The gaps between the rows are left open on purpose: -0.2 to 1 could be either of the first two.
_RANGES = (
    ((0, 1), (-0.05, 1), (0, 1.25)),
    ((-1, 1), (-1.5, -0.5), (-1, 1.5)),
    ((0, 255), (-16, 255), (32, 271)),
)
_SAVE = "Save the frames as uint8 of shape (frames, height, width, 3)."


def open_array(path: Path, fps: float | None) -> Video:
    frames = _mapped(path)
    count, height, width, _ = frames.shape
    check_pixels(path, width, height)
    if count == 1:
        raise one_frame(path)
    time = times_at_rate(path, count, fps)
    return Video(time, (width, height), partial(_frames, path, *_black_and_white(path, frames)))


def _frames(path: Path, black: int, white: int) -> Iterator[Array]:
    for frame in _mapped(path):
        if frame.dtype != np.uint8:
            frame = np.rint((frame.astype(np.float32) - black) * (255 / (white - black))).clip(0, 255)
        yield np.array(np.broadcast_to(frame, (*frame.shape[:2], 3)), np.uint8, order="C")


def _mapped(path: Path) -> Array:
    """A view (T, H, W, 1 or 3) of the file."""
    with path.open("rb") as file:
        try:
            read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
            shape, fortran, dtype = read_header(file)
        except (ValueError, SyntaxError, TypeError, TokenError) as error:
            raise RejectedError(f"{path} is truncated or damaged in its header. Copy or save it again.") from error
        start = file.tell()
    if dtype.hasobject:
        raise RejectedError(f"{path} holds pickled objects, which are never loaded. {_SAVE}")
    if dtype.kind not in "uif":
        raise RejectedError(f"{path} holds values of type {dtype}, not pixels. {_SAVE}")
    full_shape, axes = _layout(path, shape)
    size, needed = path.stat().st_size, start + math.prod(shape) * dtype.itemsize
    if size < needed:
        raise short_of(path, size, needed)
    if size > needed:
        raise RejectedError(f"{path} goes on after its first array. Save all frames in one call of numpy.save.")
    values = np.memmap(path, dtype, "r", start, full_shape, "F" if fortran else "C")
    return np.asarray(values).transpose(axes)[..., :3]


def _layout(path: Path, stored: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The shape with four axes, and which of them are T, H, W and C."""
    shape = stored
    if len(shape) == 5:
        if shape[0] > 1:
            raise RejectedError(f"{path} has shape {stored}: a batch of {shape[0]} videos. Save each in its own file.")
        shape = shape[1:] if shape[0] == 1 else shape
    elif len(shape) == 3:  # one colour picture, or grey frames
        shape = (1, *shape) if shape[2] in CHANNELS else (*shape, 1)
    fitting = [
        name
        for name, (t, h, w, c) in _LAYOUTS.items()
        if len(shape) == 4 and shape[t] > 0 and shape[c] in CHANNELS and min(shape[h], shape[w]) >= SMALLEST_SIDE
    ]
    if not fitting:
        raise RejectedError(f"{path} has shape {stored}, which is not that of a video. {_SAVE}")
    if len(fitting) > 1 or (len(stored) == 3 and stored[0] == 3 and stored[2] not in CHANNELS):
        raise RejectedError(f"{path} has shape {stored}, which does not tell frames from colours. {_SAVE}")
    return shape, _LAYOUTS[fitting[0]]


def _black_and_white(path: Path, frames: Array) -> tuple[int, int]:
    """By all frames together, so that a dark one is not read on another scale than the rest."""
    if frames.dtype == np.uint8:
        return 0, 255
    low, high = float(frames.min()), float(frames.max())
    if not math.isfinite(low + high):
        raise RejectedError(f"{path} holds NaN or infinite values. Check the model's output.")
    for scale, lows, highs in _RANGES if frames.dtype.kind == "f" else _RANGES[-1:]:
        if lows[0] <= low <= lows[1] and highs[0] <= high <= highs[1]:
            return scale
    raise RejectedError(f"{path} has values from {low:g} to {high:g}, not clearly 0..1, -1..1 or 0..255. {_SAVE}")
