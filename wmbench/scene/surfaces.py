"""A scene's start geometry with no names, masses or goal: all that the hand track may know of the objects."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wmbench.geometry import Array, apply, invert
from wmbench.scene.scene import Body, Scene
from wmbench.scene.shapes import Primitive


@dataclass(frozen=True, eq=False)
class Surfaces:
    table_height: float
    solids: tuple[Primitive, ...]  # posed in the world

    @classmethod
    def of(cls, scene: Scene) -> Surfaces:
        solids = [solid for body in scene.bodies.values() for solid in solids_of(body)]
        for cloth in scene.cloths.values():
            solids.append(Primitive("box", (*np.divide(cloth.size, 2), cloth.thickness), cloth.world_from_body))
        return cls(scene.table.height, tuple(solids))

    def distance(self, points: Array) -> Array:
        """From points (..., 3) to the nearest object; negative inside one. The table does not count."""
        nearest = np.full(points.shape[:-1], np.inf)
        for solid in self.solids:
            nearest = np.minimum(nearest, _distance(solid, apply(invert(solid.object_from_primitive), points)))
        return nearest

    def top(self) -> float:
        """The height of the highest object."""
        return max([self.table_height, *(float(solid.bounds()[1, 2]) for solid in self.solids)])


def solids_of(body: Body) -> list[Primitive]:
    """The object's primitives, posed in the world as it starts."""
    pose, solids = body.pose(), (s for part in body.model.parts for s in part.primitives())
    return [Primitive(solid.kind, solid.size, pose @ solid.object_from_primitive) for solid in solids]


def _distance(solid: Primitive, local: Array) -> Array:
    if solid.kind == "box":
        beyond = np.abs(local) - solid.size
    else:
        radius, half_length = solid.size
        across, along = np.hypot(local[..., 0], local[..., 1]), np.abs(local[..., 2]) - half_length
        if solid.kind == "capsule":
            return np.hypot(across, np.maximum(along, 0)) - radius
        beyond = np.stack([across - radius, along], axis=-1)
    return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0)
