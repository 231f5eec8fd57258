"""Objects as height maps, which is how a gripper from above and a falling object meet them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull

from retarget.config import FIT
from wmbench.core.geometry import Array, apply, invert, rotation_about_z
from wmbench.core.scene.shapes import Primitive

CELL, MOST_CELLS = 0.0015, 300  # m, and along a side
HIDING = 0.25  # m in front of a point, as far as what hides it is looked for
NOWHERE = 1e3  # m; an empty cell's top is this far below, and its bottom this far above


@dataclass(frozen=True, eq=False)
class HeightMap:
    corner: Array  # (2,) m, the middle of the first cell
    cell: float  # m
    top: Array  # (X, Y) m; the outermost cells are empty
    bottom: Array
    now_from_start: Array = field(default_factory=lambda: np.eye(4))  # a shift, and a turn about the vertical

    @classmethod
    def of(cls, solids: Sequence[Primitive]) -> HeightMap:
        hulls = [solid.corners() for solid in solids]
        low, high = np.concatenate(hulls)[:, :2].min(axis=0), np.concatenate(hulls)[:, :2].max(axis=0)
        cell = max(CELL, float((high - low).max()) / MOST_CELLS)
        corner = low - 2 * cell
        top = np.full(((high - corner) / cell).astype(int) + 4, -NOWHERE)
        bottom = -top
        for hull in hulls:
            first, last = (((end(hull[:, :2], axis=0) - corner) / cell).astype(int) for end in (np.min, np.max))
            window = np.s_[first[0] : last[0] + 2, first[1] : last[1] + 2]
            under, over = _span(hull, corner + cell * np.moveaxis(np.mgrid[window], 0, -1), cell / 2)
            top[window], bottom[window] = np.maximum(top[window], over), np.minimum(bottom[window], under)
        return cls(corner, cell, top, bottom)

    @cached_property
    def hollow(self) -> bool:
        """Tell whether the object's middle is much lower than its edge, as a cup's is."""
        middle = self.top[len(self.top) // 2, self.top.shape[1] // 2]
        return bool(self.top.max() - FIT.bite[1] > middle > -NOWHERE)

    @property
    def half_size(self) -> Array:
        return self.cell * np.array(self.top.shape) / 2

    @property
    def middle(self) -> Array:
        """Locate the map's middle (2,) in the world, as it stands now."""
        return apply(self.now_from_start, [*(self.corner + self.half_size), 0])[:2]

    def moved(self, then_from_now: Array) -> HeightMap:
        return replace(self, now_from_start=then_from_now @ self.now_from_start)

    def span(self, points: Array) -> tuple[Array, Array]:
        """Look up the heights (...) of its underside and of its top, on the verticals through `points` (..., 3)."""
        back, rise = invert(self.now_from_start), self.now_from_start[2, 3]
        cells = (points[..., :2] @ back[:2, :2].T + (back[:2, 3] - self.corner)) / self.cell + 0.5
        x, y = (cells[..., axis].clip(0, self.top.shape[axis] - 1).astype(int) for axis in (0, 1))
        return self.bottom[x, y] + rise, self.top[x, y] + rise

    def samples(self, count: int, levels: Array) -> Array:
        """Spread about `count` points (N, 3) over it, at `levels` (K,) from 0 at its underside to 1 at its top."""
        cells = np.argwhere(self.top > -NOWHERE)
        x, y = cells[np.random.default_rng(0).permutation(len(cells))[np.arange(count) % len(cells)]].T
        height = self.bottom[x, y] + (self.top - self.bottom)[x, y] * np.resize(levels, count)
        return apply(self.now_from_start, np.column_stack([self.corner + self.cell * np.column_stack([x, y]), height]))


@dataclass(frozen=True, eq=False)
class Layout:
    """What stands on the table at one time."""

    table: float  # m, its height
    maps: dict[int, HeightMap]  # by the object's number

    def without(self, *numbers: int | None) -> Layout:
        return replace(self, maps={number: one for number, one in self.maps.items() if number not in numbers})

    def mouths(self) -> Array:
        """List the hollow objects as rows (M, 3) of their middle's x and y, and their radius."""
        return np.reshape([[*one.middle, one.half_size.min()] for one in self.maps.values() if one.hollow], (-1, 3))

    def skyline(self, points: Array, reach: float) -> Array:
        """Look up the highest top (...) among the objects that may come within `reach` of `points` (..., 3), level."""
        tops = np.full(points.shape[:-1], self.table)
        for one in self.maps.values():
            near = np.linalg.norm(points[..., :2] - one.middle, axis=-1) < np.linalg.norm(one.half_size) + reach
            tops = np.where(near, np.maximum(tops, one.top.max() + one.now_from_start[2, 3]), tops)
        return tops

    def height(self, points: Array) -> Array:
        """Look up the highest surface (...) on the verticals through `points` (..., 3)."""
        return np.max([np.full(points.shape[:-1], self.table), *(one.span(points)[1] for one in self.maps.values())], 0)

    def sunk(self, points: Array) -> Array:
        """Measure how far (...) `points` (..., 3) are below the top of what they are in, or 0 if they are free."""
        height, sunk = points[..., 2], np.maximum(self.table - points[..., 2], 0)
        for under, over in (one.span(points) for one in self.maps.values()):
            sunk = np.maximum(sunk, (over - height) * (height > under))
        return sunk

    def hides(self, eye: Array, points: Array) -> Array:
        """Tell whether (...) an object stands between the `eye` (3,) and `points` (..., 3), or around them."""
        back = (eye - points) / np.linalg.norm(eye - points, axis=-1, keepdims=True)
        line = points[..., None, :] + np.arange(CELL, HIDING, CELL)[:, None] * back[..., None, :]
        return np.asarray(replace(self, table=-NOWHERE).sunk(line).any(axis=-1))


def level_turn(rotation: Array) -> Array:
    """Keep of a `rotation` (3, 3) the turn about the vertical, which is all that a height map can make."""
    return rotation_about_z(np.arctan2(rotation[1, 0] - rotation[0, 1], rotation[0, 0] + rotation[1, 1]))


def _span(hull: Array, places: Array, margin: float) -> tuple[Array, Array]:
    """Cut a convex hull with the verticals through `places` (..., 2), widened so that no thin wall falls between."""
    planes = np.unique(ConvexHull(hull).equations.round(6), axis=0)
    outside = places @ planes[:, :2].T + planes[:, 3] - margin * np.linalg.norm(planes[:, :2], axis=1)
    upward = planes[:, 2] >= 0
    heights = -outside / np.where(upward, np.maximum(planes[:, 2], 1e-6), planes[:, 2])
    over = np.minimum(heights[..., upward].min(axis=-1), hull[:, 2].max())
    under = np.maximum(heights[..., ~upward].max(axis=-1), hull[:, 2].min())
    return np.where(under <= over, under, NOWHERE), np.where(under <= over, over, -NOWHERE)
