"""Smooth meshes of boxes, of shapes turned on a lathe, and of bent rods."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import ArrayLike

from wmbench.core.geometry import Array, rotation_with_z
from wmbench.render.mesh import Mesh, grid_mesh, join, normalise
from wmbench.render.primitives import LATHE_SEGMENTS, ROD_SEGMENTS, sweep

STEP = 0.00025  # m between the points of an outline while it is smoothed
SLACK = 0.0018  # m by which smoothing may move an outline, so that what is seen to touch does touch
SAG = 0.00015  # m between a smooth outline and its straight pieces; a sixth of a pixel on the table
CELL = 0.02  # m between the vertices of a flat surface, which carry its baked light


def box(size: ArrayLike, centre: ArrayLike, radius: float = 0.0, cell: float = CELL) -> Mesh:
    """Mesh a box whose edges are rounded by `radius`. A texture's grain runs along the longer side of each face."""
    half, centre = np.divide(size, 2), np.asarray(centre)
    radius = min(radius, 0.9 * half.min())
    inner = half - radius
    ticks = [np.linspace(-side, side, int(2 * side / cell) + 2) for side in inner]
    if radius:
        ticks = [np.concatenate([[-side], middle, [side]]) for side, middle in zip(half, ticks, strict=True)]
    sides = []
    for axis in range(3):
        for sign, (right, up) in ((1, (axis - 2, axis - 1)), (-1, (axis - 1, axis - 2))):
            points = np.empty((len(ticks[up]), len(ticks[right]), 3))
            points[..., axis], points[..., right], points[..., up] = sign * half[axis], ticks[right], ticks[up][:, None]
            core = np.clip(points, -inner, inner)
            normals = normalise(points - core) if radius else np.broadcast_to(sign * np.eye(3)[axis], points.shape)
            along = [right, up] if half[right] >= half[up] else [up, right]
            sides.append(grid_mesh(core + radius * normals + centre, normals, (points + centre)[..., along]))
    return join(sides)


def lathe(profile: ArrayLike, rounding: float, segments: int = LATHE_SEGMENTS, flat: bool = False) -> Mesh:
    """Revolve a `profile` (N, 2) of radii and heights up the outside, smoothed over `rounding` metres.

    A texture is wrapped around it, or laid on it from above if `flat`.
    """
    outline = _resample(np.asarray(profile, float))
    smooth = _smooth(outline, rounding)
    kept, angles = _simplify(smooth), np.linspace(0, 2 * np.pi, segments + 1)
    vertices, normals = sweep(smooth[kept], segments), sweep(np.column_stack(_normals(smooth))[kept], segments)
    wrapped = np.stack(np.broadcast_arrays(angles * smooth[:, 0].max(), kept[:, None] * STEP), axis=-1)
    return grid_mesh(vertices, normals, vertices[..., :2] if flat else wrapped)


def rod(points: ArrayLike, radii: ArrayLike, rounding: float, segments: int = ROD_SEGMENTS) -> Mesh:
    """Mesh one skin over the capsules between `points` (N, 3), whose radii are (N - 1,)."""
    points, radii = np.asarray(points, float), np.asarray(radii, float)
    steps = np.diff(points, axis=0)
    knots = np.concatenate([[0], np.cumsum(np.linalg.norm(steps, axis=1))])
    # A thick capsule's end may reach beyond a thin one that follows it.
    before, after = np.max(radii - knots[:-1]), np.max(radii + knots[1:] - knots[-1])
    line = _resample(
        np.vstack([points[0] - before * normalise(steps[0]), points, points[-1] + after * normalise(steps[-1])])
    )
    along = np.linspace(-before, knots[-1] + after, len(line))[:, None]
    beyond = np.maximum(np.maximum(knots[:-1] - along, along - knots[1:]), 0)
    widths = np.sqrt(np.maximum(radii**2 - beyond**2, 0)).max(axis=1)
    profile = _smooth(_resample(np.column_stack([widths, along])), min(rounding, radii.min()) / 2, SLACK / 2)
    outward, forward = _normals(profile)
    place = np.searchsorted(along[:, 0], profile[:, 1]).clip(0, len(line) - 1)
    centres = _smooth(line, rounding, SLACK / 2)[place]
    tangents = normalise(np.gradient(_smooth(line, max(rounding, radii.max() / 2), np.inf), axis=0))[place]
    kept = _simplify(np.column_stack([profile[:, 0], centres]))
    angles = np.linspace(0, 2 * np.pi, segments + 1)
    frame, rings = rotation_with_z(tangents[0]), []
    for tangent in tangents[kept]:
        frame = rotation_with_z(tangent, frame[:, 1])
        rings.append(np.outer(np.cos(angles), frame[:, 0]) + np.outer(np.sin(angles), frame[:, 1]))
    spokes = np.array(rings)
    vertices = centres[kept, None] + profile[kept, 0, None, None] * spokes
    normals = outward[kept, None, None] * spokes + (forward[kept, None] * tangents[kept])[:, None]
    return grid_mesh(
        vertices, normals, np.stack(np.broadcast_arrays(kept[:, None] * STEP, angles * radii.max()), axis=-1)
    )


def _resample(corners: Array) -> Array:
    """Resample a line through `corners` (N, D) at points about `STEP` apart."""
    lengths = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1))])
    along = np.linspace(0, lengths[-1], int(lengths[-1] / STEP) + 3)
    return np.column_stack([np.interp(along, lengths, axis) for axis in corners.T])


def _smooth(line: Array, rounding: float, slack: float = SLACK) -> Array:
    """Smooth a line between its ends, and less where that would move it by more than `slack`."""
    reach = int(3 * rounding / STEP) + 1
    padded = np.pad(line, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    kernel = cv2.getGaussianKernel(2 * reach + 1, rounding / STEP)[:, 0]
    shift = np.column_stack([np.convolve(axis, kernel, "valid") for axis in padded.T]) - line
    if np.linalg.norm(shift, axis=1).max() > slack:
        return _smooth(line, 0.8 * rounding, slack)
    return line + shift


def _normals(profile: Array) -> tuple[Array, Array]:
    """Return the parts (N,) of a profile's normals that point away from its axis, and along it."""
    widening, rising = normalise(np.gradient(profile, axis=0)).T
    return rising, -widening


def _simplify(line: Array) -> Array:
    """Choose the indices of enough points to draw a line by: more where it bends."""
    turns = np.linalg.norm(np.gradient(normalise(np.gradient(line, axis=0)), axis=0), axis=1)
    pieces = np.cumsum(np.sqrt(turns * STEP / (8 * SAG)) + STEP / CELL)
    inner = np.searchsorted(pieces, np.linspace(0, pieces[-1], int(pieces[-1]) + 3)[1:-1])
    return np.unique([0, *inner, len(line) - 1])
