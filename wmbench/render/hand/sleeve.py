"""A sleeve from the middle of the forearm, round a slightly bent elbow and out of the picture.

Its frame is at the wrist: the forearm lies along -x, and z is up.
"""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array, cross
from wmbench.render.mesh import Mesh, grid_faces, normalise

COLOUR = np.array([0.27, 0.35, 0.47])
# m along the arm from the wrist, and the radius there: the cuff's lining, its rim, the cuff, and the loose cloth.
PROFILE = np.array(
    [(0.125, 0.022), (0.112, 0.04), (0.116, 0.042), (0.148, 0.045), (0.165, 0.05), (0.27, 0.053), (0.95, 0.066)]
)
CUFF = 0.15  # m along the arm
ELBOW, BEND = (0.22, 0.33), np.radians(22)  # m along the arm, between which it turns upwards, and by how much
FOLDS = 0.0022  # m
SIDES = 28


def mesh_sleeve() -> Mesh:
    loose = CUFF + (PROFILE[-1, 0] - CUFF) * np.linspace(0.05, 1, 40) ** 1.7
    along = np.concatenate([PROFILE[:4, 0], loose])
    radius = np.concatenate([PROFILE[:4, 1], np.interp(loose, *PROFILE[1:].T)])
    rise = np.interp(along, ELBOW, (0, BEND))[:, None]
    forward = np.cos(rise) * [-1, 0, 0] + np.sin(rise) * [0, 0, 1]
    up = np.sin(rise) * [1, 0, 0] + np.cos(rise) * [0, 0, 1]
    middle = np.cumsum(np.diff(along, prepend=0)[:, None] * forward, axis=0)
    turn, length = np.meshgrid(np.linspace(0, 2 * np.pi, SIDES, endpoint=False), along)
    folds = np.sin(120 * length + 2.5 * np.sin(turn + 17 * length)) * np.sin(2 * turn - 23 * length)
    folds = (folds + 0.6 * np.sin(3 * turn + 38 * length)) * np.clip((length - CUFF) / 0.02, 0, 1)
    outward = np.cos(turn)[..., None] * up[:, None] + np.sin(turn)[..., None] * [0, 1, 0]
    grid = middle[:, None] + (radius[:, None] + FOLDS * folds)[..., None] * outward
    normals = normalise(cross(np.roll(grid, -1, axis=1) - np.roll(grid, 1, axis=1), np.gradient(grid, axis=0)))
    index = np.arange(turn.size).reshape(turn.shape)
    shade = np.where(length < CUFF, 0.82 + 0.05 * (index % 2), 1 + 0.05 * folds).reshape(-1, 1)
    return Mesh(grid.reshape(-1, 3), grid_faces(index, closed=True), normals.reshape(-1, 3), shade * COLOUR)


def lengthen_sleeve(vertices: Array, by: float) -> Array:
    """Draw the upper arm out `by` metres. Of the sculpted hand's `vertices` (V, 3), none before the elbow moves."""
    share = np.clip((-vertices[:, :1] - ELBOW[1]) / ((PROFILE[-1, 0] - ELBOW[1]) * np.cos(BEND)), 0, None)
    return np.asarray(vertices + by * share * [-np.cos(BEND), 0, np.sin(BEND)], dtype=vertices.dtype)
