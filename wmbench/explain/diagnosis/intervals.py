"""Stretches of time in which something is true."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array


def spans(true: Array, time: Array, least: float = 0.0, bridge: float = 0.0) -> list[tuple[int, int]]:
    """List the first and last index of each true stretch of `least` s or more. Breaks up to `bridge` s do not count."""
    found: list[tuple[int, int]] = []
    for first, after in np.flatnonzero(np.diff(true, prepend=False, append=False)).reshape(-1, 2).tolist():
        joined = found and time[first] - time[found[-1][1]] <= bridge
        found.append((found.pop()[0] if joined else first, after - 1))
    return [(first, last) for first, last in found if time[last] - time[first] >= least]
