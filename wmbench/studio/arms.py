"""The arm's links as meshes, read once for all scenes."""

from __future__ import annotations

from functools import cache

import mujoco
import numpy as np

from wmbench.engines.mujoco_model import COLLISION_GROUP, VISUAL_GROUP
from wmbench.geometry import Array, rotation_from_quat, transform
from wmbench.render.meshes import unit
from wmbench.robot.franka import model_folder
from wmbench.studio.device import Buffers, Device
from wmbench.studio.materials import SHELL
from wmbench.studio.mesh import Mesh, bare, join
from wmbench.studio.painter import Piece

CELL = 0.005  # m; in a film, the vertices of the arm's links that are this near together become one
WHITEST, DARKEST = 0.93, 0.14  # the model's white and black become those of painted plastic
_GRIPPER = ("hand", "left_finger", "right_finger")  # always drawn in full, since it is what touches things


def arm_pieces(
    gl: Device, world_from_base: Array, joints: Array, opening: float, fine: bool
) -> tuple[list[Piece], list[Piece]]:
    """What is seen of an arm, and the simple hulls that cast its shadow."""
    model, data = _model()
    data.qpos = [*joints, opening / 2, opening / 2]
    mujoco.mj_kinematics(model, data)
    poses = world_from_base @ transform(data.xpos, data.xmat.reshape(-1, 3, 3))
    seen, hulls = _links(gl, VISUAL_GROUP, fine), _links(gl, COLLISION_GROUP, True)
    return [seen[body].at(poses[body]) for body in seen], [hulls[body].at(poses[body]) for body in hulls]


@cache
def _model() -> tuple[mujoco.MjModel, mujoco.MjData]:
    spec = mujoco.MjSpec.from_file(str(model_folder() / "fr3.xml"))
    spec.meshdir = str(model_folder() / "meshes")
    model = spec.compile()
    return model, mujoco.MjData(model)


@cache
def _links(_gl: Device, group: int, fine: bool) -> dict[int, Piece]:
    """By the number of their body."""
    model, _ = _model()
    chosen = (model.geom_group == group) & (model.geom_dataid >= 0)
    links = {}
    for body in np.unique(model.geom_bodyid[chosen]).tolist():
        mesh = join(_mesh(model, geom) for geom in np.flatnonzero(chosen & (model.geom_bodyid == body)))
        cell = 1e-5 if fine or model.body(body).name in _GRIPPER else CELL
        links[body] = Piece(Buffers(_merged(mesh, cell)), SHELL)
    return links


def _mesh(model: mujoco.MjModel, geom: int) -> Mesh:
    """With three vertices of its own for each face."""
    index, material = model.geom_dataid[geom], model.geom_matid[geom]
    faces = slice(model.mesh_faceadr[index], model.mesh_faceadr[index] + model.mesh_facenum[index])
    vertices = model.mesh_vert[model.mesh_vertadr[index] + model.mesh_face[faces].ravel()]
    normals = model.mesh_normal[model.mesh_normaladr[index] + model.mesh_facenormal[faces].ravel()]
    mesh = bare(vertices, normals, np.arange(len(vertices)).reshape(-1, 3))
    colour = np.interp(model.mat_rgba[material, :3], (0, 0.2, 1), (0, DARKEST, WHITEST))
    return mesh.painted(colour).moved(transform(model.geom_pos[geom], rotation_from_quat(model.geom_quat[geom])))


def _merged(mesh: Mesh, cell: float) -> Mesh:
    """The vertices in each cell of a grid meet. They stay apart in colour and across edges, which so stay sharp."""
    place = _groups(np.floor(mesh.vertices / cell))
    facing = np.round(mesh.normals * 1.4)
    vertex = _groups(np.column_stack([place, facing, np.round(mesh.colours.sum(axis=1) * 10)]))
    positions = _means(_means(mesh.vertices, place)[place], vertex)
    merged = bare(positions, unit(_means(mesh.normals, vertex)), vertex[mesh.faces])
    corners = place[mesh.faces]
    return merged.painted(_means(mesh.colours, vertex)).only((corners != np.roll(corners, 1, axis=1)).all(axis=1))


def _groups(rows: Array) -> Array:
    """A number (N,) for each distinct one of whole-numbered `rows` (N, D)."""
    rows = (rows - rows.min(axis=0)).astype(int)
    return np.unique(np.ravel_multi_index(rows.T, rows.max(axis=0) + 1), return_inverse=True)[1]


def _means(values: Array, groups: Array) -> Array:
    return np.column_stack([np.bincount(groups, column) for column in values.T]) / np.bincount(groups)[:, None]
