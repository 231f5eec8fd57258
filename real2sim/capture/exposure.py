"""Evening out the exposure of views, by the table that they all show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from real2sim.capture.views import View
from wmbench.core.geometry import Array

SAMPLES, REACH, SIDE = 40, 0.5, 96  # along each side of a square on the table; in the cameras' distance; px


def equalise_exposure(views: Sequence[View], distance: float) -> list[View]:
    """Even out the views' exposure. The table is at z = 0, and the cameras about `distance` from the origin."""
    steps = np.linspace(-REACH, REACH, SAMPLES) * distance
    seen = np.ma.log(sample_table([view.fitted(SIDE) for view in views], steps, steps) + 1).reshape(len(views), -1, 3)
    gains = np.zeros((len(views), 1, 3))
    for _ in range(3):
        gains = np.ma.median(np.ma.median(seen + gains, axis=0) - seen, axis=1, keepdims=True).filled(0)
    matrices = np.exp(gains - gains.mean(axis=0)) * np.eye(3)
    return [replace(view, picture=cv2.transform(view.picture, by)) for view, by in zip(views, matrices, strict=True)]


def sample_table(views: Sequence[View], xs: Array, ys: Array, hidden: Sequence[Array] = ()) -> np.ma.MaskedArray:
    """Sample colours (views, X, Y, 3) at a grid on the table, masked outside a picture and where `hidden`."""
    points, found = table_grid(xs, ys), []
    for number, view in enumerate(views):
        picture, pixels = view.picture.astype(np.float32), view.camera.project(points).astype(np.float32)
        if hidden:
            picture[hidden[number]] = np.nan
        found.append(cv2.remap(picture, pixels, None, cv2.INTER_LINEAR, borderValue=(np.nan,) * 3))
    return np.ma.masked_invalid(found)


def table_grid(xs: Array, ys: Array) -> Array:
    return np.dstack([*np.meshgrid(xs, ys, indexing="ij"), np.zeros((len(xs), len(ys)))])
