"""A rectangle of cloth, as a grid of points that any engine can join into a sheet."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from wmbench.core.geometry import Array, apply
from wmbench.utils.schema import Colour, Positive, Strict

SPACING = 0.021  # m between points, about a finger pad's width; open fingers then span four cells
THICKNESS = 0.004  # m, as contacts see it, unless the sheet gives another

Side = Annotated[float, Field(ge=0.05, le=1.0)]  # m; a larger sheet has too many points to simulate


class Sheet(Strict):
    size: tuple[Side, Side]  # long, then short
    thickness: Annotated[float, Field(ge=0.002, le=0.012)] = THICKNESS  # m; well under the spacing of its points

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.size[0] < self.size[1]:
            raise ValueError("a cloth's `size` gives its long side first; turn it with `yaw`")
        return self


class ClothModel(Strict):
    """A kind of cloth. It lies flat, centred on its origin, with its long side along x."""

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

    def points(self) -> Array:
        """Return its middle surface (along, across, 3) at the start, in the world. The end rows are short edges."""
        x, y = (np.linspace(-side / 2, side / 2, round(side / SPACING) + 1) for side in self.size)
        return apply(self.world_from_body, np.stack(np.broadcast_arrays(x[:, None], y, self.thickness / 2), axis=-1))

    def triangles(self) -> Array:
        """Return indices (N, 3) into the flattened points. Diagonals alternate, so that no direction folds easier."""
        along, across, _ = self.points().shape
        triangles = []
        for row, column in np.ndindex(along - 1, across - 1):
            first = row * across + column
            a, b, c, d = np.roll([first, first + across, first + across + 1, first + 1], (row + column) % 2)
            triangles += [(a, b, c), (a, c, d)]
        return np.array(triangles)
