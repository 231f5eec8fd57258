"""Cloth and liquid in MuJoCo. Each of their points is a body that slides along the world's axes."""

from __future__ import annotations

import mujoco
import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.scene.cloth import Cloth, number_points
from wmbench.core.scene.liquid import Liquid

# Together 30 N/m against stretching, and 2.5e-5 N m against bending. A softer sheet shrinks between the fingers instead
# of rising in a ridge; a stiffer one stays standing where it was let go.
CLOTH_YOUNG = 1e4  # Pa
CLOTH_SHELL = 0.003  # m
CLOTH_DAMPING = 0.01  # s
LIQUID_DRAG_TIME = 0.5  # s in which a particle loses its speed; stands in for viscosity, and stops a spill
POINT_MARK = "#"  # in a body's name, between the object and the point's number


def add_cloth(spec: mujoco.MjSpec, name: str, cloth: Cloth) -> None:
    numbers = number_points(cloth.points()).ravel()
    points = cloth.points().reshape(-1, 3)[np.unique(numbers, return_index=True)[1]]
    bodies = _add_points(spec, name, points, cloth.model.mass)
    spec.add_flex(
        name=name,
        dim=2,
        vertbody=[body.name for body in bodies],
        elem=numbers[cloth.triangles()].ravel(),
        radius=cloth.thickness / 2,
        young=CLOTH_YOUNG,
        thickness=CLOTH_SHELL,
        damping=CLOTH_DAMPING,
        elastic2d=3,  # both stretching and bending
        selfcollide=mujoco.mjtFlexSelf.mjFLEXSELF_AUTO,
        friction=[cloth.model.friction, 0.005, 0.0001],
        rgba=[*cloth.model.colour, 1],
    )


def add_liquid(spec: mujoco.MjSpec, name: str, liquid: Liquid) -> None:
    for body in _add_points(spec, name, liquid.points, liquid.model.mass, LIQUID_DRAG_TIME):
        # Without the priority, the other surface's friction would apply.
        body.add_geom(size=[liquid.model.radius, 0, 0], condim=1, priority=1, rgba=[*liquid.model.colour, 1])


def point_bodies(model: mujoco.MjModel, name: str, points: Array) -> Array:
    """Look up the bodies' numbers (...) of the cloth or liquid whose start is `points` (..., 3)."""
    return model.body(f"{name}{POINT_MARK}0").id + number_points(points)


def _add_points(
    spec: mujoco.MjSpec, name: str, points: Array, mass: float, drag_time: float = np.inf
) -> list[mujoco.MjsBody]:
    bodies, each = [], mass / len(points)
    for index, point in enumerate(points):
        body = spec.worldbody.add_body(name=f"{name}{POINT_MARK}{index}", pos=point)
        # A point never turns, but the compiler wants an inertia.
        body.explicitinertial, body.mass, body.ipos, body.inertia = True, each, [0, 0, 0], [1e-9] * 3
        for axis in np.eye(3):
            body.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis).damping[0] = each / drag_time
        bodies.append(body)
    return bodies
