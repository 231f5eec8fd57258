"""Real spherical harmonics up to degree 3, with the order and signs of 3D Gaussian Splatting (Kerbl et al., 2023)."""

from __future__ import annotations

from math import pi, sqrt
from typing import Any

import numpy as np

from wmbench.core.geometry import Array

CONSTANT = sqrt(1 / (4 * pi))  # the first; a colour is 0.5 plus the sum of all
COUNTS = (1, 4, 9, 16)  # by degree


def basis(x: Any, y: Any, z: Any, count: int) -> list[Any]:
    """Evaluate the first `count` harmonics at unit directions from the camera, given as arrays or tensors."""
    values = [0 * x + CONSTANT]
    if count > 1:
        first = sqrt(3 / (4 * pi))
        values += [-first * y, first * z, -first * x]
    if count > 4:
        xx, yy, zz, a = x * x, y * y, z * z, sqrt(15 / (4 * pi))
        values += [a * x * y, -a * y * z, sqrt(5 / (16 * pi)) * (3 * zz - 1), -a * x * z, a / 2 * (xx - yy)]
    if count > 9:
        a, b, c = sqrt(35 / (32 * pi)), sqrt(105 / (4 * pi)), sqrt(21 / (32 * pi)) * (5 * zz - 1)
        values += [-a * y * (3 * xx - yy), b * x * y * z, -c * y, sqrt(7 / (16 * pi)) * z * (5 * zz - 3), -c * x]
        values += [b / 2 * z * (xx - yy), -a * x * (xx - 3 * yy)]
    return values


def rotate(coefficients: Array, rotation: Array) -> Array:
    """Find the coefficients (N, K, 3) of the same colours on a thing that has been turned."""
    if coefficients.shape[1] == 1:
        return coefficients
    count, directions = coefficients.shape[1], np.random.default_rng(0).normal(size=(64, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    before, after = (np.stack(basis(*d.T, count), axis=1) for d in (directions, directions @ rotation.T))  # type: ignore[call-arg]
    return np.linalg.lstsq(after, before, rcond=None)[0].astype(coefficients.dtype) @ coefficients
