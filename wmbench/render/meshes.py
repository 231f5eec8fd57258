"""A MuJoCo model's visible geoms as triangles."""

from __future__ import annotations

from dataclasses import dataclass

import mujoco
import numpy as np

from wmbench.core.geometry import Array, cross, rotation_from_quat
from wmbench.sim.mujoco.model import VISUAL_GROUP

SEGMENTS, BALL_SEGMENTS = 32, 12  # around a cylinder or capsule; around a liquid's particle
_BOX_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
_BOX_SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])


@dataclass(frozen=True, eq=False)
class Mesh:
    body: int
    vertices: Array  # (V, 3) m in the body's frame
    faces: Array  # (F, 3) counter-clockwise from outside
    colour: Array  # (3,) from 0 to 1


def visible_meshes(model: mujoco.MjModel, cell: float) -> list[Mesh]:
    """One for each geom. The detail of the arms' meshes is reduced to `cell` metres."""
    meshes = []
    for geom in np.flatnonzero(model.geom_group <= VISUAL_GROUP).tolist():
        vertices, faces = _shape(model, geom, cell)
        vertices = vertices @ rotation_from_quat(model.geom_quat[geom]).T + model.geom_pos[geom]
        material = model.geom_matid[geom]
        colour = model.mat_rgba[material] if material >= 0 else model.geom_rgba[geom]
        if len(faces):
            meshes.append(Mesh(int(model.geom_bodyid[geom]), vertices, faces, colour[:3].astype(float)))
    return meshes


def face_normals(corners: Array) -> Array:
    """Of triangles (F, 3, 3), as long as twice their areas."""
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)


def _shape(model: mujoco.MjModel, geom: int, cell: float) -> tuple[Array, Array]:
    kind, size = mujoco.mjtGeom(int(model.geom_type[geom])), model.geom_size[geom]
    if kind == mujoco.mjtGeom.mjGEOM_MESH:
        mesh = model.geom_dataid[geom]
        vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]].astype(float)
        faces = model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]
        # Only the arms' meshes have materials. A vessel's wall is thinner than a cell.
        return _coarser(vertices, faces, cell) if model.geom_matid[geom] >= 0 else (vertices, faces.copy())
    if kind == mujoco.mjtGeom.mjGEOM_BOX:
        return _BOX_CORNERS * size, np.concatenate([_BOX_SIDES[:, :3], _BOX_SIDES[:, [0, 2, 3]]])
    radius, half = size[0], size[1]
    if kind == mujoco.mjtGeom.mjGEOM_CYLINDER:
        return _revolved(np.array([(0, -half), (radius, -half), (radius, half), (0, half)]), SEGMENTS)
    if kind not in (mujoco.mjtGeom.mjGEOM_SPHERE, mujoco.mjtGeom.mjGEOM_CAPSULE):
        raise NotImplementedError(f"no scene has a {kind.name}")
    half, segments = (0.0, BALL_SEGMENTS) if kind == mujoco.mjtGeom.mjGEOM_SPHERE else (half, SEGMENTS)
    angles = np.linspace(0, np.pi / 2, segments // 4 + 1)
    cap = np.column_stack([radius * np.cos(angles), radius * np.sin(angles) + half])
    return _revolved(np.concatenate([cap[::-1] * (1, -1), cap]), segments)


def _revolved(profile: Array, segments: int) -> tuple[Array, Array]:
    """`profile` (N, 2) holds radii and heights, from the bottom to the top."""
    angles = np.arange(segments) * 2 * np.pi / segments
    radii, heights = profile[:, :1], profile[:, 1:]
    vertices = np.stack(np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights), axis=-1)
    index = np.arange(len(profile) * segments).reshape(-1, segments)
    a, b, c, d = index[:-1], np.roll(index[:-1], -1, axis=1), np.roll(index[1:], -1, axis=1), index[1:]
    return vertices.reshape(-1, 3), np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def _coarser(vertices: Array, faces: Array, cell: float) -> tuple[Array, Array]:
    """The vertices within each cell of a grid become one, and the faces that this flattens are dropped."""
    cells = ((vertices - vertices.min(axis=0)) / cell).astype(int)
    _, group = np.unique(np.ravel_multi_index(cells.T, cells.max(axis=0) + 1), return_inverse=True)
    merged = np.column_stack([np.bincount(group, axis) for axis in vertices.T]) / np.bincount(group)[:, None]
    faces = group[faces]
    return merged, faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
