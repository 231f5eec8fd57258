"""Every object that can move as a few point masses, so that rigid ones, cloth and liquid are measured alike."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from wmbench.core.geometry import Array, apply
from wmbench.core.rollout import Rollout
from wmbench.core.scene.scene import Model
from wmbench.core.scene.shapes import Primitive


def point_masses(rollout: Rollout) -> dict[str, tuple[Array, float]]:
    """The points (T, N, 3) of each, and its whole mass, which they share equally."""
    scene = rollout.scene
    found = {
        name: (apply(rollout.world_from_body[name][:, None], _equivalent(body.model)), body.model.mass)
        for name, body in scene.bodies.items()
        if not body.model.fixed
    }
    for name, points in rollout.points.items():
        soft = scene.cloths[name] if name in scene.cloths else scene.liquids[name]
        found[name] = (points.reshape(len(points), -1, 3), soft.model.mass)
    return found


@lru_cache(maxsize=256)
def _equivalent(model: Model) -> Array:
    """Six points (6, 3) with the object's centre of mass and inertia."""
    solids = [solid for part in model.parts for solid in part.primitives()]
    points = np.concatenate([apply(solid.object_from_primitive, _star(np.diag(_spread(solid)))) for solid in solids])
    weights = np.repeat([solid.volume() for solid in solids], 6)
    variances, axes = np.linalg.eigh(np.cov(points.T, aweights=weights, bias=True))
    return np.average(points, axis=0, weights=weights) + _star((axes * np.sqrt(variances.clip(min=0))).T)


def _star(deviations: Array) -> Array:
    """Six points whose standard deviations are the rows of `deviations` (3, 3)."""
    return np.sqrt(3) * np.concatenate([deviations, -deviations])


def _spread(solid: Primitive) -> Array:
    """The standard deviations (3,) of its mass. A capsule is taken as a cylinder of its volume."""
    if solid.kind == "box":
        return np.divide(solid.size, np.sqrt(3))
    radius = solid.size[0]
    return np.array([radius / 2, radius / 2, solid.volume() / (2 * np.pi * radius**2) / np.sqrt(3)])
