"""The fitted shapes drawn over the photo, for a person to check."""

from __future__ import annotations

from collections.abc import Mapping

import cv2
import numpy as np

from real2sim.place.scene import WORKING_SIZE, Placed
from wmbench.core.geometry import Array

SURE, DOUBTFUL = (255, 0, 255), (0, 0, 255)  # BGR


def draw_overlay(photo: Array, placed: Mapping[str, Placed]) -> Array:
    """Copy the photo, and dot each object's visible lines, so that the edges under them still show."""
    picture = photo.copy()
    scale = max(photo.shape[:2]) / WORKING_SIZE
    for name, one in placed.items():
        colour = DOUBTFUL if one.doubtful else SURE
        pixels = np.rint(one.shape.contour(one.pose).pixels).astype(int)
        for pixel in pixels[::2].tolist():
            cv2.circle(picture, pixel, round(scale), colour, cv2.FILLED)
        left, top = pixels.min(axis=0).tolist()
        corner = (left, max(top - round(6 * scale), round(14 * scale)))
        cv2.putText(picture, f"{name} {one.residual:.1f} px", corner, cv2.FONT_HERSHEY_SIMPLEX, scale / 2, colour)
    return picture
