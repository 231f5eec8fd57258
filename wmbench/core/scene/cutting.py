"""A rod that a blade can cut in two, such as a sausage. It is two halves from the start, which are joined."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wmbench.core.geometry import Array, apply, invert
from wmbench.core.scene.scene import Body, Scene
from wmbench.core.scene.shapes import Box, Capsules

THROUGH = 0.75  # of its thickness that the edge must pass; the rest tears
ASKEW = np.radians(45)  # the most by which a blade may differ from square to the rod


class Face(NamedTuple):
    """Where a half is joined to the other, in its own frame."""

    centre: Array  # (3,) m
    normal: Array  # (3,) towards the other half
    radius: float  # m
    reach: float  # m to either side, within which a blade parts the two


def halve(name: str, body: Body) -> dict[str, Body]:
    """Make a cuttable object into the halves `name` and `name_half`. Any other stays as it is."""
    model, rod = body.model, body.model.parts[0]
    if not model.cuttable or not isinstance(rod, Capsules):
        return {name: body}
    halves = rod.halves()
    first, second = (
        model.model_copy(update={"parts": (half,), "mass": model.mass * share, "cuttable": False})
        for half, share in zip(halves, _share_volume(halves), strict=True)
    )
    pose, other = body.world_from_body, f"{name}_half"
    return {name: Body(first, pose, kind=body.kind, joined=other), other: Body(second, pose, kind=body.kind)}


def list_knives(scene: Scene) -> list[str]:
    return [name for name, body in scene.bodies.items() if body.model.blade]


def face_of(half: Body) -> Face:
    rod = half.model.parts[0]
    assert isinstance(rod, Capsules)
    before, centre = np.add(rod.points[-2:], rod.at)
    reach = float(np.linalg.norm(centre - before))
    return Face(centre, (centre - before) / reach, rod.radii[-1], reach)


def blade_of(knife: Body) -> Box:
    return next(part for part in knife.model.parts if isinstance(part, Box) and part.name == knife.model.blade)


def measure_cut(blade: Box, world_from_knife: Array, face: Face, world_from_half: Array) -> Array:
    """Measure the share (...) of a rod's thickness that a blade's edge is past, at poses (..., 4, 4).

    It is 0 where the blade is not across the rod's middle segment.
    """
    pose, (thin, long) = invert(world_from_knife) @ world_from_half, np.argsort(blade.size[:2])
    centre, axis = apply(pose, face.centre) - blade.at, pose[..., :3, :3] @ face.normal
    square = np.abs(axis[..., thin]) > np.cos(ASKEW)
    aside = -centre[..., thin] / np.where(square, axis[..., thin], 1)
    crossing = centre + aside[..., None] * axis  # of the rod's axis with the blade's plane
    across = square & (np.abs(aside) <= face.reach) & (np.abs(crossing[..., long]) <= blade.size[long] / 2)
    return across * np.clip((crossing[..., 2] / face.radius + 1) / 2, 0, 1)


def _share_volume(halves: tuple[Capsules, Capsules]) -> list[float]:
    volumes = [sum(solid.volume() for solid in half.primitives()) for half in halves]
    return [volume / sum(volumes) for volume in volumes]
