"""A MuJoCo model's visible geoms as meshes."""

from __future__ import annotations

from dataclasses import replace

import mujoco
import numpy as np

from wmbench.core.geometry import rotation_from_quat, transform
from wmbench.render.decimation import cluster_to_means
from wmbench.render.mesh import Mesh
from wmbench.render.primitives import box, capsule, cylinder
from wmbench.sim.mujoco.model import VISUAL_GROUP

SEGMENTS, BALL_SEGMENTS = 32, 12  # around a cylinder or capsule; around a liquid's particle
_RGB = mujoco.mjtTextureRole.mjTEXROLE_RGB


def mesh_bodies(model: mujoco.MjModel, cell: float) -> dict[int, list[Mesh]]:
    """Mesh each body's visible geoms in its frame, by its number. The arms' detail is reduced to `cell` metres."""
    bodies: dict[int, list[Mesh]] = {}
    for geom in np.flatnonzero(model.geom_group <= VISUAL_GROUP).tolist():
        mesh, material = mesh_geom(model, geom, cell), model.geom_matid[geom]
        colour = model.mat_rgba[material] if material >= 0 else model.geom_rgba[geom]
        if len(mesh.faces):
            mesh = mesh.moved(transform(model.geom_pos[geom], rotation_from_quat(model.geom_quat[geom])))
            bodies.setdefault(int(model.geom_bodyid[geom]), []).append(mesh.painted(colour[:3].astype(float)))
    return bodies


def _with_texture(model: mujoco.MjModel, mesh: Mesh, index: int, picture: int) -> Mesh:
    shape = model.tex_height[picture], model.tex_width[picture], model.tex_nchannel[picture]
    texels = model.tex_data[model.tex_adr[picture] :][: np.prod(shape)].reshape(shape)[..., :3].copy()
    uv = model.mesh_texcoord[model.mesh_texcoordadr[index] :][: len(mesh.vertices)].astype(float)
    return replace(mesh, uv=uv, texture=texels)


def mesh_geom(model: mujoco.MjModel, geom: int, cell: float) -> Mesh:
    """Mesh one geom in its own frame. An arm's detail is reduced to `cell` metres."""
    size, index = model.geom_size[geom], model.geom_dataid[geom]
    match kind := mujoco.mjtGeom(int(model.geom_type[geom])):
        case mujoco.mjtGeom.mjGEOM_MESH:
            vertices = model.mesh_vert[model.mesh_vertadr[index] :][: model.mesh_vertnum[index]].astype(float)
            mesh = Mesh(vertices, model.mesh_face[model.mesh_faceadr[index] :][: model.mesh_facenum[index]].copy())
            if (material := model.geom_matid[geom]) >= 0 and (picture := model.mat_texid[material, _RGB]) >= 0:
                return _with_texture(model, mesh, index, picture)
            # Only the arms' meshes have plain materials. A vessel's wall is thinner than a cell.
            return cluster_to_means(mesh, cell) if model.geom_matid[geom] >= 0 else mesh
        case mujoco.mjtGeom.mjGEOM_BOX:
            return box(size)
        case mujoco.mjtGeom.mjGEOM_CYLINDER:
            return cylinder(size[0], -size[1], size[1], SEGMENTS)
        case mujoco.mjtGeom.mjGEOM_CAPSULE:
            return capsule(size[0], size[1], SEGMENTS)
        case mujoco.mjtGeom.mjGEOM_SPHERE:
            return capsule(size[0], 0.0, BALL_SEGMENTS)
        case mujoco.mjtGeom.mjGEOM_ELLIPSOID:
            ball = capsule(1.0, 0.0, SEGMENTS)
            return Mesh(ball.vertices * size, ball.faces)
    raise NotImplementedError(f"no scene has a {kind.name}")
