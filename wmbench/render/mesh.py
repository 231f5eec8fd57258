"""The triangle mesh that renderers, exporters and shape fitting share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from wmbench.core.geometry import Array, cross

_ATTRIBUTES = {"normals": (3,), "colours": (3,), "uv": (2,), "light": (2,), "pieces": ()}  # their shapes at a vertex


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles with values at their vertices. A value that is given once holds for every vertex."""

    vertices: Array  # (V, 3) m
    faces: Array  # (F, 3) counter-clockwise from outside
    normals: Array = field(default_factory=lambda: np.zeros(3))  # (V, 3); zero in a mesh that is shaded flat
    colours: Array = field(default_factory=lambda: np.ones(3))  # (V, 3) sRGB from 0 to 1
    uv: Array = field(default_factory=lambda: np.zeros(2))  # (V, 2) m along the surface, by which a texture lies on it
    light: Array = field(default_factory=lambda: np.ones(2))  # (V, 2) shares of the room's light and of the lamp's
    pieces: Array = field(default_factory=lambda: np.array(0))  # (V,) the number of the joined mesh that it came from
    texture: Array | None = (
        None  # (H, W, 3) bytes that multiply its colours; `uv` is then in shares of it, from the top
    )

    def __post_init__(self) -> None:
        for name, shape in _ATTRIBUTES.items():
            object.__setattr__(self, name, np.broadcast_to(getattr(self, name), (len(self.vertices), *shape)))

    @property
    def triangles(self) -> Array:  # (F, 3 corners, 3)
        return self.vertices[self.faces]

    @property
    def bounds(self) -> Array:  # (2, 3), the lowest and the highest corner
        return np.array([self.vertices.min(axis=0), self.vertices.max(axis=0)])

    @cached_property
    def face_normals(self) -> Array:  # (F, 3) of length 1
        return normalise(area_normals(self.triangles))

    @cached_property
    def edges(self) -> tuple[Array, Array]:
        """List each edge of a closed mesh by its two vertices (E, 2), and by the two faces (E, 2) that meet in it."""
        halves = np.sort(self.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
        order = np.lexsort(halves.T)
        return halves[order[::2]], order.reshape(-1, 2) // 3

    def moved(self, pose: Array) -> Mesh:
        rotation = pose[:3, :3].T
        return replace(self, vertices=self.vertices @ rotation + pose[:3, 3], normals=self.normals @ rotation)

    def painted(self, colours: ArrayLike) -> Mesh:
        return replace(self, colours=np.asarray(colours))

    def select(self, kept: Array) -> Mesh:
        """Keep the faces in the mask `kept` (F,), and their vertices."""
        used, faces = np.unique(self.faces[kept], return_inverse=True)
        attributes = {name: getattr(self, name)[used] for name in _ATTRIBUTES}
        return Mesh(self.vertices[used], faces.reshape(-1, 3), **attributes)


def join(meshes: Iterable[Mesh]) -> Mesh:
    meshes = list(meshes)
    counts = [len(mesh.vertices) for mesh in meshes]
    faces = np.concatenate([mesh.faces + first for mesh, first in zip(meshes, np.cumsum([0, *counts]), strict=False)])
    arrays = {name: np.concatenate([getattr(mesh, name) for mesh in meshes]) for name in ("vertices", *_ATTRIBUTES)}
    return Mesh(faces=faces, **arrays | {"pieces": np.repeat(np.arange(len(meshes)), counts)})


def grid_mesh(vertices: Array, normals: Array, uv: Array) -> Mesh:
    """Mesh a grid (rows, columns, ...). Seen from outside with the rows rising, the columns run to the right."""
    faces = grid_faces(np.arange(vertices.size // 3).reshape(vertices.shape[:2]))
    return Mesh(vertices.reshape(-1, 3), faces, normals.reshape(-1, 3), uv=uv.reshape(-1, 2))


def grid_normals(vertices: Array) -> Array:
    return normalise(cross(np.gradient(vertices, axis=1), np.gradient(vertices, axis=0)))


def grid_faces(index: Array, closed: bool = False) -> Array:
    """Triangulate a grid (rows, columns) of vertex numbers. If it is `closed`, the last column meets the first."""
    index = np.column_stack([index, index[:, 0]]) if closed else index
    return split_quads(np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1))


def split_quads(quads: Array) -> Array:
    return quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def has_three_corners(faces: Array) -> Array:
    return (faces != np.roll(faces, 1, axis=1)).all(axis=1)


def area_normals(triangles: Array) -> Array:
    """Compute the normals of triangles (F, 3, 3), each twice as long as its area."""
    return cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def vertex_normals(mesh: Mesh) -> Array:
    """Average the normals (V, 3) of the faces around each vertex, by their areas."""
    normals = np.zeros_like(mesh.vertices)
    np.add.at(normals, mesh.faces, area_normals(mesh.triangles)[:, None])
    return normalise(normals)


def normalise(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)
