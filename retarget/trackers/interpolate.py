"""From the detections of some frames to the keypoints of all."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from retarget.keypoints import COUNT
from retarget.trackers.landmarks import Detection
from wmbench.core.geometry import Array
from wmbench.inputs.video.subsampling import fill_in

ZIGZAG_WINDOW = 5  # over which the difference between the two views is taken to stay the same


class TrackedFrame(NamedTuple):
    frame: int
    hands: dict[int, Detection]  # by a number that a hand keeps for as long as it is followed


def interpolate_keypoints(tracked: Sequence[TrackedFrame], time: Array, hands: int) -> tuple[Array, Array]:
    """Interpolate keypoints (T, N, 21, 3) and the probability (T, N) of a right hand, for at least `hands`."""
    right = np.full((len(time), max(hands, *(len(one.hands) for one in tracked))), np.nan)
    points, taken = np.full((*right.shape, COUNT, 3), np.nan), np.zeros(len(time), int)
    for number in sorted({number for one in tracked for number in one.hands}):
        read, detections = zip(*((one.frame, one.hands[number]) for one in tracked if number in one.hands), strict=True)
        frames, within = np.arange(read[0], read[-1] + 1), np.subtract(read, read[0])
        stable = remove_zigzag(time[list(read)], np.array([found.points for found in detections]))
        points[frames, taken[frames]] = fill_in(within, time[frames], stable)
        right[frames, taken[frames]] = fill_in(within, time[frames], np.array([found.right for found in detections]))
        taken[frames] += 1
    return points, right


def remove_zigzag(time: Array, points: Array) -> Array:
    """Correct `points` (N, 21, 3) that were detected in two views by turns, to the mean of both views."""
    if len(time) < 3:
        return points
    share = ((time[1:-1] - time[:-2]) / (time[2:] - time[:-2]))[:, None, None]
    sign = (-1.0) ** np.arange(len(time))[:, None, None]
    # Motion also takes a detection off the line through its neighbours, but not to one side and the other by turns.
    off = (points[1:-1] - (1 - share) * points[:-2] - share * points[2:]) * sign[1:-1] / 2
    off = np.pad((off[1:] + off[:-1]) / 2 if len(off) > 1 else 0 * off, ((1, 2), (0, 0), (0, 0)), mode="edge")
    return points - sign * median_filter(off[: len(time)], ZIGZAG_WINDOW, mode="nearest", axes=[0])
