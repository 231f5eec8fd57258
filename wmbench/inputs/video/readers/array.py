"""A .npy array of frames as a video. It is mapped into memory, and never unpickled."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from wmbench.core.geometry import Array
from wmbench.inputs.npy import map_npy
from wmbench.inputs.video.error_messages import one_frame
from wmbench.inputs.video.readers.base import Video, times_at_rate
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
    frames = _map_frames(path)
    count, height, width, _ = frames.shape
    check_pixels(path, width, height)
    if count == 1:
        raise one_frame(path)
    time = times_at_rate(path, count, fps)
    return Video(time, (width, height), partial(_read_frames, path, *_find_range(path, frames)))


def _read_frames(path: Path, black: int, white: int) -> Iterator[Array]:
    for frame in _map_frames(path):
        if frame.dtype != np.uint8:
            frame = np.rint((frame.astype(np.float32) - black) * (255 / (white - black))).clip(0, 255)
        yield np.array(np.broadcast_to(frame, (*frame.shape[:2], 3)), np.uint8, order="C")


def _map_frames(path: Path) -> Array:
    """Map the file as a view (T, H, W, 1 or 3)."""
    values = map_npy(path, _SAVE)
    shape, axes = _find_layout(path, values.shape)
    return values.reshape(shape).transpose(axes)[..., :3]


def _find_layout(path: Path, stored: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Return the shape with four axes, and which of them are T, H, W and C."""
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


def _find_range(path: Path, frames: Array) -> tuple[int, int]:
    """Find black and white by all frames together, so that a dark one is on the same scale as the rest."""
    if frames.dtype == np.uint8:
        return 0, 255
    low, high = float(frames.min()), float(frames.max())
    if not math.isfinite(low + high):
        raise RejectedError(f"{path} holds NaN or infinite values. Check the model's output.")
    for scale, lows, highs in _RANGES if frames.dtype.kind == "f" else _RANGES[-1:]:
        if lows[0] <= low <= lows[1] and highs[0] <= high <= highs[1]:
            return scale
    raise RejectedError(f"{path} has values from {low:g} to {high:g}, not clearly 0..1, -1..1 or 0..255. {_SAVE}")
