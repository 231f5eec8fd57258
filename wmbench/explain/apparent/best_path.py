"""The best path of an object through maps of where it may be, found for the whole clip at once.

Between two frames it stays, moves with a hand beside it, or moves by itself to a place where it is seen.
"""

from __future__ import annotations

import cv2
import numpy as np

from wmbench.core.geometry import Array

# Scores and costs are in frames of full evidence.
MOVE_COST = 0.04  # for moving at all, so that an object stays put unless the picture says otherwise
PER_METRE = 5.0  # of its motion, or of its motion relative to the hand
BESIDE = 0.07  # m from a hand to the object's outline, within which it may move with that hand
LONGEST_STEP = 0.2  # m that it moves by itself
CONVINCING = 0.15  # the score that a place needs for the object to go there by itself
IMPOSSIBLE = -1e3


def best_path(scores: Array, start: Array, hands: Array, cell: float, radius: float) -> Array:
    """Find the cells (N, 2), as x and y, that gather most of `scores` (N, H, W) for the least motion from `start`.

    `hands` (N, arms, 2) are in cells, `cell` is the width of one in metres, and `radius` the object's.
    """
    size, hands = np.array(scores.shape[:0:-1]), np.round(hands).astype(int)
    slope, reach, step = PER_METRE * cell, round((radius + BESIDE) / cell), max(round(LONGEST_STEP / cell), 1)
    totals = np.full(scores.shape, IMPOSSIBLE, np.float32)
    totals[0, start[1], start[0]] = 0
    for now in range(1, len(scores)):
        moved = _distance_transform(totals[now - 1], slope, step) - np.float32(MOVE_COST)
        total = np.where(scores[now] > CONVINCING, np.maximum(moved, totals[now - 1]), totals[now - 1])
        for before, after in zip(hands[now - 1], hands[now], strict=True):
            low = np.maximum(-reach, -np.minimum(before, after))
            high = np.minimum(reach + 1, size - np.maximum(before, after))
            if np.all(high > low):
                target = total[_window(after + low, after + high)]
                np.maximum(target, moved[_window(before + low, before + high)], out=target)
        totals[now] = total + scores[now]

    path = [np.array(cv2.minMaxLoc(totals[-1])[3])]
    for now in range(len(scores) - 1, 0, -1):
        x, y = here = path[-1]
        origins = list(here - (hands[now] - hands[now - 1])[np.abs(hands[now] - here).max(axis=1) <= reach])
        origins += [here] if scores[now, y, x] > CONVINCING else []
        options = [_backtrack(totals[now - 1], at, slope, step) for at in origins if np.all((at >= 0) & (at < size))]
        path.append(max([(totals[now - 1, y, x], here), *options], key=lambda option: option[0])[1])
    return np.array(path[::-1])


def _window(low: Array, high: Array) -> tuple[slice, slice]:
    return slice(low[1], high[1]), slice(low[0], high[0])


def _strides(step: int) -> list[int]:
    """List doubling lengths, of which some add up to every distance up to about `step`."""
    return [2**power for power in range(step.bit_length())]


def _distance_transform(values: Array, slope: float, step: int) -> Array:
    """Give each cell the best of the `values` (H, W) around it, each less `slope` for every cell on the way."""
    values = values.copy()
    for view in (values, values.T):
        for stride in _strides(step):
            less = view - np.float32(slope * stride)
            np.maximum(view[stride:], less[:-stride], out=view[stride:])
            np.maximum(view[:-stride], less[stride:], out=view[:-stride])
    return values


def _backtrack(values: Array, at: Array, slope: float, step: int) -> tuple[float, Array]:
    """Find the total with which a move arrives `at` a cell, and the cell that it came from."""
    furthest = sum(_strides(step))
    low, high = np.maximum(at - furthest, 0), np.minimum(at + furthest + 1, values.shape[::-1])
    x, y = (np.float32(slope) * np.abs(np.arange(low[i], high[i], dtype=np.float32) - int(at[i])) for i in (0, 1))
    _, best, _, place = cv2.minMaxLoc(values[_window(low, high)] - x - y[:, None])
    return best - MOVE_COST, low + place
