"""The shapes that a lump may be, each as a few lengths in metres that can be adjusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from real2sim.objects.space_carving import Blob
from wmbench.core.geometry import Array, rotation_about_z, transform
from wmbench.core.scene.shapes import Box, Crate, Cylinder, Part, Vessel

WALL, WALLS = 0.003, (0.002, 0.02)  # m: the first guess of a hollow thing's, and the least and most
ROUND = 0.8  # of its circle must a footprint fill
BANDS = 4  # of a turned thing such as a bottle

Shape = tuple[list[Part], Array]  # the parts, and `table_from_object`


@dataclass(frozen=True, eq=False)
class Guess:
    kind: str
    lengths: Array
    build: Callable[[Array], Shape]  # raises `ValueError` for lengths that make no shape

    @property
    def shape(self) -> Shape:
        return self.build(self.lengths)


def fit_footprint(blob: Blob) -> tuple[Array, Array]:
    """Fit the pose (4, 4) and sides (2,) of the smallest rectangle around a blob, less what lies low beside it."""
    upper = blob.points[blob.points[:, 2] > 0.4 * _measure_height(blob), :2]
    middle, sides, degrees = cv2.minAreaRect(upper.astype(np.float32))
    quarters = round(degrees / 90)
    pose = transform((*middle, 0), rotation_about_z(np.radians(degrees - 90 * quarters)))
    return pose, np.maximum(np.roll(sides, quarters), blob.cell)


def guess_primitives(blob: Blob) -> Iterator[Guess]:
    (pose, sides), height = fit_footprint(blob), _measure_height(blob)
    block = np.array([0, *sides / 2, *sides / 2, height])
    yield Guess("box", block, partial(_build_block, pose))
    yield Guess("crate", np.append(block, WALL), partial(_build_block, pose))
    if sides.min() > ROUND * sides.max():
        middle, radius = pose[:2, 3], sides.mean() / 2
        away, bands = np.linalg.norm(blob.points[:, :2] - middle, axis=1), blob.points[:, 2] // (height / BANDS)
        radii = [np.percentile(away[bands == band], 97) if (bands == band).any() else radius for band in range(BANDS)]
        yield Guess("cylinder", np.array([*middle, height, radius]), _build_cylinders)
        yield Guess("cylinder", np.array([*middle, height, *radii]), _build_cylinders)
        foot = min(radii[0], 0.8 * radius)
        for profile in ([foot, radius], [0.8 * foot, radius], [foot, (foot + radius) / 2, radius]):
            yield Guess("vessel", np.array([*middle, height, WALL, 2 * WALL, *profile]), _build_vessel)


def _measure_height(blob: Blob) -> float:
    tops = (blob.filled * np.arange(1, blob.filled.shape[2] + 1)).max(axis=2)
    return float(np.percentile(tops[tops > 0], 92) * blob.cell)


def _check_wall(length: float) -> float:
    if not WALLS[0] <= length <= WALLS[1]:
        raise ValueError
    return length


def _build_block(pose: Array, lengths: Array) -> Shape:
    """Build a box or crate from a turn of its corners, how far each side reaches, its height, and a crate's wall."""
    turn, low, high, height = lengths[0], lengths[1:3], lengths[3:5], lengths[5]
    size = (*(low + high), height)
    part = Crate(size=size, wall=_check_wall(lengths[6])) if len(lengths) > 6 else Box(size=size)
    return [part], pose @ transform((*(high - low) / 2, 0), rotation_about_z(2 * turn / np.hypot(*size[:2])))


def _build_cylinders(lengths: Array) -> Shape:
    x, y, height, *radii = lengths.tolist()
    band = height / len(radii)
    return [Cylinder(at=(0, 0, i * band), radius=r, height=band) for i, r in enumerate(radii)], transform((x, y, 0))


def _build_vessel(lengths: Array) -> Shape:
    x, y, height, wall, floor, *radii = lengths.tolist()
    if floor > height / 2:
        raise ValueError
    return [Vessel(height=height, radii=radii, wall=_check_wall(wall), floor=_check_wall(floor))], transform((x, y, 0))
