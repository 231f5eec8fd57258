"""Models as triangle meshes. Round parts are truly round here, unlike the staves that an engine collides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from wmbench.core.geometry import Array, apply, transform
from wmbench.core.scene.shapes import Box, Capsules, Crate, Cylinder, Part, Primitive, Vessel

RING_SEGMENTS = 48  # strays from a circle by 0.2% of its radius
ROD_SEGMENTS = 16  # rods are thin, and a model may have many
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_FACES = {  # anticlockwise, seen from outside
    "-x": (0, 1, 3, 2),
    "+x": (4, 6, 7, 5),
    "-y": (0, 4, 5, 1),
    "+y": (2, 3, 7, 6),
    "-z": (0, 2, 6, 4),
    "+z": (1, 5, 7, 3),
}

Surface = tuple[Array, Array]  # vertices (V, 3) and quadrilaterals (Q, 4)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Closed surfaces in a model's frame, which may overlap."""

    vertices: Array  # (V, 3)
    triangles: Array  # (T, 3), anticlockwise from outside
    pieces: Array  # (V,), the surface that each vertex belongs to
    round: bool  # whether it looks the same at every yaw

    @cached_property
    def normals(self) -> Array:
        a, b, c = self.vertices[self.triangles.T]
        normals = np.cross(b - a, c - a)
        return normals / np.linalg.norm(normals, axis=1, keepdims=True)

    @cached_property
    def edges(self) -> tuple[Array, Array]:
        """Each edge's two vertices (E, 2), and the two triangles (E, 2) that meet in it."""
        halves = np.sort(self.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
        order = np.lexsort(halves.T)
        return halves[order[::2]], order.reshape(-1, 2) // 3

    @property
    def bounds(self) -> Array:
        """Lowest and highest corner (2, 3)."""
        return np.array([self.vertices.min(axis=0), self.vertices.max(axis=0)])


def mesh_of(parts: Sequence[Part]) -> Mesh:
    surfaces = [surface for part in parts for surface in _surfaces(part)]
    counts = [len(vertices) for vertices, _ in surfaces]
    quads = np.concatenate([q + first for (_, q), first in zip(surfaces, np.cumsum([0, *counts[:-1]]), strict=True)])
    triangles = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Mesh(
        np.concatenate([vertices for vertices, _ in surfaces]),
        triangles[np.all(triangles != np.roll(triangles, 1, axis=1), axis=1)],  # quads at a pole have three corners
        np.repeat(np.arange(len(surfaces)), counts),
        all(isinstance(part, Cylinder | Vessel) and not any(part.at[:2]) for part in parts),
    )


@lru_cache(maxsize=64)  # a search changes one part at a time
def _surfaces(part: Part) -> list[Surface]:
    match part:
        case Box():
            return [(_block(part.size) + part.at, np.array(list(_FACES.values())))]
        case Crate():
            return [_crate(part)]
        case Cylinder():
            return [_revolved([(0, 0), (part.radius, 0), (part.radius, part.height), (0, part.height)], part.at)]
        case Vessel():
            outer = list(zip(part.radii, part.heights, strict=True))
            levels = [*part.heights[part.heights > part.floor][::-1], part.floor]
            inner = [(float(np.interp(z, part.heights, part.radii)) - part.wall, z) for z in levels]
            return [_revolved([(0, 0), *outer, *inner, (0, part.floor)], part.at)]
        case Capsules():
            return [_rod(solid) for solid in part.primitives()]


def _block(size: tuple[float, float, float]) -> Array:
    return (_CORNERS + np.array([0, 0, 1])) * size / 2


def _crate(crate: Crate) -> Surface:
    outer = _block(crate.size)
    inner = outer - _CORNERS * crate.wall
    mouth, axis = list(_FACES[crate.open]), "xyz".index(crate.open[1])
    inner[mouth, axis] = outer[mouth, axis]
    walls = np.array([face for name, face in _FACES.items() if name != crate.open])
    rim = [(a, b, b + 8, a + 8) for a, b in zip(mouth, np.roll(mouth, -1), strict=True)]
    return np.concatenate([outer, inner]) + crate.at, np.concatenate([walls, walls[:, ::-1] + 8, rim])


def _rod(capsule: Primitive) -> Surface:
    radius, half_length = capsule.size
    angles = np.linspace(0, np.pi / 2, ROD_SEGMENTS // 4 + 1)
    end = np.stack([radius * np.sin(angles), -half_length - radius * np.cos(angles)], axis=1)
    vertices, quads = _revolved(np.concatenate([end, end[::-1] * [1, -1]]), (0, 0, 0), ROD_SEGMENTS)
    return apply(capsule.object_from_primitive, vertices), quads


def _revolved(
    profile: Sequence[tuple[float, float]] | Array, at: tuple[float, float, float], segments: int = RING_SEGMENTS
) -> Surface:
    """The surface swept by a profile of (radius, height) that starts and ends on the axis."""
    radii, heights = np.array(profile, dtype=float).T
    angles = np.arange(segments) * 2 * np.pi / segments
    rings = np.stack(
        [np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles)), np.outer(heights, angles**0)], 2
    )
    index = np.arange(len(radii) * segments).reshape(-1, segments)
    index[[0, -1]] = index[[0, -1], :1]
    following = np.roll(index, -1, axis=1)
    quads = np.stack([index[:-1], following[:-1], following[1:], index[1:]], axis=-1).reshape(-1, 4)
    return apply(transform(at), rings.reshape(-1, 3)), quads
