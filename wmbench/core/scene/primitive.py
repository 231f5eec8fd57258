"""The convex solids that any engine has, and that every shape breaks down into."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import numpy as np

from wmbench.core.geometry import Array, apply, cross, transform

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_RING = np.stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES], axis=1)
_BALL = np.concatenate([_RING, _RING[:, [0, 2, 1]], _RING[:, [2, 0, 1]]])
_AROUND = np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)])
_BEVELS = _AROUND / np.linalg.norm(_AROUND, axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Hull:
    """A convex polyhedron around its own centre of mass."""

    vertices: Array  # (V, 3) m
    faces: Array  # (F, 3) counter-clockwise from outside
    planes: Array  # (P, 4) outward normals and offsets, of its faces and of bevels that touch its corners
    volume: float  # m^3

    def distance(self, points: Array) -> Array:
        """Measure from points (..., 3) to it; negative inside. Off a corner, this is up to a tenth too little."""
        flat, normals, offsets = points.reshape(-1, 3), self.planes[:, :3].T, self.planes[:, 3]
        chunks = np.array_split(flat, len(flat) // 4096 + 1)
        return np.concatenate([(chunk @ normals + offsets).max(axis=1) for chunk in chunks]).reshape(points.shape[:-1])


@dataclass(frozen=True, eq=False)
class Primitive:
    """A convex solid. `size` is a box's or hull's half extents, or the others' radius and half length (along z)."""

    kind: Literal["box", "cylinder", "capsule", "hull"]
    size: tuple[float, ...]
    object_from_primitive: Array  # (4, 4), at its centre of mass
    hull: Hull | None = None

    @classmethod
    def around(cls, points: Array) -> Primitive:
        """Make the convex hull of points (N, 3). Raise `ValueError` if they lie in one plane."""
        from scipy.spatial import ConvexHull, QhullError  # which is slow to import, and most scenes have no hull

        try:
            found = ConvexHull(points)
        except QhullError as error:
            raise ValueError("a hull needs four points that are not in one plane") from error
        inner = points[found.vertices].mean(axis=0)
        a, b, c = np.moveaxis(points[found.simplices] - inner, 1, 0)
        cones = np.vecdot(a, cross(b, c))
        centre = inner + np.average((a + b + c) / 4, axis=0, weights=np.abs(cones))
        used, faces = np.unique(np.where(cones[:, None] > 0, found.simplices, found.simplices[:, ::-1]), False, True)
        vertices = points[used] - centre
        normals = np.vstack([np.unique(found.equations[:, :3].round(9), axis=0), _BEVELS])
        planes = np.column_stack([normals, -(vertices @ normals.T).max(axis=0)])
        hull = Hull(vertices, faces.reshape(-1, 3), planes, float(found.volume))
        return cls("hull", tuple(np.ptp(vertices, axis=0) / 2), transform(centre), hull)

    @property
    def is_ball(self) -> bool:
        """Whether it is a capsule of no length, which engines call a sphere."""
        return self.kind == "capsule" and not self.size[1]

    def moved(self, new_from_object: Array) -> Primitive:
        return replace(self, object_from_primitive=new_from_object @ self.object_from_primitive)

    def volume(self) -> float:
        if self.hull:
            return self.hull.volume
        if self.kind == "box":
            return 8 * float(np.prod(self.size))
        radius, half_length = self.size
        return np.pi * radius**2 * (2 * half_length + (4 / 3 * radius if self.kind == "capsule" else 0))

    def bounds(self) -> Array:
        """Return the lowest and highest corner (2, 3) in the object's frame."""
        if self.hull:
            corners = apply(self.object_from_primitive, self.hull.vertices)
            return np.array([corners.min(axis=0), corners.max(axis=0)])
        rotation, centre = self.object_from_primitive[:3, :3], self.object_from_primitive[:3, 3]
        if self.kind == "box":
            reach = np.abs(rotation) @ self.size
        else:
            axis = np.abs(rotation[:, 2])
            across = 1.0 if self.kind == "capsule" else np.sqrt(np.maximum(1 - axis**2, 0))
            reach = axis * self.size[1] + across * self.size[0]
        return np.array([centre - reach, centre + reach])

    def distance(self, local: Array) -> Array:
        """Measure from points (..., 3) in its own frame to its surface; negative inside."""
        if self.hull:
            return self.hull.distance(local)
        if self.kind == "box":
            beyond = np.abs(local) - self.size
        else:
            radius, half_length = self.size
            across, along = np.hypot(local[..., 0], local[..., 1]), np.abs(local[..., 2]) - half_length
            if self.kind == "capsule":
                return np.hypot(across, np.maximum(along, 0)) - radius
            beyond = np.stack([across - radius, along], axis=-1)
        return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0)

    def corners(self) -> Array:
        """List points (K, 3) in the object's frame whose convex hull it is, or for a round one nearly is."""
        if self.hull:
            local = self.hull.vertices
        elif self.kind == "box":
            local = _CORNERS * self.size
        else:
            end, up = self.size[0] * (_BALL if self.kind == "capsule" else _RING), np.array([0, 0, self.size[1]])
            local = np.concatenate([end - up, end + up])
        return apply(self.object_from_primitive, local)
