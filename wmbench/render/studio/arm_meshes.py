"""The arm's links as meshes, read once for all scenes."""

from __future__ import annotations

from functools import cache

import mujoco
import numpy as np

from wmbench.core.geometry import Array, rotation_from_quat, transform
from wmbench.core.robot.franka import model_folder
from wmbench.render.decimation import WELD, cluster_to_planes
from wmbench.render.mesh import Mesh, join
from wmbench.render.studio.draw_meshes import Piece
from wmbench.render.studio.materials import SHELL
from wmbench.render.studio.opengl import Buffers, Device
from wmbench.sim.mujoco.model import COLLISION_GROUP, VISUAL_GROUP

# m; in a quick picture, vertices that are this near together become one. The fingers keep all of theirs.
CELL, FINER_CELLS = 0.006, {"hand": 0.003, "left_finger": WELD, "right_finger": WELD}
WHITEST, DARKEST = 0.9, 0.14  # the model's white and black become those of painted plastic
FOOT = "fr3_link0"


def load_foot(gl: Device) -> Piece:
    """Return the link that never moves, in the base's frame."""
    return _load_link(gl, _load_model()[0].body(FOOT).id, VISUAL_GROUP, WELD)


def pose_links(
    gl: Device, world_from_base: Array, joints: Array, opening: float, fine: bool
) -> tuple[list[Piece], list[Piece]]:
    """Pose the links above the foot, and the simple hulls that cast their shadows."""
    model, data = _load_model()
    data.qpos = [*joints, opening / 2, opening / 2]
    mujoco.mj_kinematics(model, data)
    poses = world_from_base @ transform(data.xpos, data.xmat.reshape(-1, 3, 3))
    links, hulls = [], []
    for body in range(model.body(FOOT).id + 1, model.nbody):
        cell = WELD if fine else FINER_CELLS.get(model.body(body).name, CELL)
        links.append(_load_link(gl, body, VISUAL_GROUP, cell).at(poses[body]))
        hulls.append(_load_link(gl, body, COLLISION_GROUP, WELD).at(poses[body]))
    return links, hulls


@cache
def _load_model() -> tuple[mujoco.MjModel, mujoco.MjData]:
    spec = mujoco.MjSpec.from_file(str(model_folder() / "fr3.xml"))
    spec.meshdir = str(model_folder() / "meshes")
    model = spec.compile()
    return model, mujoco.MjData(model)


@cache
def _load_link(_gl: Device, body: int, group: int, cell: float) -> Piece:
    model, _ = _load_model()
    geoms = np.flatnonzero((model.geom_bodyid == body) & (model.geom_group == group) & (model.geom_dataid >= 0))
    return Piece(Buffers(cluster_to_planes(join(_read_mesh(model, geom) for geom in geoms.tolist()), cell)), SHELL)


def _read_mesh(model: mujoco.MjModel, geom: int) -> Mesh:
    """Read a geom's mesh, with three vertices of its own for each face."""
    index, material = model.geom_dataid[geom], model.geom_matid[geom]
    faces = slice(model.mesh_faceadr[index], model.mesh_faceadr[index] + model.mesh_facenum[index])
    vertices = model.mesh_vert[model.mesh_vertadr[index] + model.mesh_face[faces].ravel()]
    normals = model.mesh_normal[model.mesh_normaladr[index] + model.mesh_facenormal[faces].ravel()]
    mesh = Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3), normals)
    colour = np.interp(model.mat_rgba[material, :3], (0, 0.2, 1), (0, DARKEST, WHITEST))
    return mesh.painted(colour).moved(transform(model.geom_pos[geom], rotation_from_quat(model.geom_quat[geom])))
