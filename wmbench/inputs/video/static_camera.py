"""A quick proof that the camera has not moved since a frame, which spares the search for the background."""

from __future__ import annotations

import cv2
import numpy as np

from wmbench.core.geometry import Array
from wmbench.inputs.video.background import CELL, Sighting

UNMOVED = 0.2  # px; a cell that has changed less than such a shift would change it, in any direction, has not moved
LEAST_SLOPE = 1.0  # grey levels for each px, below which a cell shows no shift
FEWEST_CELLS = 24
MOST = 0.7  # of the cells; the rest may show an arm at work


class Anchor:
    """A grey frame of working size in which the background was found."""

    def __init__(self, grey: Array, sighting: Sighting) -> None:
        self.sighting, self._picture = sighting, _soft(grey)
        slopes = [_cell_means(np.abs(cv2.Sobel(self._picture, -1, *axis, scale=1 / 8))) for axis in ((1, 0), (0, 1))]
        self._slope = np.minimum(*slopes)

    def holds(self, grey: Array) -> bool:
        """Whether `grey` shows the background in the same place. If not, it may yet be there."""
        change = _cell_means(cv2.absdiff(_soft(grey), self._picture))
        unmoved = (change < UNMOVED * self._slope)[self._slope > LEAST_SLOPE]
        return len(unmoved) >= FEWEST_CELLS and bool(unmoved.mean() >= MOST)


def _soft(grey: Array) -> Array:
    return cv2.blur(grey.astype(np.float32), (3, 3))


def _cell_means(picture: Array) -> Array:
    rows, columns = (max(side // CELL, 1) for side in picture.shape)
    return cv2.resize(picture[: rows * CELL, : columns * CELL], (columns, rows), interpolation=cv2.INTER_AREA)
