"""Decimation by vertex clustering: the vertices in each cell of a grid become one."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array
from wmbench.render.mesh import Mesh, has_three_corners, normalise

WELD = 1e-5  # m; a cell so small that it joins only the vertices that are the same
DARK = 0.3  # parts that are darker than this are merged among themselves, or the light ones would show through them
DAMPING = (
    0.02  # the pull of a cluster_to_planes vertex towards the mean of its group, beside that of their faces' planes
)


def cluster_to_means(mesh: Mesh, cell: float) -> Mesh:
    groups = _group((mesh.vertices - mesh.bounds[0]) / cell)
    return Mesh(_average(mesh.vertices, groups), groups[mesh.faces][has_three_corners(groups[mesh.faces])])


def cluster_to_indices(mesh: Mesh, cell: float) -> tuple[Array, Array]:
    """Choose the index of one vertex in each cell, and faces between those. They still fit if the mesh bends."""
    groups = _group(np.floor(mesh.vertices / cell))
    return np.unique(groups, return_index=True)[1], groups[mesh.faces][has_three_corners(groups[mesh.faces])]


def cluster_to_planes(mesh: Mesh, cell: float) -> Mesh:
    """Cluster vertices so that edges stay sharp, and normals and colours stay apart across them.

    `mesh` has three vertices of its own for each face.
    """
    place = _group(np.column_stack([np.floor(mesh.vertices / cell), mesh.colours.max(axis=1) < DARK]))
    vertex = _group(np.column_stack([place, np.round(mesh.normals * 1.4), np.round(mesh.colours.sum(axis=1) * 10)]))
    positions = _average(_minimise_quadrics(mesh, place)[place] if cell > WELD else mesh.vertices, vertex)
    result = Mesh(
        positions, vertex[mesh.faces], normalise(_average(mesh.normals, vertex)), _average(mesh.colours, vertex)
    )
    return result.select(has_three_corners(place[mesh.faces]))


def _minimise_quadrics(mesh: Mesh, groups: Array) -> Array:
    """Find each group's point (3,) nearest to the planes of its faces. A mean would wear the edges off."""
    middles = _average(mesh.vertices, groups)
    normals = np.repeat(mesh.face_normals, 3, axis=0)
    offsets = (normals * (mesh.vertices - middles[groups])).sum(axis=1, keepdims=True)
    squares = _average((normals[:, :, None] * normals[:, None]).reshape(-1, 9), groups).reshape(-1, 3, 3)
    pulls = _average(normals * offsets, groups)[..., None]
    return middles + np.linalg.solve(squares + DAMPING * np.eye(3), pulls)[..., 0]


def _group(rows: Array) -> Array:
    """Number (N,) the distinct ones of `rows` (N, D), without their fractions."""
    rows = (rows - rows.min(axis=0)).astype(int)
    return np.unique(np.ravel_multi_index(rows.T, rows.max(axis=0) + 1), return_inverse=True)[1]


def _average(values: Array, groups: Array) -> Array:
    return np.column_stack([np.bincount(groups, column) for column in values.T]) / np.bincount(groups)[:, None]
