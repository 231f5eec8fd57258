"""The lines of a rendered picture: where one surface hides another, or where a value steps."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.core.geometry import Array

DEPTH_JUMP = 0.02  # m between two neighbouring pixels, of which one then hides the other's surface
SMOOTHING = 1.5  # px over which a line's direction is found
COHERENCE = 0.6  # a line whose sides swap within that reach is too thin to be found in a photo


@dataclass(frozen=True, eq=False)
class Steps:
    """Samples along lines, about a pixel apart."""

    pixels: Array  # (N, 2) between two pixels
    normals: Array  # (N, 2) from the lower value to the higher
    lower: tuple[Array, Array]  # the rows and columns (N,) of the pixels on the lower side


def differences(image: Array) -> Array:
    """Subtract each pixel of an image (H, W) from the one on its right, and from the one below: (H, W, 2)."""
    return np.dstack([np.diff(image, axis=axis, append=image.take([-1], axis)) for axis in (1, 0)])


def trace_occlusions(depths: Array) -> Steps:
    """Sample where a finite depth (H, W) steps. On a surface at a grazing angle, jumps follow each other instead."""
    jumps = differences(depths)
    sizes = np.abs(jumps)
    beside = [np.maximum(*(np.roll(sizes[..., 1 - axis], side, axis) for side in (1, -1))) for axis in (1, 0)]
    return trace_steps(np.sign(jumps) * (sizes > DEPTH_JUMP + np.dstack(beside)))


def trace_steps(signs: Array) -> Steps:
    """Sample the lines of `differences` (H, W, 2) that have been reduced to -1, 0 and 1."""
    signs = signs.astype(np.float32)
    mean, amount = (cv2.GaussianBlur(image, (0, 0), SMOOTHING) for image in (signs, np.abs(signs)))
    row, column, axis = np.nonzero(signs)
    lengths = np.linalg.norm(normals := mean[row, column], axis=1)
    clear = lengths > COHERENCE * np.linalg.norm(amount[row, column], axis=1)
    clear &= np.abs(normals).argmax(axis=1) == axis  # or a slanted line would be sampled twice
    first, along = np.column_stack([column, row])[clear], np.eye(2, dtype=int)[axis[clear]]
    lower = first + along * (signs[row, column, axis][clear] < 0)[:, None]
    return Steps(first + along / 2, normals[clear] / lengths[clear, None], (lower[:, 1], lower[:, 0]))
