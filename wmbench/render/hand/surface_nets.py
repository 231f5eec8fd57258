"""Meshing the surface on which a function is zero (Gibson's surface nets)."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from wmbench.core.geometry import Array
from wmbench.render.mesh import Mesh, normalise, split_quads

Field = Callable[[Array, Array, Array], Array]  # of x, y and z; negative inside, and about a distance near the surface
PROBE = 0.0008  # m either way, over which a normal is taken
SETTLING = 3  # steps that bring a cell's vertex onto the surface


def mesh_isosurface(field: Field, axes: Sequence[Array]) -> Mesh:
    """Mesh the surface on which `field` is zero, on a grid whose `axes` need not be even."""
    inside = field(*np.ix_(*(axis.astype(np.float32) for axis in axes))) < 0
    quads = np.concatenate([_find_quads(inside, axis) for axis in range(3)])
    cells, corners = np.unique(np.ravel_multi_index(quads.reshape(-1, 3).T, inside.shape), return_inverse=True)
    indices = np.unravel_index(cells, inside.shape)
    vertices = np.column_stack([(axis[i] + axis[i + 1]) / 2 for axis, i in zip(axes, indices, strict=True)])
    for _ in range(SETTLING):
        vertices -= field(*vertices.T)[:, None] * _normals(field, vertices)
    return Mesh(vertices, split_quads(corners.reshape(-1, 4)), _normals(field, vertices))


def _find_quads(inside: Array, axis: int) -> Array:
    """Find the four cells (N, 4, 3) around each edge along `axis` that the surface crosses, inside the grid."""
    u, v = np.eye(3, dtype=int)[[(axis + 1) % 3, (axis + 2) % 3]]
    edges = np.argwhere(np.diff(inside, axis=axis))
    edges = edges[((edges >= u + v) & (edges < np.subtract(inside.shape, 1))).all(axis=1)]
    around = edges[:, None] - [u + v, v, 0 * u, u]
    return np.where(inside[tuple(edges.T)][:, None, None], around, around[:, ::-1])


def _normals(field: Field, points: Array) -> Array:
    probes = (points + PROBE * np.concatenate([np.eye(3), -np.eye(3)])[:, None]).astype(np.float32)
    values = field(probes[..., 0], probes[..., 1], probes[..., 2])
    return normalise((values[:3] - values[3:]).T)
