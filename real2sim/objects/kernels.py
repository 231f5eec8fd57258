"""The inner loops of finding and fitting objects, compiled by numba.

A camera is the (3, 4) matrix from a point to its pixel times its depth. Pictures are padded to one size.
"""

from __future__ import annotations

import math

import numpy as np

from wmbench.core.geometry import Array
from wmbench.render.splats.kernels import compiled

FREE, UNSEEN, SOLID, PLAIN = range(4)
MANY = 0.42  # of the views that face a cell; a few agree on anything


@compiled
def _project(camera: Array, x: float, y: float, z: float) -> tuple[float, float, float]:
    depth = camera[2, 0] * x + camera[2, 1] * y + camera[2, 2] * z + camera[2, 3]
    if depth < 1e-6:
        return -1.0, -1.0, depth
    across = camera[0, 0] * x + camera[0, 1] * y + camera[0, 2] * z + camera[0, 3]
    return across / depth, (camera[1, 0] * x + camera[1, 1] * y + camera[1, 2] * z + camera[1, 3]) / depth, depth


@compiled
def carve(grid: Array, first: Array, cell: float, cameras: Array, depths: Array, votes: int, witnesses: int) -> None:
    """Mark a cell of `grid` free if so many `votes` see through it, and unseen if fewer than `witnesses` face it.

    Another is solid if it is on a surface that is seen, or under one. What is only hidden behind things is not.
    It is plain to see if many views have a surface there.
    """
    for i, j in np.ndindex(grid.shape[:2]):
        roofed = False
        for k in range(grid.shape[2] - 1, -1, -1):
            through = facing = on = 0
            for view in range(len(cameras)):
                x, y, depth = _project(cameras[view], first[0] + i * cell, first[1] + j * cell, first[2] + k * cell)
                if 0 <= x < depths.shape[2] - 1 and 0 <= y < depths.shape[1] - 1:
                    surface = depths[view, int(y + 0.5), int(x + 0.5)]
                    facing += surface > 0
                    through += surface > depth + cell
                    on += abs(surface - depth) <= cell
                    if through == votes:
                        break
            if through == votes or through > max(on, 1):
                grid[i, j, k] = FREE
            elif facing < witnesses:
                grid[i, j, k] = UNSEEN
            else:
                roofed = roofed or on >= 2
                grid[i, j, k] = PLAIN if on >= max(MANY * facing, 3) else SOLID if roofed else FREE


@compiled
def add_mesh(depths: Array, cameras: Array, vertices: Array, triangles: Array) -> None:
    """Draw the front of a closed mesh into the depth maps (views, H, W)."""
    seen = np.empty((len(vertices), 3))
    for view in range(len(cameras)):
        for index in range(len(vertices)):
            seen[index] = _project(cameras[view], vertices[index, 0], vertices[index, 1], vertices[index, 2])
        for index in range(len(triangles)):
            a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
            ax, ay, bx, by, cx, cy = seen[a, 0], seen[a, 1], seen[b, 0], seen[b, 1], seen[c, 0], seen[c, 1]
            area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
            if area >= 0 or min(seen[a, 2], seen[b, 2], seen[c, 2]) < 1e-6:
                continue
            left, end = max(math.ceil(min(ax, bx, cx)), 0), min(math.floor(max(ax, bx, cx)) + 1, depths.shape[2])
            for y in range(max(math.ceil(min(ay, by, cy)), 0), min(math.floor(max(ay, by, cy)) + 1, depths.shape[1])):
                for x in range(left, end):
                    u = ((bx - x) * (cy - y) - (by - y) * (cx - x)) / area
                    v = ((cx - x) * (ay - y) - (cy - y) * (ax - x)) / area
                    if u >= 0 and v >= 0 and u + v <= 1:
                        depth = 1 / (u / seen[a, 2] + v / seen[b, 2] + (1 - u - v) / seen[c, 2])
                        depths[view, y, x] = min(depths[view, y, x], depth)


@compiled
def photometric_error(
    depths: Array, pictures: Array, pixels: Array, rays: Array, cameras: Array, others: Array, limits: Array
) -> float:
    """Average how `pixels` (N, 3: view, y, x) differ from their colours in the `others` (views, M) that see them.

    `rays` (N, 6) are their origins and directions. `limits` holds the depth by which a point is hidden, the largest
    difference that counts, and the one for a pixel that no other view sees.
    """
    total = 0.0
    for index in range(len(pixels)):
        view, row, column = pixels[index, 0], pixels[index, 1], pixels[index, 2]
        far, differences, count = depths[view, row, column], limits[2], 1.0
        ray = rays[index]
        px, py, pz = ray[0] + far * ray[3], ray[1] + far * ray[4], ray[2] + far * ray[5]
        for turn in range(others.shape[1]):
            other = others[view, turn]
            x, y, depth = _project(cameras[other], px, py, pz)
            if not (0 <= x < depths.shape[2] - 1 and 0 <= y < depths.shape[1] - 1):
                continue
            if depths[other, int(y + 0.5), int(x + 0.5)] < depth - limits[0]:
                continue
            left, top, theirs = int(x), int(y), pictures[other]
            u, v, difference = x - left, y - top, 0.0
            for channel in range(3):
                upper = (1 - u) * theirs[top, left, channel] + u * theirs[top, left + 1, channel]
                lower = (1 - u) * theirs[top + 1, left, channel] + u * theirs[top + 1, left + 1, channel]
                difference += abs((1 - v) * upper + v * lower - pictures[view, row, column, channel]) / 3
            if count == 1.0:
                differences = 0.0
            differences, count = differences + min(difference, limits[1]), count + 1
        total += differences / max(count - 1, 1.0)
    return total / len(pixels)
