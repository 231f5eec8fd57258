"""Triangles with all that the studio's shader reads."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from wmbench.core.geometry import Array


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Array  # (V, 3) m
    normals: Array  # (V, 3)
    faces: Array  # (F, 3) counter-clockwise from outside
    colours: Array  # (V, 3) from 0 to 1, as a screen shows them
    unrolled: Array  # (V, 2) m along the surface, by which a texture is laid on it
    light: Array  # (V, 2) the shares of the room's light and of the lamp's that reach each vertex

    def moved(self, pose: Array) -> Mesh:
        rotation = pose[:3, :3].T
        return replace(self, vertices=self.vertices @ rotation + pose[:3, 3], normals=self.normals @ rotation)

    def painted(self, colours: ArrayLike) -> Mesh:
        return replace(self, colours=np.broadcast_to(colours, self.vertices.shape))

    def only(self, kept: Array) -> Mesh:
        """With the faces in the mask `kept` (F,), and their vertices."""
        used, faces = np.unique(self.faces[kept], return_inverse=True)
        rest = self.colours[used], self.unrolled[used], self.light[used]
        return Mesh(self.vertices[used], self.normals[used], faces.reshape(-1, 3), *rest)


def bare(vertices: Array, normals: Array, faces: Array, unrolled: Array | None = None) -> Mesh:
    """A white mesh in full light."""
    unrolled = np.zeros((len(vertices), 2)) if unrolled is None else unrolled
    return Mesh(vertices, normals, faces, np.ones_like(vertices), unrolled, np.ones_like(unrolled))


def patch(vertices: Array, normals: Array, unrolled: Array) -> Mesh:
    """Of a grid (rows, columns, ...). Seen from outside with the rows rising, the columns run to the right."""
    index = np.arange(vertices.size // 3).reshape(vertices.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return bare(vertices.reshape(-1, 3), normals.reshape(-1, 3), faces, unrolled.reshape(-1, 2))


def join(meshes: Iterable[Mesh]) -> Mesh:
    meshes = list(meshes)
    firsts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])])
    names = ("vertices", "normals", "colours", "unrolled", "light")
    arrays = {name: np.concatenate([getattr(mesh, name) for mesh in meshes]) for name in names}
    return Mesh(
        faces=np.concatenate([mesh.faces + first for mesh, first in zip(meshes, firsts, strict=True)]), **arrays
    )
