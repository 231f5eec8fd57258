"""Downscaling without aliasing."""

from __future__ import annotations

import cv2
import numpy as np

from wmbench.core.geometry import Array


def downscale(picture: Array, size: Array) -> Array:
    """Resize a picture to `size` (width, height). Halving is quick, and averaging by any other factor is not."""
    halvings = max(0, int(np.log2(np.min(np.divide(picture.shape[1::-1], size)))))
    picture = cv2.resize(picture, (np.asarray(size) << halvings).tolist(), interpolation=cv2.INTER_LINEAR)
    for _ in range(halvings):
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return picture
