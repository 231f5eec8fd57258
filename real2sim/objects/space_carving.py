"""What stands on the table: the space that no view sees through, in connected lumps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy import ndimage

from real2sim.capture.views import View
from real2sim.objects import kernels
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, invert
from wmbench.render.splats.gaussians import Splats
from wmbench.render.splats.raster import draw

DEPTH_SIDE = 384  # px of the depth maps
CELLS = 200  # in the cameras' distance
REACH, HEIGHT = 0.9, 0.6  # of the space that is searched, in the cameras' distance
ROUGH = 2  # layers of cells in which a fitted table may still be uneven
VOTES, WITNESSES = 0.12, 0.3  # shares of the views
LEAST_CELLS, LEAST_COLUMNS = 60, 8
LINK = 1  # cells through which two plain ones reach for each other
SKIRT = 2  # cells by which an object may be wider than what is plain to see of it
CUT_OFF = 0.1  # of a side of a lump may border on unseen space
HOVER = 4  # layers between the table and a lump that still stands on it


@dataclass(frozen=True, eq=False)
class Blob:
    filled: Array  # (X, Y, Z), from the table up
    first: Array  # (3,) the middle of the first cell
    cell: float

    @cached_property
    def points(self) -> Array:
        """List the middles (N, 3) of the filled cells."""
        return self.first + np.argwhere(self.filled) * self.cell

    @cached_property
    def depth(self) -> Array:
        """Measure how far inside each cell's middle is; negative outside."""
        padded = np.pad(self.filled, 1)
        inside, outside = (ndimage.distance_transform_edt(cells)[1:-1, 1:-1, 1:-1] for cells in (padded, ~padded))
        return np.where(self.filled, inside - 0.5, 0.5 - outside) * self.cell

    def depth_at(self, points: Array) -> Array:
        places = np.moveaxis((points - self.first) / self.cell, -1, 0)
        nearest = np.clip(places.T, 0, np.subtract(self.filled.shape, 1)).T
        beyond = self.cell * np.linalg.norm(places - nearest, axis=0)
        return ndimage.map_coordinates(self.depth, nearest, order=1) - beyond


def projections(cameras: Sequence[Camera]) -> Array:
    return np.array([camera.matrix @ invert(camera.world_from_camera)[:3] for camera in cameras])


def stack_padded(maps: Sequence[Array]) -> Array:
    """Stack maps, padded with zeros to one size."""
    whole = np.zeros((len(maps), *np.max([one.shape for one in maps], axis=0)), np.float32)
    for padded, one in zip(whole, maps, strict=True):
        padded[: one.shape[0], : one.shape[1]] = one
    return whole


def find_blobs(splats: Splats, views: Sequence[View], distance: float) -> list[Blob]:
    """Find blobs, largest first. The table is at z = 0, and the cameras are about `distance` from the origin.

    What runs out of the space that they see is background, such as a wall.
    """
    cell, half, cameras = distance / CELLS, round(REACH * CELLS), [view.fitted(DEPTH_SIDE).camera for view in views]
    grid = np.empty((2 * half, 2 * half, round(HEIGHT * CELLS)), np.uint8)
    first = np.array([-half, -half, ROUGH + 0.5]) * cell
    depths = stack_padded([draw(splats, camera).depth for camera in cameras])
    counts = (max(round(share * len(cameras)), 2) for share in (VOTES, WITNESSES))
    kernels.carve(grid, first, cell, projections(cameras), depths, *counts)
    grid[[0, -1]] = grid[:, [0, -1]] = grid[..., -1] = kernels.UNSEEN
    cores, blobs = _label_cores(grid), []
    apart, nearest = ndimage.distance_transform_edt(cores == 0, return_indices=True)
    for label in np.unique(cores[cores > 0]):
        outline = cv2.fillConvexPoly(np.zeros(cores.shape, np.uint8), cv2.convexHull(np.argwhere(label == cores.T)), 1)
        unclaimed = (cores[*nearest] == label) | (apart > 2 * SKIRT)
        columns = ndimage.binary_dilation(outline, iterations=SKIRT) & unclaimed
        box = tuple(slice(max(side.start - 1, 0), side.stop + 1) for side in ndimage.find_objects(columns * 1)[0])
        solid = grid[box] >= kernels.SOLID
        filled = (solid | ndimage.binary_closing(solid, np.ones((3, 3, 3)))) & columns[box][..., None]
        layers = np.flatnonzero(filled.any(axis=(0, 1)))
        unseen = (grid[box][ndimage.binary_dilation(filled)] == kernels.UNSEEN).sum()
        if filled.sum() >= LEAST_CELLS and layers[0] <= HOVER and unseen <= CUT_OFF * filled.sum() ** (2 / 3):
            standing = np.concatenate([filled[..., :1]] * ROUGH + [filled[..., : layers[-1] + 2]], axis=2)
            blobs.append(Blob(standing, first + np.array([box[0].start, box[1].start, -ROUGH]) * cell, cell))
    return sorted(blobs, key=lambda blob: -len(blob.points))


def _label_cores(grid: Array) -> Array:
    """Label (X, Y) each object in the columns in which it is plain to see, and in those that these enclose."""
    plain = grid == kernels.PLAIN
    linked = ndimage.binary_dilation(plain, iterations=LINK, mask=grid >= kernels.SOLID)
    labels, cores = ndimage.label(linked, np.ones((3, 3, 3)))[0], np.zeros(grid.shape[:2], int)
    found = [(box, labels[box] == label) for label, box in enumerate(ndimage.find_objects(labels), start=1)]
    for label, (box, own) in enumerate(sorted(found, key=lambda one: -one[1].sum()), start=1):
        columns, place = (own & plain[box]).any(axis=2), cores[box[:2]]
        if columns.sum() >= LEAST_COLUMNS:
            taken = place[columns][place[columns] > 0]
            enclosed = ndimage.binary_erosion(ndimage.binary_fill_holes(own.any(axis=2)), iterations=LINK)
            place[(columns | enclosed) & (place == 0)] = taken[0] if len(taken) else label
    return cores
