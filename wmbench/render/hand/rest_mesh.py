"""The mesh of the hand in its sculpted pose, and how each vertex follows the bones. It is made once in a process."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import numpy as np
from scipy import sparse

from wmbench.core.geometry import Array
from wmbench.render.hand import distance_field
from wmbench.render.hand.skeleton import MM, SCULPTED, locate_joints
from wmbench.render.hand.skin_colour import paint_skin
from wmbench.render.hand.sleeve import mesh_sleeve
from wmbench.render.hand.surface_nets import mesh_isosurface
from wmbench.render.mesh import Mesh, join

FOREARM, SLEEVE = distance_field.PALM + 1, distance_field.PALM + 2  # the last two bones
SLEEVE_PIECE = 1  # in the mesh's `pieces`; the rest is skin
CELL = 2.9 * MM  # under three pixels at the suites' distance, and less than the gap between two fingers
MARGIN = 22 * MM  # around the joints, in which all flesh lies
WRIST = (-22 * MM, 16 * MM)  # along x, between which the skin passes from the forearm to the palm
SPREADING = 40  # rounds in which each vertex takes on some of its neighbours' bones


@cache
def build_rest_mesh() -> tuple[Mesh, Array]:
    """Mesh the skin and the sleeve, and weigh (V, B) how each vertex follows each bone. A row adds up to 1."""
    skin, sleeve = mesh_isosurface(distance_field.signed_distance, _make_grid()), mesh_sleeve()
    weights = _weigh_bones(skin.vertices, skin.faces)
    mesh = join([skin.painted(paint_skin(skin.vertices, skin.normals, weights)), sleeve])
    mesh = replace(mesh, vertices=mesh.vertices.astype(np.float32), normals=mesh.normals.astype(np.float32))
    return mesh, np.concatenate([weights, np.eye(SLEEVE + 1)[[SLEEVE] * len(sleeve.vertices)]], dtype=np.float32)


def _make_grid() -> list[Array]:
    """Lay out the axes of the meshing grid. Its cells lengthen up the forearm, where the skin is plain."""
    points = locate_joints(SCULPTED).reshape(-1, 3)
    low, high = points.min(axis=0) - MARGIN, np.maximum(points.max(axis=0) + MARGIN, 2 * MARGIN)
    arm = -np.cumsum(CELL * 1.25 ** np.arange(1, 12))[::-1]
    hand = np.arange(0, high[0], CELL)
    return [
        np.concatenate([arm * distance_field.BARE_ARM * 1.1 / -arm[0], hand]),
        *map(np.arange, low[1:], high[1:], [CELL] * 2),
    ]


def _weigh_bones(vertices: Array, faces: Array) -> Array:
    """Give each vertex its nearest bone, and blur that along the skin, so that no finger pulls at the next."""
    edges = sparse.coo_array((np.ones(faces.size), (faces.ravel(), np.roll(faces, 1, axis=1).ravel()))).tocsr()
    edges += edges.T
    mean = sparse.diags_array(1 / edges.sum(axis=1)) @ edges
    nearest = distance_field.find_nearest_bones(vertices)
    # The thicker a part is, the more it is blurred.
    rate = np.select([np.isin(nearest, [0, distance_field.PALM]), nearest % 3 == 0], [0.9, 0.25], 0.1)[:, None]
    weights = np.eye(SLEEVE + 1)[nearest]
    for _ in range(SPREADING):
        weights += rate * (mean @ weights - weights)
    arm = (1 + np.cos(np.interp(vertices[:, :1], WRIST, (0, np.pi)))) / 2
    return np.asarray((1 - arm) * weights + arm * np.eye(SLEEVE + 1)[FOREARM])
