"""A z-buffer in numpy: which triangle each pixel sees."""

from __future__ import annotations

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.render.mesh import area_normals
from wmbench.render.visual_model import FAR, NEAR

FACE_BITS = 24  # a pixel's key holds its inverse depth above the number of its triangle
DEPTH_STEPS = 2.0**30  # for each 1/m


def rasterise(corners: Array, camera: Camera) -> tuple[Array, Array]:
    """Find the nearest (H, W) of triangles (F, 3, 3) in the camera's frame, and its depth (H, W).

    Where there is none, they are -1 and infinite. Either side of a triangle is seen.
    """
    normals = area_normals(corners)
    offsets = np.einsum("ij,ij->i", normals, corners[:, 0])
    pieces, faces = _clip_near(corners, np.flatnonzero((offsets != 0) & (corners[:, 0, 2] < 2 * FAR)))
    x = pieces[..., 0] / pieces[..., 2] * camera.fx + camera.cx
    y = pieces[..., 1] / pieces[..., 2] * camera.fy + camera.cy
    piece, row, first, count = _scan_rows(x, y, camera.width, camera.height)

    # A ray r meets the plane n.p = d at the inverse depth n.r / d, which is linear along a row.
    face = faces[piece]
    plane = normals[face] / offsets[face, None] * DEPTH_STEPS
    slope = plane[:, 0] / camera.fx
    start = slope * (first - camera.cx) + plane[:, 1] * (row - camera.cy) / camera.fy + plane[:, 2]
    along = _count_up(count)
    nearness = np.clip(np.repeat(start, count) + np.repeat(slope, count) * along, 0, DEPTH_STEPS / NEAR)
    keys = np.zeros(camera.height * camera.width, np.int64)
    pixels = np.repeat(row * camera.width + first, count) + along
    np.maximum.at(keys, pixels, nearness.astype(np.int64) << FACE_BITS | np.repeat(face, count))
    seen, depth = keys >= int(DEPTH_STEPS / FAR) << FACE_BITS, np.full(len(keys), np.inf, np.float32)
    depth[seen] = DEPTH_STEPS / (keys[seen] >> FACE_BITS)
    shape = camera.height, camera.width
    return np.where(seen, keys & (2**FACE_BITS - 1), -1).reshape(shape), depth.reshape(shape)


def _clip_near(corners: Array, faces: Array) -> tuple[Array, Array]:
    """Clip faces at the near plane, and return the triangles beyond it with the face of each."""
    beyond = corners[faces, :, 2] >= NEAR
    number = beyond.sum(axis=1)
    pieces, owners = [corners[faces[number == 3]]], [faces[number == 3]]
    for kept in (1, 2):
        cut = faces[number == kept]
        lone = np.argmax(beyond[number == kept] == (kept == 1), axis=1)  # the corner that is alone on its side
        a, b, c = (corners[cut, (lone + step) % 3] for step in range(3))
        ab, ac = (a + (end - a) * (NEAR - a[:, 2:]) / (end[:, 2:] - a[:, 2:]) for end in (b, c))
        for triangle in [(a, ab, ac)] if kept == 1 else [(ab, b, c), (ab, c, ac)]:
            pieces.append(np.stack(triangle, axis=1))
            owners.append(cut)
    return np.concatenate(pieces), np.concatenate(owners)


def _scan_rows(x: Array, y: Array, width: int, height: int) -> tuple[Array, Array, Array, Array]:
    """List each row of pixels that a triangle (F, 3) crosses: the triangle, row, first column and count."""
    order = np.argsort(y, axis=1)
    x, y = np.take_along_axis(x, order, axis=1), np.take_along_axis(y, order, axis=1)
    top, bottom = (np.clip(np.ceil(y[:, corner]), 0, height).astype(int) for corner in (0, 2))
    piece = np.repeat(np.arange(len(x)), bottom - top)
    row = top[piece] + _count_up(bottom - top)
    (x0, x1, x2), (y0, y1, y2) = x[piece].T, y[piece].T
    upper = row < y1
    xa, ya, xb, yb = (np.where(upper, *pair) for pair in ((x0, x1), (y0, y1), (x1, x2), (y1, y2)))
    edges = x0 + (x2 - x0) * (row - y0) / (y2 - y0), xa + (xb - xa) * (row - ya) / (yb - ya)
    first, end = (np.clip(np.ceil(side(*edges)), 0, width).astype(int) for side in (np.minimum, np.maximum))
    return piece, row, first, end - first


def _count_up(counts: Array) -> Array:
    """Count from 0 to n - 1 for each n of `counts`, in one array."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
