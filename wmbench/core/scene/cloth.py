"""A rectangle of cloth or a shirt, as a grid of points that any engine can join into a sheet."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from wmbench.core.geometry import Array, apply
from wmbench.utils.schema import Colour, Positive, Strict

SPACING = 0.021  # m between points, about a finger pad's width; open fingers then span four cells
THICKNESS = 0.004  # m, as contacts see it, unless the sheet gives another
# A shirt's measures, as shares of its length or of its width across the sleeves.
SLEEVE_OUT, SLEEVE_ALONG, SLEEVE_DROP = 0.2, 0.3, 0.2  # how far each stands out, how wide it is, and how far it slopes
NECK_WIDTH, NECK_DEPTH = 0.34, 0.11

Side = Annotated[float, Field(ge=0.05, le=1.0)]  # m; a larger sheet has too many points to simulate


class Sheet(Strict):
    size: tuple[Side, Side]  # long, then short; of a shirt, from hem to collar and then across its sleeves
    shape: Literal["rectangle", "shirt"] = "rectangle"
    thickness: Annotated[float, Field(ge=0.002, le=0.012)] = THICKNESS  # m; well under the spacing of its points

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.shape == "rectangle" and self.size[0] < self.size[1]:
            raise ValueError("a cloth's `size` gives its long side first; turn it with `yaw`")
        return self


class ClothModel(Strict):
    """A kind of cloth. It lies flat, centred on its origin, with its long side or its collar along x."""

    cloth: Sheet
    mass: Positive  # kg
    friction: Positive = 0.5
    colour: Colour = (0.8, 0.8, 0.8)


@dataclass(frozen=True, eq=False)
class Cloth:
    """A cloth in a scene."""

    model: ClothModel
    world_from_body: Array  # (4, 4)

    @property
    def size(self) -> tuple[float, float]:
        return self.model.cloth.size

    @property
    def thickness(self) -> float:
        return self.model.cloth.thickness

    @property
    def is_shirt(self) -> bool:
        return self.model.cloth.shape == "shirt"

    @property
    def widths(self) -> Array:
        """The metres (along,) between the ends of each row of its points."""
        return np.ptp(self._flat()[1], axis=1)

    @property
    def area(self) -> float:
        """The square metres that it covers when it lies flat."""
        return float(cell_areas(self.points()).sum()) if self.is_shirt else self.size[0] * self.size[1]

    def points(self) -> Array:
        """Return its middle surface (along, across, 3) at the start, in the world. The end rows are short edges.

        Below a shirt's sleeves, each row repeats its outermost points.
        """
        return apply(self.world_from_body, np.stack(np.broadcast_arrays(*self._flat(), self.thickness / 2), axis=-1))

    def _flat(self) -> tuple[Array, Array]:
        sides = (np.linspace(-side / 2, side / 2, round(side / SPACING) + 1) for side in self.size)
        (x, y), (length, width) = np.meshgrid(*sides, indexing="ij"), self.size
        if self.is_shirt:
            side, up = round(SLEEVE_OUT * (y.shape[1] - 1)), x / length + 0.5
            y = np.where(up < 1 - SLEEVE_ALONG - SPACING / length / 2, y.clip(y[0, side], y[0, -1 - side]), y)
            out = np.abs(y) / (NECK_WIDTH * width / 2)
            scoop, slope = np.maximum(1 - out**2, 0), (np.maximum(out - 1, 0) / (1 / NECK_WIDTH - 1)) ** 1.5
            x = x - length * up * (NECK_DEPTH * scoop * up + SLEEVE_DROP * slope)
        return x, y

    def triangles(self) -> Array:
        """Return indices (N, 3) into the flattened points. Diagonals alternate, so that no direction folds easier."""
        along, across, _ = self.points().shape
        triangles = []
        for row, column in np.ndindex(along - 1, across - 1):
            first = row * across + column
            a, b, c, d = np.roll([first, first + across, first + across + 1, first + 1], (row + column) % 2)
            triangles += [(a, b, c), (a, c, d)]
        wide = np.diff(number_points(self.points()), axis=1) > 0
        return np.array(triangles)[(wide[1:] & wide[:-1]).repeat(2)]


def cell_areas(points: Array) -> Array:
    """Measure each cell of points (..., along, across, 3) from above. One that lies face down counts as negative."""
    rising, falling = (
        points[..., 1:, 1:, :] - points[..., :-1, :-1, :],
        points[..., :-1, 1:, :] - points[..., 1:, :-1, :],
    )
    return np.cross(rising, falling)[..., 2] / 2


def number_points(points: Array) -> Array:
    """Number (...) the start points (..., 3) of a cloth or liquid in order. One that repeats the last shares its."""
    flat = points.reshape(-1, 3)
    return np.cumsum([0, *np.any(flat[1:] != flat[:-1], axis=1)]).reshape(points.shape[:-1])
