"""Exact meshes of boxes, surfaces of revolution and a model's parts. Round parts are round, not an engine's staves."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product

import numpy as np
from numpy.typing import ArrayLike

from wmbench.core.geometry import Array, rotation_about_z, transform
from wmbench.core.scene.shapes import Box, Capsules, Crate, Cylinder, Imported, Part, Primitive, Sphere, Vessel
from wmbench.render.mesh import Mesh, grid_faces, has_three_corners, join, split_quads

RING_SEGMENTS = 48  # strays from a circle by 0.2% of its radius
ROD_SEGMENTS = 16  # rods are thin, and a model may have many
LATHE_SEGMENTS = 40  # around a vessel that is only looked at
CUBE_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_SIDES = ("-x", "+x", "-y", "+y", "-z", "+z")
_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])  # of each side


def box(half_sides: ArrayLike) -> Mesh:
    return Mesh(CUBE_CORNERS * half_sides, split_quads(_QUADS))


def cylinder(radius: float, bottom: float, top: float, segments: int) -> Mesh:
    return revolve([(0, bottom), (radius, bottom), (radius, top), (0, top)], segments)


def capsule(radius: float, half_length: float, segments: int) -> Mesh:
    angles = np.linspace(0, np.pi / 2, segments // 4 + 1)
    end = np.column_stack([radius * np.sin(angles), -half_length - radius * np.cos(angles)])
    return revolve(np.concatenate([end, end[::-1] * [1, -1]]), segments)


def sphere_profile(radius: float, bands: int) -> Array:
    """List the radii and heights (bands + 1, 2) of a ball that stands on the origin."""
    angles = np.linspace(0, np.pi, bands + 1)
    return radius * np.column_stack([np.sin(angles).round(12), 1 - np.cos(angles)])


def revolve(profile: ArrayLike, segments: int) -> Mesh:
    """Mesh the surface that a profile (N, 2) of radii and heights sweeps. It runs up the outside."""
    index = np.arange(len(np.asarray(profile)) * segments).reshape(-1, segments)
    poles = np.asarray(profile)[:, :1] == 0  # each is one vertex, so that the surface is closed
    faces = grid_faces(np.where(poles, index[:, :1], index), closed=True)
    return Mesh(sweep(profile, segments)[:, :-1].reshape(-1, 3), faces[has_three_corners(faces)])


def sweep(profile: ArrayLike, segments: int) -> Array:
    """Turn a profile (N, 2) of radii and heights about z, into rings (N, segments + 1, 3) that end where they start."""
    (radii, heights), angles = np.asarray(profile, float).T[..., None], np.linspace(0, 2 * np.pi, segments + 1)
    return np.stack(np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights), axis=-1)


def vessel_mesh(vessel: Vessel) -> Mesh:
    """Mesh a vessel from the middle of its underside. Its bands share no vertices, so that edges are shaded sharp."""
    outside = list(zip(vessel.radii, vessel.heights, strict=True))
    inside = [(radius - vessel.wall, max(z, vessel.floor)) for radius, z in reversed(outside)]
    profile = [(1e-4, 0.0), *outside, *inside, (1e-4, vessel.floor)]
    return join(revolve(band, LATHE_SEGMENTS) for band in pairwise(profile))


def mesh_solid(solid: Primitive) -> Mesh:
    """Mesh a convex solid in its object's frame."""
    if solid.hull:
        mesh = Mesh(solid.hull.vertices, solid.hull.faces)
    elif solid.kind == "box":
        mesh = box(solid.size)
    elif solid.kind == "capsule":
        mesh = capsule(solid.size[0], solid.size[1], ROD_SEGMENTS)
    else:
        mesh = cylinder(solid.size[0], -solid.size[1], solid.size[1], RING_SEGMENTS)
    return mesh.moved(solid.object_from_primitive)


def mesh_parts(parts: Sequence[Part]) -> Mesh:
    """Mesh a model's parts in its frame. Each of the mesh's `pieces` is a closed surface, and they may overlap."""
    return join(surface for part in parts for surface in _mesh_part(part))


def is_round(mesh: Mesh) -> bool:
    """Tell whether a result of `mesh_parts` looks the same at every yaw."""
    if len(mesh.vertices) % RING_SEGMENTS:
        return False
    rings = mesh.vertices.reshape(-1, RING_SEGMENTS, 3)
    return np.allclose(rings @ rotation_about_z(2 * np.pi / RING_SEGMENTS).T, np.roll(rings, -1, axis=1))


@lru_cache(maxsize=64)  # a search changes one part at a time
def _mesh_part(part: Part) -> list[Mesh]:
    match part:
        case Capsules() | Imported():
            return [mesh_solid(solid) for solid in part.primitives()]
        case Box() | Crate():
            mesh = _mesh_crate(part) if isinstance(part, Crate) else box(np.divide(part.size, 2))
            return [mesh.moved(transform(np.add(part.at, (0, 0, part.size[2] / 2))))]
        case Sphere():
            ball = revolve(sphere_profile(part.radius, RING_SEGMENTS // 2), RING_SEGMENTS)
            return [ball.moved(transform(part.at))]
        case Cylinder():
            return [cylinder(part.radius, 0, part.height, RING_SEGMENTS).moved(transform(part.at))]
        case Vessel():
            outer = zip(part.radii, part.heights, strict=True)
            levels = [*part.heights[part.heights > part.floor][::-1], part.floor]
            inner = [(float(np.interp(z, part.heights, part.radii)) - part.wall, z) for z in levels]
            return [revolve([(0, 0), *outer, *inner, (0, part.floor)], RING_SEGMENTS).moved(transform(part.at))]


def _mesh_crate(crate: Crate) -> Mesh:
    outer, side = CUBE_CORNERS * crate.size / 2, _SIDES.index(crate.open)
    inner, mouth, walls = outer - CUBE_CORNERS * crate.wall, _QUADS[side], np.delete(_QUADS, side, axis=0)
    inner[mouth, side // 2] = outer[mouth, side // 2]
    rim = grid_faces(np.array([mouth, mouth + 8]), closed=True)
    return Mesh(np.vstack([outer, inner]), np.vstack([split_quads(walls), split_quads(walls[:, ::-1] + 8), rim]))
