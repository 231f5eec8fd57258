"""Removal from a path of the moves that come from other things of the object's colour."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from wmbench.core.geometry import Array
from wmbench.explain.apparent import colour_histograms
from wmbench.explain.apparent.reduced_clip import ReducedClip
from wmbench.explain.apparent.silhouettes import dilate

UNCOVERED = 0.03  # share of its start that shows the table at some time, at the least, if it has been away
CHANGED = 0.15  # share of its outline that changes colour, at the least, when it moves
CLEAR = 0.2  # share of its outline that the arm must leave clear, for that to tell


def remove_detours(shifts: Array, bare: Array) -> Array:
    """Remove from `shifts` (N, 2), in cells from the start, the round trips that never leave the start `bare` (N,).

    A path makes those to a twin that is carried past, while that hides the object itself.
    """
    shifts, at_home = shifts.copy(), np.flatnonzero(np.abs(shifts).max(axis=1) <= 1)
    for left, back in pairwise(at_home):
        if back > left + 1 and bare[left + 1 : back].max() < UNCOVERED:
            shifts[left + 1 : back] = shifts[left]
    return shifts


def remove_jitter(reduced: ReducedClip, home: Array, shifts: Array, seen: Array) -> Array:
    """Remove from `shifts` (N, 2), in px from `home`, the short moves that leave the old place looking as it did.

    A path makes those when something of its colour passes by, or when more of it comes into view.
    """
    rows, columns = np.nonzero(dilate(home, 2))
    (height, width), short = home.shape, np.sqrt(np.count_nonzero(home))
    shifts, since = shifts.copy(), 0
    for now in range(1, len(shifts)):
        (x, y), step = shifts[since], np.linalg.norm(shifts[now] - shifts[since])
        if step == 0:
            continue
        place = (rows + y).clip(0, height - 1), (columns + x).clip(0, width - 1)
        clear = ~(reduced.arm[now][place] | reduced.arm[since][place])
        differs = colour_histograms.differ(reduced.colour[now][place], reduced.colour[since][place])[clear]
        if step < short and seen[now] and seen[since] and clear.mean() > CLEAR and differs.mean() < CHANGED:
            shifts[now] = shifts[since]
        else:
            since = now
    return shifts
