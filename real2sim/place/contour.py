"""The lines that a mesh shows to a camera: its outline and its creases, less what is hidden."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.core.camera import NEAREST_DEPTH, Camera
from wmbench.core.geometry import Array, apply, invert
from wmbench.render.mesh import Mesh

CREASE_ANGLE = np.radians(35)  # between two faces; the facets of round parts meet at less
SPACING = 3.0  # px between samples
HIDDEN_MARGIN = 1e-3  # of a sample's distance; the faces that it lies on must not hide it
OUTLINE_PROBE = 2.0  # px to each side of a sample, at which the silhouette is looked up
BORDER = 4.0  # px; samples nearer to the picture's border have no two sides to compare
_SUBPIXEL_BITS = 4

Posed = tuple[Mesh, Array]  # a mesh and its `world_from_model`


@dataclass(frozen=True, eq=False)
class Contour:
    """Samples along the visible lines."""

    ends: Array  # (N, 2), the vertices of the edge that each is on
    shares: Array  # (N, 1), how far along that edge
    pixels: Array  # (N, 2)
    normals: Array  # (N, 2), unit vectors in the picture; on the outline they point outwards
    outline: Array  # (N,), whether it has the object on one side only

    def __len__(self) -> int:
        return len(self.pixels)

    def points(self, mesh: Mesh) -> Array:
        """Locate the samples (N, 3) in the model's frame, on this mesh or one that differs only in its sizes."""
        return _interpolate(mesh.vertices, self.ends, self.shares)


def draw_silhouette(mesh: Mesh, world_from_model: Array, camera: Camera) -> Array:
    """Mark the pixels (height, width) that the mesh covers with 1, and the rest with 0."""
    pixels = camera.project(apply(world_from_model, mesh.vertices))
    mask = np.zeros((camera.height, camera.width), np.uint8)
    for piece in np.unique(mesh.pieces):
        hull = cv2.convexHull(np.rint(pixels[mesh.pieces == piece] * 2**_SUBPIXEL_BITS).astype(np.int32))
        cv2.fillConvexPoly(mask, hull, 1, shift=_SUBPIXEL_BITS)
    return mask


def sample_contour(mesh: Mesh, world_from_model: Array, camera: Camera, covers: Sequence[Posed] = ()) -> Contour:
    """Sample the lines that the camera sees of the mesh. `covers` are other objects that may hide some of it."""
    ends, faces = mesh.edges
    facing = _faces_eye(mesh, apply(invert(world_from_model), camera.position))[faces]
    sharp = np.vecdot(*mesh.face_normals[faces.T]) < np.cos(CREASE_ANGLE)
    world = apply(world_from_model, mesh.vertices)
    ahead = (world - camera.position) @ camera.rotation[:, 2] > NEAREST_DEPTH
    ends = ends[((facing[:, 0] != facing[:, 1]) | (sharp & facing[:, 0])) & ahead[ends].all(axis=1)]

    along = np.diff(camera.project(world)[ends], axis=1)[:, 0]
    lengths = np.linalg.norm(along, axis=1)
    reached = np.cumsum(lengths)
    stations = np.arange(SPACING / 2, lengths.sum(), SPACING)
    edge = np.searchsorted(reached, stations)
    ends, shares = ends[edge], (1 - (reached[edge] - stations) / lengths[edge])[:, None]
    normals = along[edge, ::-1] * [1, -1] / lengths[edge, None]
    points = _interpolate(world, ends, shares)
    pixels = camera.project(points)

    seen = camera.contains(pixels - BORDER) & camera.contains(pixels + BORDER)
    for cover in [(mesh, world_from_model), *covers]:
        seen[seen] = ~_is_hidden(points[seen], cover, camera.position)
    pixels, normals = pixels[seen], normals[seen]
    mask = draw_silhouette(mesh, world_from_model, camera)
    before, behind = (mask[*np.rint(pixels + side * OUTLINE_PROBE * normals).astype(int).T[::-1]] for side in (1, -1))
    normals[before > behind] *= -1
    return Contour(ends[seen], shares[seen], pixels, normals, before != behind)


def _interpolate(vertices: Array, ends: Array, shares: Array) -> Array:
    return vertices[ends[:, 0]] * (1 - shares) + vertices[ends[:, 1]] * shares


def _faces_eye(mesh: Mesh, eye: Array) -> Array:
    return np.sum((eye - mesh.vertices[mesh.faces[:, 0]]) * mesh.face_normals, axis=1) > 1e-9


def _is_hidden(points: Array, cover: Posed, eye: Array) -> Array:
    """Tell whether a triangle of the cover lies between the eye and each of the world points (N, 3)."""
    mesh, world_from_model = cover
    triangles = mesh.faces[_faces_eye(mesh, apply(invert(world_from_model), eye))]
    corners = (apply(world_from_model, mesh.vertices) - eye)[triangles]
    # A point as a sum of the rays to a triangle's corners: behind it if no weight is negative and they exceed 1.
    inverses = np.linalg.inv(corners).transpose(2, 0, 1).astype(np.float32)
    a, b, c = inverses @ (points - eye).T.astype(np.float32)
    return np.any((a >= 0) & (b >= 0) & (c >= 0) & (a + b + c > 1 + HIDDEN_MARGIN), axis=0)
