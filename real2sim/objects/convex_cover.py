"""Any lump as a few capsules and boxes, each the one that fills the most of what is left."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.spatial import ConvexHull

from real2sim.objects.shape_candidates import Guess, Shape, fit_footprint
from real2sim.objects.space_carving import Blob
from wmbench.core.geometry import Array, apply, invert
from wmbench.core.scene.shapes import Box, Capsules, Part
from wmbench.core.scene.surfaces import Surfaces

PIECES = "thing"
MOST_PIECES, MOST_POINTS, CENTRES, BOXES = 16, 4000, 60, 5
LEAST_GAIN = 0.01  # of the lump that a piece must add
THINNEST = 0.002  # m of a radius or a side
SPILL = 0.15  # of a box's face may lie outside the lump


def signed_distance(parts: Sequence[Part], points: Array) -> Array:
    """Measure the distance to the parts from points (..., 3) in their frame; negative inside."""
    return Surfaces(0.0, tuple(solid for part in parts for solid in part.primitives())).distance(points)


def distance_to_hull(corners: Array, points: Array) -> Array:
    """Estimate how far points (N, D) lie outside the convex hull of `corners` (M, D); negative inside."""
    far = np.full(len(points), -np.inf)
    for plane in np.unique(ConvexHull(corners).equations.round(6), axis=0):
        np.maximum(far, points @ plane[:-1] + plane[-1], out=far)
    return far


def cover_blob(blob: Blob, body: Shape | None = None, beyond: float = 0.0, boxes: bool = True) -> Guess:
    """Cover a blob with pieces. With a `body`, cover only what lies so far `beyond` it, such as a mug's handle."""
    given, pose = body or ([], fit_footprint(blob)[0])
    rng = np.random.default_rng(0)
    points = rng.permutation(blob.points)[:MOST_POINTS]
    depths, points = blob.depth_at(points), apply(invert(pose), points)
    left, pieces = signed_distance(given, points) > beyond, list[Array]()
    while len(pieces) < MOST_PIECES and left.sum() > LEAST_GAIN * len(points):
        chances = depths[left] ** 3
        centres = rng.choice(points[left], min(CENTRES, left.sum()), replace=False, p=chances / chances.sum())
        tried = [_fit_capsule(blob, pose, centres, points[left])]
        tried += [_grow_box(blob, pose, centre) for centre in centres[: BOXES * boxes]]
        inside = [left & (signed_distance([_build_piece(piece)], points) < blob.cell) for piece in tried]
        best = int(np.argmax([one.sum() for one in inside]))
        if inside[best].sum() < LEAST_GAIN * len(points) and (pieces or given):
            break
        pieces, left = [*pieces, tried[best]], left & ~inside[best]
    ends = np.cumsum([len(piece) for piece in pieces], dtype=int)
    return Guess(PIECES, np.concatenate([[], *pieces]), partial(_build_pieces, given, pose, ends))


def _build_pieces(given: list[Part], pose: Array, ends: Array, lengths: Array) -> Shape:
    return [*given, *map(_build_piece, np.split(lengths, ends)[:-1])], pose


def _build_piece(lengths: Array) -> Part:
    """Make a box of two corners, or a capsule of two ends and a radius. Neither reaches below the table."""
    one, other = lengths[:3].copy(), lengths[3:6].copy()
    if len(lengths) == 6:
        one[2] = max(one[2], 0)
        return Box(at=(*(one + other)[:2] / 2, one[2]), size=np.maximum(other - one, THINNEST).tolist())
    radius = max(lengths[6], THINNEST)
    one[2], other[2] = max(one[2], radius), max(other[2], radius)
    other[0] += THINNEST * (np.linalg.norm(other - one) < THINNEST / 2)
    return Capsules(points=(one.tolist(), other.tolist()), radii=(radius,))


def _fit_capsule(blob: Blob, pose: Array, centres: Array, points: Array) -> Array:
    """Find the capsule between two of `centres` that holds the most `points`."""
    a, b = (centres[index] for index in np.triu_indices(len(centres)))
    along = a[:, None] + (b - a)[:, None] * np.linspace(0, 1, 12)[:, None]
    radii = blob.depth_at(apply(pose, along)).min(axis=1) + blob.cell / 2
    offsets, axes = points[:: max(len(points) // 500, 1), None] - a, b - a
    shares = np.clip(np.einsum("pri,ri->pr", offsets, axes) / ((axes**2).sum(axis=1) + 1e-12), 0, 1)
    held = (np.linalg.norm(offsets - shares[..., None] * axes, axis=-1) < radii + blob.cell).sum(axis=0)
    best = np.argmax(held * (radii > 0))
    return np.array([*a[best], *b[best], radii[best]])


def _grow_box(blob: Blob, pose: Array, centre: Array) -> Array:
    corners, growing = np.array([centre, centre]), [(side, axis) for axis in range(3) for side in range(2)]
    while growing:
        side, axis = growing.pop(0)
        face = corners.copy()
        face[:, axis] = corners[side, axis] + (2 * side - 1) * blob.cell
        samples = np.stack(np.meshgrid(*np.linspace(face[0], face[1], 5).T), axis=-1).reshape(-1, 3)
        if (blob.depth_at(apply(pose, samples)) < 0).mean() <= SPILL:
            corners[side, axis] = face[0, axis]
            growing.append((side, axis))
    return (corners + np.array([[-0.5], [0.5]]) * blob.cell).ravel()
