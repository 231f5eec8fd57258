"""A lump as one smooth surface, which is moved until the photos agree with it best."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import fast_simplification
import numpy as np
from scipy import ndimage

from real2sim.objects.convex_cover import signed_distance
from real2sim.objects.photo_consistency import PhotoConsistency
from real2sim.objects.shape_candidates import Shape
from wmbench.core.geometry import Array
from wmbench.core.scene.shapes import Part
from wmbench.render.hand.surface_nets import mesh_isosurface
from wmbench.render.mesh import Mesh, vertex_normals
from wmbench.render.primitives import mesh_parts

GRID, BLEND = 0.6, 0.7  # cells between the samples of a shape; samples over which its pieces are blended
FACES = 2000
ROUNDS = ((3.0, 0.6), (2.0, 0.5), (2.0, 0.25))  # the radius of the bumps that are tried, and their height, in cells
MOST_BUMPS, MOST_STEPS = 80, 3  # in a round; of one bump
LEAST_GAIN = 3e-4  # of the error; a bump that gains less only fits the noise


def fit_surface(shape: Shape, photos: PhotoConsistency, cell: float) -> Mesh:
    """Fit a closed surface, in the object's frame, to the photos. It starts from the pieces that cover the lump."""
    parts, pose = shape
    return refine_surface(blend_parts(parts, cell), pose, photos, cell)


def blend_parts(parts: Sequence[Part], cell: float) -> Mesh:
    """Mesh one closed skin over parts that overlap."""
    step, (low, high) = GRID * cell, mesh_parts(parts).bounds
    axes = [np.arange(a - 4 * step, b + 5 * step, step) for a, b in zip(low, high, strict=True)]
    distances = signed_distance(parts, np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1))
    smooth = ndimage.gaussian_filter(distances, BLEND)

    def field(*place: Array) -> Array:
        index = np.broadcast_arrays(*((one - axis[0]) / step for one, axis in zip(place, axes, strict=True)))
        return ndimage.map_coordinates(smooth, index, order=1, mode="nearest")

    mesh = mesh_isosurface(field, axes)
    if len(mesh.faces) <= FACES:
        return Mesh(mesh.vertices, mesh.faces)
    vertices, faces = fast_simplification.simplify(mesh.vertices / cell, mesh.faces, target_count=FACES, agg=4)
    return Mesh(vertices * cell, faces.astype(np.int64))


def refine_surface(mesh: Mesh, pose: Array, photos: PhotoConsistency, cell: float) -> Mesh:
    """Raise or sink one smooth bump after another, wherever that lowers the photos' error."""
    least = photos.mesh_error(mesh, pose)
    for radius, height in ROUNDS:
        normals = vertex_normals(mesh)
        for centre in _spread(mesh.vertices, radius * cell):
            near = np.exp(-np.square((mesh.vertices - mesh.vertices[centre]) / (radius * cell)).sum(axis=1))
            bump = height * cell * (near * (normals @ normals[centre]).clip(min=0))[:, None] * normals[centre]
            for way in (1, -1):
                start = least
                for _ in range(MOST_STEPS):
                    moved = replace(mesh, vertices=np.maximum(mesh.vertices + way * bump, (-np.inf, -np.inf, 0)))
                    if not (error := photos.mesh_error(moved, pose)) < (1 - LEAST_GAIN) * least:
                        break
                    mesh, least = moved, error
                if least < start:
                    break
    return mesh


def _spread(points: Array, gap: float) -> list[int]:
    """Choose points, each the furthest from those before, until all are within `gap` of one."""
    chosen, away = list[int](), np.full(len(points), np.inf)
    while away.max() > gap and len(chosen) < MOST_BUMPS:
        chosen.append(int(away.argmax()))
        away = np.minimum(away, np.linalg.norm(points - points[chosen[-1]], axis=1))
    return chosen
