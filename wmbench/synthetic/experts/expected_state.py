"""Where an expert expects the objects to be as its plan goes on, and how much room they leave."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from wmbench.core.geometry import Array, apply
from wmbench.core.robot.fingers import Gripper
from wmbench.core.scene.scene import Model, Scene
from wmbench.core.scene.surfaces import Surfaces

TIP_OVER_TABLE = 0.002  # m


@dataclass
class ExpectedState:
    scene: Scene
    poses: dict[str, Array]  # `world_from_body` of each rigid object

    @classmethod
    def of(cls, scene: Scene) -> ExpectedState:
        return cls(scene, {name: body.pose() for name, body in scene.bodies.items()})

    @property
    def gripper(self) -> Gripper:
        return self.scene.robot_model.gripper

    @property
    def over_table(self) -> float:
        """The least metres between the tool centre and the table."""
        return self.gripper.finger_tip + TIP_OVER_TABLE

    def model(self, name: str) -> Model:
        return self.scene.bodies[name].model

    def centre(self, name: str, part: str | None = None) -> Array:
        return apply(self.poses[name], self.model(name).bounds(part).mean(axis=0))

    def span(self, name: str, part: str | None = None) -> tuple[float, float]:
        """Return the heights of its underside and its top."""
        low, high = apply(self.poses[name], self.model(name).bounds(part))[:, 2]
        return float(low), float(high)

    def top(self, without: Collection[str] = ()) -> float:
        return max([self.scene.table.height, *(self.span(name)[1] for name in self.poses if name not in without)])

    def clearance(self, points: Array, without: Collection[str] = ()) -> Array:
        """Measure from points (..., 3) to the nearest object or the table; negative inside one."""
        low, high = points.reshape(-1, 3).min(axis=0), points.reshape(-1, 3).max(axis=0)
        solids = [
            solid.moved(pose)
            for name, pose in self.poses.items()
            if name not in without and self._within(name, low, high)
            for solid in _solids(self.model(name))
        ]
        height = self.scene.table.height
        return np.minimum(Surfaces(height, tuple(solids)).distance(points), points[..., 2] - height)

    def _within(self, name: str, low: Array, high: Array) -> bool:
        """Tell whether the object may come near the box between two corners."""
        centre, reach = self.centre(name), np.linalg.norm(np.ptp(self.model(name).bounds(), axis=0))
        return bool(np.linalg.norm(centre - np.clip(centre, low, high)) < reach)


_solids = lru_cache(maxsize=256)(Model.primitives)


def centre_of_mass(model: Model) -> Array:
    solids = _solids(model)
    centres = [solid.object_from_primitive[:3, 3] for solid in solids]
    return np.average(centres, axis=0, weights=[solid.volume() for solid in solids])


@lru_cache(maxsize=256)
def outline_points(model: Model) -> tuple[Array, Array]:
    """Return the centres (N, 3) and radii (N,) of balls and points on the object's outside, in its own frame."""
    centres, radii = [], []
    for solid in _solids(model):
        if solid.hull:
            points = solid.hull.vertices
        elif solid.kind == "box":
            steps = (-1, 1) if len(_solids(model)) > 12 else (-1, 0, 1)  # a vessel's staves are close together
            points = np.array(list(product(steps, steps, (-1, 1)))) * solid.size
        elif solid.kind == "capsule":
            points = np.outer((-1, 0, 1), (0, 0, solid.size[1]))
        else:
            ring = [(0.0, 0.0), *((np.cos(angle), np.sin(angle)) for angle in np.arange(12) * np.pi / 6)]
            points = np.array([(x, y, z) for x, y in ring for z in (-1, 1)]) * np.take(solid.size, (0, 0, 1))
        centres.append(apply(solid.object_from_primitive, points))
        radii.append(np.full(len(points), solid.size[0] if solid.kind == "capsule" else 0.0))
    return np.concatenate(centres), np.concatenate(radii)
