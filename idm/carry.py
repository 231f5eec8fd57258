"""Carrying keypoints by optical flow into the frames that a network was not shown.

Interpolating the joints instead would lose a millimetre or more, mostly along the line of sight.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from idm.detect import Sightings
from wmbench.geometry import Array

WINDOW = 0.075  # m around a keypoint
DISAGREEMENT = 0.2  # of the distance between where a point comes to from either side is added to its error bar
NEAR = 0.3  # px; keeps the two sides' shares defined for a point that stands still


def carried(
    seen: Sightings, read: Array, greys: Sequence[Array], expected: Array, pixels_per_metre: float
) -> Sightings:
    """`seen` with the frames between the `read` ones filled in, from the readings on both sides.

    `greys` are all T frames in the sightings' view, and `expected` (T, K, 2) is where a first fit puts the keypoints.
    """
    pixels, spread, expected = seen.pixels.copy(), seen.spread.copy(), expected.astype(np.float32)
    window = (2 * round(WINDOW * pixels_per_metre / 2) + 1,) * 2
    for before, after in pairwise(read.tolist()):
        for frame in range(before + 1, after):
            places, ways, error = [], [], (seen.spread[before] + seen.spread[after]) / 2
            for side in (before, after):
                moved, found, _ = cv2.calcOpticalFlowPyrLK(
                    greys[side],
                    greys[frame],
                    expected[side],
                    expected[frame].copy(),
                    winSize=window,
                    maxLevel=0,
                    flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
                )
                places.append(seen.pixels[side] + moved - expected[side])
                ways.append(np.linalg.norm(expected[frame] - expected[side], axis=1, keepdims=True) + NEAR)
                error = np.where(found[:, 0], error, np.inf)
            pixels[frame] = (ways[1] * places[0] + ways[0] * places[1]) / (ways[0] + ways[1])
            spread[frame] = error + DISAGREEMENT * np.linalg.norm(places[0] - places[1], axis=1)
    return Sightings(pixels, spread, seen.opening)
