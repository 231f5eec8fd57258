"""A scene's start geometry with no names, masses or goal: all that the hand track may know of the objects."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wmbench.core.geometry import Array, apply, invert
from wmbench.core.scene.cloth import Cloth, ClothModel
from wmbench.core.scene.scene import Body, Hinge, Model, Scene, Slide
from wmbench.core.scene.shapes import Primitive

_TELLING = ("name", "colour", "finish", "look")  # what a part has besides its geometry


@dataclass(frozen=True, eq=False)
class Surfaces:
    table_height: float
    solids: tuple[Primitive, ...]  # posed in the world
    objects: tuple[Body | Cloth, ...] = ()  # the same geometry, object by object, with how each can move

    @classmethod
    def of(cls, scene: Scene) -> Surfaces:
        """Strip a scene to its geometry. Objects are ordered by place, since a task file lists its target first."""
        objects = [*map(_nameless, scene.bodies.values()), *map(_nameless, scene.cloths.values())]
        objects.sort(key=lambda thing: (*thing.world_from_body[:3, 3], repr(thing.model)))
        return cls(scene.table.height, tuple(solid for thing in objects for solid in solids_of(thing)), tuple(objects))

    def distance(self, points: Array) -> Array:
        """Measure from points (..., 3) to the nearest object; negative inside one. The table does not count."""
        nearest = np.full(points.shape[:-1], np.inf)
        for solid in self.solids:
            nearest = np.minimum(nearest, solid.distance(apply(invert(solid.object_from_primitive), points)))
        return nearest

    def top(self) -> float:
        """Return the height of the highest object."""
        return max([self.table_height, *(float(solid.bounds()[1, 2]) for solid in self.solids)])


def _nameless(thing: Body | Cloth) -> Body | Cloth:
    if isinstance(thing, Cloth):
        return Cloth(ClothModel(cloth=thing.model.cloth, mass=1), thing.world_from_body)
    model = thing.model
    parts = tuple(part.model_copy(update={key: None for key, _ in part if key in _TELLING}) for part in model.parts)
    slide = model.slide and Slide(axis=model.slide.axis, range=model.slide.range)
    hinge = model.hinge and Hinge(range=model.hinge.range, axis=model.hinge.axis, pivot=model.hinge.pivot)
    return Body(
        Model(parts=parts, mass=1, fixed=model.fixed, slide=slide, hinge=hinge), thing.world_from_body, thing.joint
    )


def solids_of(body: Body | Cloth) -> list[Primitive]:
    """List the object's primitives, posed in the world as it starts."""
    if isinstance(body, Cloth):
        return [Primitive("box", (*np.divide(body.size, 2), body.thickness), body.world_from_body)]
    pose = body.pose()
    return [solid.moved(pose) for solid in body.model.primitives()]
