"""The time of each frame: from a rate, from an animation's delays, or from a container's stamps."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from wmbench.core.geometry import Array
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import check_duration, check_frame_count

UNSTATED_DELAY = 0.1  # s; how long browsers show a frame whose delay is zero


def times_at_rate(path: Path, count: int, fps: float | None) -> Array:
    check_frame_count(path, count)
    if fps is None:
        raise RejectedError(f"{path} has no frame rate of its own. Give it with --fps.")
    check_duration(path, (count - 1) / fps)
    return np.arange(count) / fps


def times_from_delays(path: Path, delays: Iterable[float]) -> tuple[Array, tuple[str, ...]]:
    """The times, and any warning, of frames that are each shown for some seconds. Stops reading at a limit."""
    edges, unstated = [0.0], []
    for delay in delays:
        check_duration(path, edges[-1], so_far=True)
        check_frame_count(path, len(edges))
        unstated.append(not delay)
        edges.append(round(edges[-1] + (delay or UNSTATED_DELAY), 6))  # so that sums of milliseconds are exact
    if not unstated:
        raise RejectedError(f"{path} holds no frames. Export it again.")
    guessed = sum(unstated[:-1])
    warning = f"{guessed} frames state no delay. Each is taken to last {UNSTATED_DELAY} s, as in a browser."
    return np.array(edges[:-1]), (warning,) if guessed else ()


def times_from_stamps(path: Path, shown: Sequence[float | None], stored: Sequence[float | None]) -> Array:
    """From the stamps of the frames in the order shown, or else from those of the packets in the order stored.

    AVI, and anything that was wrapped around a raw stream, only counts its packets. B-frames then come out of the
    decoder in the right order, but with each other's stamps.
    """
    for stamps in (shown, stored):
        time = np.array(stamps, dtype=float)
        if len(time) == len(shown) and np.isfinite(time).all() and np.all(np.diff(time) > 0):
            return time - time[0]
    raise RejectedError(f"{path} has missing or repeated timestamps. Export it again as MP4.")
