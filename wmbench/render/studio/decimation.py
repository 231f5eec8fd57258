"""Meshes with fewer triangles, whose number is most of what a picture costs."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array
from wmbench.render.meshes import face_normals, unit
from wmbench.render.studio.mesh import Mesh, bare

WELD = 1e-5  # m; a cell so small that it joins only the vertices that are the same
DARK = 0.3  # parts that are darker than this are merged among themselves, or the light ones would show through them
STEADYING = 0.02  # the pull of a merged vertex towards the mean of its group, beside that of their faces' planes


def coarse_faces(vertices: Array, faces: Array, cell: float) -> tuple[Array, Array]:
    """The indices of one vertex in each cell of a grid, and faces between those. They still fit if the mesh bends."""
    groups = _groups(np.floor(vertices / cell))
    return np.unique(groups, return_index=True)[1], groups[faces][_whole(groups[faces])]


def merged(mesh: Mesh, cell: float) -> Mesh:
    """The vertices in each cell of a grid meet. Their normals and colours stay apart across edges.

    `mesh` has three vertices of its own for each face.
    """
    place = _groups(np.column_stack([np.floor(mesh.vertices / cell), mesh.colours.max(axis=1) < DARK]))
    vertex = _groups(np.column_stack([place, np.round(mesh.normals * 1.4), np.round(mesh.colours.sum(axis=1) * 10)]))
    positions = _means(_on_planes(mesh, place)[place] if cell > WELD else mesh.vertices, vertex)
    result = bare(positions, unit(_means(mesh.normals, vertex)), vertex[mesh.faces])
    return result.painted(_means(mesh.colours, vertex)).only(_whole(place[mesh.faces]))


def _whole(faces: Array) -> Array:
    return (faces != np.roll(faces, 1, axis=1)).all(axis=1)


def _on_planes(mesh: Mesh, groups: Array) -> Array:
    """For each group, the point (3,) nearest to the planes of its faces. A mean would wear the edges off."""
    middles = _means(mesh.vertices, groups)
    normals = np.repeat(unit(face_normals(mesh.vertices[mesh.faces])), 3, axis=0)
    offsets = (normals * (mesh.vertices - middles[groups])).sum(axis=1, keepdims=True)
    squares = _means((normals[:, :, None] * normals[:, None]).reshape(-1, 9), groups).reshape(-1, 3, 3)
    pulls = _means(normals * offsets, groups)[..., None]
    return middles + np.linalg.solve(squares + STEADYING * np.eye(3), pulls)[..., 0]


def _groups(rows: Array) -> Array:
    """A number (N,) for each distinct one of whole-numbered `rows` (N, D)."""
    rows = (rows - rows.min(axis=0)).astype(int)
    return np.unique(np.ravel_multi_index(rows.T, rows.max(axis=0) + 1), return_inverse=True)[1]


def _means(values: Array, groups: Array) -> Array:
    return np.column_stack([np.bincount(groups, column) for column in values.T]) / np.bincount(groups)[:, None]
