"""Smoothing of signals over frames."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.integrate import cumulative_trapezoid
from scipy.sparse.linalg import splu

from wmbench.core.geometry import Array


def smooth(values: Array, width: float) -> Array:
    """Remove from `values` (T, ...) what is briefer than about `width` frames.

    It penalises curvature (Whittaker's smoother), so that unlike a blur it keeps the depth of a dip and the ends.
    """
    frames = len(values)
    if frames < 3:
        return values
    bend = sparse.diags_array([1.0, -2.0, 1.0], offsets=[0, 1, 2], shape=(frames - 2, frames))
    system = sparse.eye_array(frames) + width**4 * (bend.T @ bend)
    return splu(system.tocsc()).solve(values.reshape(frames, -1)).reshape(values.shape)


def smooth_along(values: Array, travel: Array, width: float) -> Array:
    """Smooth `values` (T,) over `width` metres of an increasing `travel` (T,), so that they rest when it does."""
    even = np.linspace(travel[0], travel[-1], int(np.ptp(travel) / width * 5) + 2)
    # Through the integral, every frame of a pause counts.
    integral = np.interp(even, travel, cumulative_trapezoid(values, travel, initial=0))
    return np.interp(travel, even, smooth(np.gradient(integral, even), 5)) if len(values) > 1 else values


def smoothstep(value: Array | float, start: float, end: float) -> Array:
    """Rise smoothly from 0, up to `start`, to 1, from `end` on."""
    share = np.clip((np.asarray(value) - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)
