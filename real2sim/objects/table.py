"""How far the table top reaches."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from real2sim.capture.exposure import sample_table, table_grid
from real2sim.capture.views import View
from wmbench.core.geometry import Array

STEPS, REACH, SIDE = 240, 1.2, 192  # along each side of the square that is searched; in the cameras' distance; px
MIDDLE = 0.3  # in the cameras' distance; most of what is this near to where they look is table
LEAST_VIEWS, WINDOW = 3, 7
ROUGHER = 1.5  # times the views' usual disagreement on the table, from which on a place is off it
PATTERN = 0.4  # of a place's own contrast by which the views may disagree more
OTHER_COLOUR = 25  # of 255; a plain place of another colour is a wall or the floor


def find_table_points(views: Sequence[View], distance: float) -> Array:
    """Find the points (N, 3) on the plane z = 0 that look the same in all views."""
    steps = np.linspace(-REACH, REACH, STEPS) * distance
    colours = sample_table([view.fitted(SIDE) for view in views], steps, steps)
    points = table_grid(steps, steps)
    usual, middle = np.ma.median(colours, axis=0).filled(0), np.linalg.norm(points, axis=-1) < MIDDLE * distance
    spread = np.ma.median(np.abs(colours - usual).mean(axis=-1), axis=0).filled(255)
    spread = ndimage.median_filter(np.where(colours[..., 0].count(axis=0) >= LEAST_VIEWS, spread, 255), WINDOW)
    grey = usual.mean(axis=-1)
    pattern = PATTERN * ndimage.median_filter(np.abs(grey - ndimage.uniform_filter(grey, WINDOW)), WINDOW)
    alike = np.abs(usual - np.median(usual[middle], axis=0)).max(axis=-1) < OTHER_COLOUR
    flat = spread < pattern + alike * ROUGHER * np.median(spread[middle])
    labels, _ = ndimage.label(ndimage.binary_opening(ndimage.binary_closing(flat, iterations=3), iterations=6))
    found = labels[middle & (labels > 0)]
    return points[labels == np.bincount(found).argmax() if len(found) else middle]
