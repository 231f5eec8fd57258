"""Convex solids on a grid, and the hollows that they enclose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.scene.imported import Hollow
from wmbench.core.scene.primitive import Primitive

CELLS = 64  # along each side of an object
BRIDGED = 0.012  # m; a narrower gap, as between a basket's wires, counts as a wall
NARROWEST, SHALLOWEST = 0.015, 0.003  # m across and down; less is a dent or a slot, and no hollow
LEAST_SHARE = 0.02  # of the largest hollow's volume; less is a nook, as in a pan's handle
_LEVEL_WAYS = ((1, 0), (1, 1), (0, 1), (-1, 1))  # each with its opposite


@dataclass(frozen=True, eq=False)
class Voxels:
    filled: Array  # (X, Y, Z): the cells that a solid touches, so that no thin wall has a gap
    low: Array  # (3,) m, the lowest corner
    cell: Array  # (3,) m

    @classmethod
    def of(cls, solids: Sequence[Primitive]) -> Voxels:
        boxes = np.array([solid.bounds() for solid in solids])
        low = boxes[:, 0].min(axis=0)
        cell, filled = (boxes[:, 1].max(axis=0) - low) / CELLS, np.zeros((CELLS,) * 3, bool)
        for solid, ends in zip(solids, ((boxes - low) / cell).astype(int).clip(0, CELLS - 1), strict=True):
            window, convex = tuple(map(slice, ends[0], ends[1] + 1)), Primitive.around(solid.corners())
            assert convex.hull
            middles = low + (np.moveaxis(np.mgrid[window], 0, -1) + 0.5) * cell - convex.object_from_primitive[:3, 3]
            touched = np.ones(middles.shape[:3], bool)
            for plane in convex.hull.planes:
                touched &= middles @ plane[:3] + plane[3] <= np.abs(plane[:3]) @ cell / 2
            filled[window] |= touched
        return cls(filled, low, cell)

    def tops(self, places: Array) -> Array:
        """Look up the height (...) of the highest solid over `places` (..., 2), or minus infinity."""
        layers = np.pad((self.filled * np.arange(1, CELLS + 1)).max(axis=2), 1)
        index = (np.floor((places - self.low[:2]) / self.cell[:2]).astype(int) + 1).clip(0, CELLS + 1)
        found = layers[index[..., 0], index[..., 1]]
        return np.where(found > 0, self.low[2] + found * self.cell[2], -np.inf)


def find_hollows(solids: Sequence[Primitive]) -> list[Hollow]:
    """Find the spaces that have a floor and one opening, largest first: above as a cup's, or aside as a cabinet's.

    A handle's loop is open on two sides, and a sealed space on none, so neither is a hollow.
    """
    from scipy import ndimage

    grid = Voxels.of(solids)
    walls = _bridge(grid)
    floor, roof = (_is_blocked(walls, (0, 0, way)) for way in (-1, 1))
    gaps = ~np.array([[_is_blocked(walls, (s * x, s * y, 0)) for s in (1, -1)] for x, y in _LEVEL_WAYS])
    count = gaps.sum(axis=(0, 1))
    enclosed = ~grid.filled & floor & ((count <= 1) | (roof & ~gaps.all(axis=1).any(axis=0)))
    labels, found = ndimage.label(enclosed)[0], []
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        box = tuple(slice(max(side.start - 1, 0), side.stop + (axis < 2)) for axis, side in enumerate(box))
        own = labels[box] == label
        open_above = roof[box][own].mean() < 0.9
        room = own.any(axis=2) if open_above else own  # under a roof, a ball must fit into it
        widest = 2 * ndimage.distance_transform_edt(np.pad(room, 1), grid.cell[: room.ndim]).max()
        is_open = (~roof[box] | (count[box] > 0))[own].any()
        if is_open and widest > NARROWEST and own.sum(axis=2).max() * grid.cell[2] > SHALLOWEST:
            # The cells that its walls only touch belong to it, or a coin on its floor would not be inside.
            mask = own | (ndimage.binary_dilation(own, np.ones((3, 3, 3))) & grid.filled[box])
            low = grid.low + grid.cell * [side.start for side in box]
            found.append((-own.sum(), label, Hollow.of(mask, low, grid.cell, bool(open_above))))
    return [hollow for cells, _, hollow in sorted(found) if cells / min(found)[0] > LEAST_SHARE]


def _bridge(grid: Voxels) -> Array:
    """Fill the short gaps along each axis."""
    walls = grid.filled.copy()
    for axis in range(3):
        place = np.expand_dims(np.arange(CELLS), [other for other in range(3) if other != axis])
        before = np.maximum.accumulate(np.where(grid.filled, place, -np.inf), axis)
        after = np.flip(np.minimum.accumulate(np.flip(np.where(grid.filled, place, np.inf), axis), axis), axis)
        walls |= (after - before) * grid.cell[axis] < BRIDGED
    return walls


def _is_blocked(walls: Array, way: tuple[int, int, int]) -> Array:
    """Mark the cells from which a straight line of steps `way` meets a wall."""
    blocked = walls.copy()
    for stride in 2 ** np.arange(int(np.log2(CELLS))):
        steps = np.multiply(way, stride)
        here, ahead = (tuple(slice(max(-s * step, 0), CELLS - max(s * step, 0)) for step in steps) for s in (1, -1))
        blocked[here] |= blocked[ahead]
    return blocked
