"""Reading only some of a clip's frames: first a few at even steps, then those between that turn out to matter."""

from __future__ import annotations

import numpy as np

from wmbench.geometry import Array


def spaced(time: Array, gap: float) -> Array:
    """The indices of few frames, the first and last among them, that are at most `gap` s apart or are neighbours."""
    chosen = [0]
    while chosen[-1] < len(time) - 1:
        furthest = int(np.searchsorted(time, time[chosen[-1]] + gap + 1e-6, side="right")) - 1
        chosen.append(max(furthest, chosen[-1] + 1))
    return np.array(chosen)


def between(read: Array, wanted: Array) -> Array:
    """The middle frame of each `wanted` (N - 1,) interval between the `read` (N,) frames, if it has one."""
    return ((read[:-1] + read[1:]) // 2)[wanted & (np.diff(read) > 1)]


def bends(read: Array, time: Array, path: Array) -> Array:
    """For each interval (N - 1,), how far `path` (N, ..., 3) is at either end from the line through its neighbours."""
    at = time[read]
    share = ((at[1:-1] - at[:-2]) / (at[2:] - at[:-2])).reshape(-1, *[1] * (path.ndim - 1))
    off = np.linalg.norm(path[1:-1] - path[:-2] - share * (path[2:] - path[:-2]), axis=-1)
    off = np.pad(off.max(axis=tuple(range(1, off.ndim)), initial=0.0), 1)[: len(read)]
    return np.maximum(off[:-1], off[1:])


def filled(read: Array, time: Array, values: Array) -> Array:
    """`values` (N, ...) of the `read` frames, interpolated for all (T, ...)."""
    place = np.interp(time, time[read], np.arange(len(read)))
    share = (place % 1).reshape(-1, *[1] * (values.ndim - 1))
    return (1 - share) * values[np.floor(place).astype(int)] + share * values[np.ceil(place).astype(int)]


def nearest(read: Array, time: Array) -> Array:
    """For each frame (T,), the nearest of those that were `read`."""
    return read[np.round(np.interp(time, time[read], np.arange(len(read)))).astype(int)]
