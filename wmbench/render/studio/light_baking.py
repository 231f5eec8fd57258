"""The light that reaches each vertex of things that keep their shape, worked out once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from wmbench.core.geometry import Array, rotation_with_z, transform
from wmbench.render.mesh import Mesh
from wmbench.render.studio.draw_meshes import Piece, draw_heights

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
BOUNCE = 0.3  # of the room's light, that comes from where something hides it
OFFSET = 1.5  # texels by which a vertex is lifted off its surface, so that it does not shade itself


def spread_directions(count: int, around: Array | None = None, spread: float = np.pi) -> Array:
    """Spread directions (count, 3) evenly within `spread` radians of `around`; by default over the sphere."""
    z, angles = 1 - (np.arange(count) + 0.5) / count * (1 - np.cos(spread)), np.arange(count) * GOLDEN_ANGLE
    rays = np.column_stack([np.sqrt(1 - z**2) * np.cos(angles), np.sqrt(1 - z**2) * np.sin(angles), z])
    return rays if around is None else rays @ rotation_with_z(around).T


def bake_visibility(mesh: Mesh, blockers: Sequence[Piece], rays: Array, side: int) -> Array:
    """Measure the share (V,) of the light along `rays` (N, 3) that passes `blockers`, in maps of `side` texels."""
    low, high = mesh.bounds
    radius = 0.51 * np.linalg.norm(high - low)
    lifted = (mesh.vertices + mesh.normals * OFFSET * 2 * radius / side).astype(np.float32)
    normals = mesh.normals.astype(np.float32)
    reached, total = np.zeros((2, len(lifted)), np.float32)
    for ray in rays:
        turn = rotation_with_z(ray).T / radius
        map_from_world = transform(np.array([0, 0, 2]) - turn @ (low + high) / 2, turn).astype(np.float32)
        heights = draw_heights(blockers, map_from_world, side)
        mapped = map_from_world[:3, :3] @ lifted.T + map_from_world[:3, 3:]
        column, row = np.clip((mapped[:2] + 1) * (side / 2), 0, side - 1).astype(np.int32)
        weight = np.maximum(normals @ ray.astype(np.float32), 0)
        reached += weight * (heights[row, column] < mapped[2] + 2 / side)
        total += weight
    return reached / np.maximum(total, 1e-6)


def bake_ambient(mesh: Mesh, blockers: Sequence[Piece], count: int, side: int) -> Array:
    """Measure the share (V,) of the light from all around that reaches each vertex."""
    return BOUNCE + (1 - BOUNCE) * bake_visibility(mesh, blockers, spread_directions(count), side)
