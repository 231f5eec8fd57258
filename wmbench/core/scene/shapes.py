"""The shapes that objects are made of. Each breaks down into convex primitives that any engine has."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from wmbench.core.geometry import Array, rotation_about_z, rotation_with_z, transform
from wmbench.core.scene.imported import Hollow, Look, Solid
from wmbench.core.scene.primitive import Primitive as Primitive
from wmbench.utils.schema import Colour, Finish, Name, Positive, Size, Strict, Vector

WALL_SEGMENTS = 16  # boxes around a vessel; a finger pad then meets one flat box


class _Part(Strict):
    name: Name | None = None
    at: Vector = (0.0, 0.0, 0.0)  # the middle of the part's underside, in the object's frame
    colour: Colour | None = None
    finish: Finish | None = None

    def _box(self, size: Array | tuple[float, ...], centre: Array | tuple[float, ...]) -> Primitive:
        return Primitive("box", tuple(np.divide(size, 2)), transform(np.add(self.at, centre)))

    def _disc(self, radius: float, height: float) -> Primitive:
        return Primitive("cylinder", (radius, height / 2), transform(np.add(self.at, (0, 0, height / 2))))


class Box(_Part):
    shape: Literal["box"] = "box"
    size: Size

    def primitives(self) -> list[Primitive]:
        return [self._box(self.size, (0, 0, self.size[2] / 2))]


class Cylinder(_Part):
    shape: Literal["cylinder"] = "cylinder"
    radius: Positive
    height: Positive

    def primitives(self) -> list[Primitive]:
        return [self._disc(self.radius, self.height)]


class Sphere(_Part):
    shape: Literal["sphere"] = "sphere"
    radius: Positive

    def primitives(self) -> list[Primitive]:
        return [Primitive("capsule", (self.radius, 0.0), transform(np.add(self.at, (0, 0, self.radius))))]


class Capsules(_Part):
    """A bent rod through `points`, with one radius a segment."""

    shape: Literal["capsules"] = "capsules"
    points: tuple[Vector, ...] = Field(min_length=2)
    radii: tuple[Positive, ...]
    cut: bool = False  # whether it ends in a flat face at its last point

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.radii) != len(self.points) - 1 or any(a == b for a, b in pairwise(self.points)):
            raise ValueError("capsules need distinct points, and one radius fewer than points")
        return self

    def primitives(self) -> list[Primitive]:
        segments = zip(pairwise(np.add(self.points, self.at)), self.radii, strict=True)
        solids = [
            Primitive("capsule", (r, float(np.linalg.norm(b - a)) / 2), transform((a + b) / 2, rotation_with_z(b - a)))
            for (a, b), r in segments
        ]
        return [*solids[:-1], replace(solids[-1], kind="cylinder")] if self.cut else solids

    def halves(self) -> tuple[Capsules, Capsules]:
        """Split it in the middle of its middle segment. Each half runs from its own end to there."""
        kept = len(self.radii) // 2 + 1
        face = tuple(np.mean(self.points[kept - 1 : kept + 1], axis=0).tolist())
        first, second = (
            self.model_copy(update={"points": (*points[:kept], face), "radii": radii[:kept], "cut": True})
            for points, radii in ((self.points, self.radii), (self.points[::-1], self.radii[::-1]))
        )
        return first, second


class Vessel(_Part):
    """A cup, plate or bin: round, hollow and open at the top. `radii` are outer, evenly spaced from foot to rim."""

    shape: Literal["vessel"] = "vessel"
    height: Positive
    radii: tuple[Positive, ...] = Field(min_length=2)
    wall: Positive
    floor: Positive

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.wall >= min(self.radii) or self.floor >= self.height:
            raise ValueError("a vessel's wall must be thinner than its radii, and its floor than its height")
        return self

    @property
    def heights(self) -> Array:
        return np.linspace(0, self.height, len(self.radii))

    def primitives(self) -> list[Primitive]:
        solids = [self._disc(self.radii[0], self.floor)]
        for low, high in pairwise(np.stack([self.radii, np.zeros(len(self.radii)), self.heights], axis=1)):
            rotation = rotation_with_z(high - low, y_towards=(0, 1, 0))
            centre = (low + high) / 2 - rotation[:, 0] * self.wall / 2
            half_width = max(low[0], high[0]) * np.tan(np.pi / WALL_SEGMENTS)
            # Shortened so that no corner of a leaning stave reaches below the foot.
            half_length = np.linalg.norm(high - low) / 2 - self.wall / 4
            for angle in np.arange(WALL_SEGMENTS) * 2 * np.pi / WALL_SEGMENTS:
                pose = transform(self.at, rotation_about_z(angle)) @ transform(centre, rotation)
                solids.append(Primitive("box", (self.wall / 2, half_width, float(half_length)), pose))
        return solids

    def holds(self, points: Array) -> Array:
        """Tell whether object-frame points (..., 3) are in the hollow, below the rim."""
        local = points - self.at
        within = np.hypot(local[..., 0], local[..., 1]) < np.interp(local[..., 2], self.heights, self.radii)
        return within & (local[..., 2] > 0) & (local[..., 2] < self.height)

    def is_under(self, points: Array) -> Array:
        """Tell whether object-frame points (..., 3) are in the hollow, or straight above it."""
        return self.holds(np.minimum(points, (np.inf, np.inf, self.at[2] + self.height - 1e-6)))


class Crate(_Part):
    """A hollow box that lacks one face: the top for a tray, a side for the cabinet that it slides in."""

    shape: Literal["crate"] = "crate"
    size: Size
    wall: Positive
    open: Literal["+z", "+x", "-x", "+y", "-y"] = "+z"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if 2 * self.wall >= min(self.size):
            raise ValueError("a crate's walls must leave room inside it")
        return self

    def primitives(self) -> list[Primitive]:
        solids = []
        for axis, letter in enumerate("xyz"):
            for sign, symbol in ((-1, "-"), (1, "+")):
                if symbol + letter != self.open:
                    size, centre = np.array(self.size), np.array([0, 0, self.size[2] / 2])
                    size[axis] = self.wall
                    centre[axis] += sign * (self.size[axis] - self.wall) / 2
                    solids.append(self._box(size, centre))
        return solids

    def holds(self, points: Array) -> Array:
        """Tell whether object-frame points (..., 3) are between the walls."""
        local = points - self.at - np.array([0, 0, self.size[2] / 2])
        return np.all(np.abs(local) < np.divide(self.size, 2), axis=-1)

    def is_under(self, points: Array) -> Array:
        """Tell whether object-frame points (..., 3) are between the walls, or straight above that space."""
        return self.holds(np.minimum(points, (np.inf, np.inf, self.at[2] + self.size[2] - 1e-6)))


class Imported(_Part):
    """What loading a suite makes of a `mesh`. Several parts may share one look, which is drawn once."""

    shape: Literal["imported"] = "imported"
    solids: tuple[Solid, ...] = Field(min_length=1)
    hollows: tuple[Hollow, ...] = ()  # largest first
    look: Look | None = None  # without one, its solids are drawn

    def primitives(self) -> list[Primitive]:
        return list(_place_solids(self.solids, self.at))

    def placed_hollows(self) -> list[Hollow]:
        """List its hollows in the object's frame."""
        return [one.model_copy(update={"at": tuple(np.add(one.at, self.at).tolist())}) for one in self.hollows]


@lru_cache(maxsize=256)
def _place_solids(solids: tuple[Solid, ...], at: Vector) -> list[Primitive]:
    return [solid.primitive().moved(transform(at)) for solid in solids]


Shape = Box | Cylinder | Sphere | Capsules | Vessel | Crate
Part = Annotated[Shape | Imported, Field(discriminator="shape")]
