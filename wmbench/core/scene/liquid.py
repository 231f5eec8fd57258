"""A liquid, as equal frictionless spheres that start in a vessel."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count

import numpy as np
from pydantic import Field

from wmbench.core.geometry import Array, apply
from wmbench.core.scene.shapes import Vessel
from wmbench.utils.schema import Colour, Positive, Strict

PACKING = 0.55  # the share of the liquid's volume that its spheres fill, once they have settled in a cup


class Drops(Strict):
    particles: int = Field(default=60, ge=10, le=500)
    density: Positive = 1000.0  # kg/m^3


class LiquidModel(Strict):
    """An amount of liquid."""

    liquid: Drops
    mass: Positive  # kg
    colour: Colour = (0.3, 0.55, 0.9)

    @property
    def radius(self) -> float:
        """The radius of one particle, in metres."""
        volume = PACKING * self.mass / self.liquid.density / self.liquid.particles
        return float(np.cbrt(volume * 3 / (4 * np.pi)))


@dataclass(frozen=True, eq=False)
class Liquid:
    """A liquid in a scene. Its points are stacked loosely: an engine lets them settle before the clock starts."""

    model: LiquidModel
    container: str  # the object that it starts in
    points: Array  # (particles, 3) m, in the world


def fill(model: LiquidModel, vessel: Vessel, world_from_body: Array) -> Array:
    """Place particles (N, 3) in the world, in layers of rings in `vessel`. Raise `ValueError` if they do not fit."""
    radius, wanted = model.radius, model.liquid.particles
    points: list[tuple[float, float, float]] = []
    for layer in count():
        z = vessel.floor + radius * (2 * layer + 1)
        if z > vessel.height:
            raise ValueError(f"{model.mass:g} kg of liquid in {wanted} particles do not fit in its vessel")
        inner = np.interp([z - radius, z + radius], vessel.heights, vessel.radii).min() - vessel.wall
        for ring in np.arange(inner - radius, 0, -2 * radius):
            places = int(np.pi / np.arcsin(radius / ring)) if ring > radius else 1
            # Each layer is turned by a radian, so that no sphere balances on the one below.
            angles = layer + np.arange(places) * 2 * np.pi / places
            points += [(ring * np.cos(angle), ring * np.sin(angle), z) for angle in angles]
        if len(points) >= wanted:
            break
    return apply(world_from_body, np.add(points[:wanted], vessel.at))
