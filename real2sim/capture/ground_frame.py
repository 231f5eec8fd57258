"""The frame in which a capture is fitted, whatever its own unit and tilt.

The table is the plane z = 0, the origin is where the cameras look, and they are 1 away from it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from real2sim.capture.board import Board, find_board
from real2sim.capture.triangulation import intersect_rays, triangulate_features
from real2sim.capture.views import View
from wmbench.core.geometry import Array, apply, invert, rotation_with_z, transform
from wmbench.render.mesh import normalise
from wmbench.utils.errors import WmbenchError

LEAST_POINTS, MOST_POINTS, TRIES = 30, 5000, 1000
# In the cameras' distance:
ON_PLANE = 0.004
NEARBY = 0.5  # points further from where they look count for little, since those are of walls and the floor
BELOW_COST = 2.0  # of a point under the table, against one on it: a box's lid has the table below it


@dataclass(frozen=True, eq=False)
class Ground:
    views: list[View]  # all in this frame
    points: Array
    board: Board | None
    capture_from_ground: Array  # (4, 4), after scaling by `unit`
    unit: float  # in the capture's


def find_ground(views: Sequence[View], points: Array) -> Ground:
    """Move the views of a still scene into its ground frame. The errors do not name the capture."""
    points = points if len(points) >= LEAST_POINTS else triangulate_features(views)
    if len(points) < LEAST_POINTS:
        raise WmbenchError("its photos share too few points. Check that they overlap, and that the cameras are theirs.")
    positions, axes = (np.array([view.camera.world_from_camera[:3, column] for view in views]) for column in (3, 2))
    # Parallel axes meet nowhere, so the middle of the points has a small say.
    origins, rays = np.vstack([positions, *[np.median(points, axis=0)] * 3]), np.vstack([axes, np.eye(3)])
    focus = intersect_rays(origins, rays, np.repeat([1.0, 0.01 * len(views)], [len(views), 3]))
    unit, board = float(np.median(np.linalg.norm(positions - focus, axis=1))), find_board(views)
    local, eyes = (points - focus) / unit, (positions - focus) / unit
    if board:
        normal = board.world_from_board[:3, 2]
        offset = normal @ (board.world_from_board[:3, 3] - focus) / unit
        local = np.vstack([local, (board.corners - focus) / unit])
    else:
        normal, offset = _ransac_plane(local, eyes)
    normal, offset = _refine_plane(local, normal, offset)
    pose = transform(focus + unit * offset * normal, rotation_with_z(normal, -views[0].camera.rotation[:, 1]))
    inverse = transform(invert(pose)[:3, 3] / unit, pose[:3, :3].T)
    if board:
        placed = inverse @ transform(board.world_from_board[:3, 3] / unit, board.world_from_board[:3, :3])
        board = Board(placed, board.square / unit, apply(inverse, board.corners / unit))
    return Ground([view.moved(inverse, 1 / unit) for view in views], apply(inverse, points / unit), board, pose, unit)


def _weigh(points: Array) -> Array:
    return np.exp(-(points**2).sum(axis=1) / (2 * NEARBY**2)) + 1e-9


def _ransac_plane(points: Array, eyes: Array) -> tuple[Array, float]:
    rng = np.random.default_rng(0)
    points = rng.permutation(points)[:MOST_POINTS]
    weights = _weigh(points)
    a, b, c = points[rng.choice(len(points), (3, TRIES), p=weights / weights.sum())]
    normals = np.cross(b - a, c - a)
    normals = normalise(normals) * np.sign(np.vecdot(normals, eyes.mean(axis=0) - a))[:, None]
    offsets = np.vecdot(normals, a)
    heights = points @ normals.T - offsets
    scores = weights @ ((np.abs(heights) < ON_PLANE) - BELOW_COST * (heights < -4 * ON_PLANE))
    scores[(eyes @ normals.T <= offsets).mean(axis=0) > 0.1] = -np.inf
    if not np.isfinite(scores.max()):
        raise WmbenchError("no table is found in it. Film from above the table, and lay the printed board on it.")
    return normals[scores.argmax()], float(offsets[scores.argmax()])


def _refine_plane(points: Array, normal: Array, offset: float) -> tuple[Array, float]:
    for _ in range(4):
        weights = _weigh(points) * np.maximum(1 - ((points @ normal - offset) / (2 * ON_PLANE)) ** 2, 0) ** 2
        middle = np.average(points, axis=0, weights=weights)
        flattest = np.linalg.eigh((weights * (points - middle).T) @ (points - middle))[1][:, 0]
        normal = flattest * np.sign(flattest @ normal)
        offset = float(normal @ middle)
    return normal, offset
