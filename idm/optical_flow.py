"""Propagation of keypoints by optical flow into the frames that a network was not shown.

Interpolating the joints instead would lose a millimetre or more, mostly along the line of sight.
"""

from __future__ import annotations

from collections.abc import Mapping

import cv2
import numpy as np

from idm.detect import Detections
from wmbench.core.geometry import Array

WINDOW = 0.075  # m around a keypoint
DISAGREEMENT = 0.2  # of the distance between where a point comes to from either side is added to its error bar
NEAR = 0.3  # px; keeps the two sides' shares defined for a point that stands still


def propagate(
    seen: Detections, ends: tuple[int, int], greys: Mapping[int, Array], expected: Array, scale: float
) -> None:
    """Fill in `seen` between two frames that were read, from the readings at both `ends`.

    `greys` are those frames in the detections' view, which has `scale` pixels to the metre. `expected` (T, K, 2) is
    where a first fit puts the keypoints.
    """
    window, error = (2 * round(WINDOW * scale / 2) + 1,) * 2, seen.sigma[list(ends)].mean(axis=0)
    points = np.flatnonzero(np.isfinite(error))
    for frame in range(ends[0] + 1, ends[1]) if len(points) else ():
        places, ways, lost = [], [], np.zeros(len(points), bool)
        for end in ends:
            start, guess = (expected[index, points].astype(np.float32) for index in (end, frame))
            ways.append(np.linalg.norm(guess - start, axis=1, keepdims=True) + NEAR)
            moved, found, _ = cv2.calcOpticalFlowPyrLK(
                greys[end], greys[frame], start, guess, winSize=window, maxLevel=0, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
            )
            places.append(seen.pixels[end, points] + moved - start)
            lost |= found[:, 0] == 0
        seen.pixels[frame, points] = (ways[1] * places[0] + ways[0] * places[1]) / (ways[0] + ways[1])
        sigma = error[points] + DISAGREEMENT * np.linalg.norm(places[0] - places[1], axis=1)
        seen.sigma[frame, points] = np.where(lost, np.inf, sigma)
