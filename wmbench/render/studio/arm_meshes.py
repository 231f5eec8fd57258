"""The arm's links as meshes, read once for all scenes."""

from __future__ import annotations

from functools import cache

import mujoco
import numpy as np

from wmbench.core.geometry import Array, rotation_from_quat, transform
from wmbench.core.robot.model import RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.rollout import HAND, LEFT_FINGER, LINKS, RIGHT_FINGER
from wmbench.inputs.robots.spec import robot_spec
from wmbench.render.decimation import WELD, cluster_to_planes
from wmbench.render.geom_meshes import mesh_geom
from wmbench.render.mesh import Mesh, area_normals, join, normalise
from wmbench.render.studio.draw_meshes import Piece
from wmbench.render.studio.materials import SHELL
from wmbench.render.studio.opengl import Buffers, Device
from wmbench.sim.mujoco.model import COLLISION_GROUP, VISUAL_GROUP

# m; in a quick picture, vertices that are this near together become one. The fingers keep all of theirs.
CELLS = {LINKS: 0.006, HAND: 0.003, LEFT_FINGER: WELD, RIGHT_FINGER: WELD}
WHITEST, DARKEST = 0.9, 0.14  # the model's white and black become those of painted plastic


def pose_foot(gl: Device, robot: RobotModel, world_from_base: Array) -> list[Piece]:
    """Pose the link that never moves."""
    pose = world_from_base @ robot.body_poses(robot.home, 0.0)[0]
    return [piece.at(pose) for piece in _load_link(gl, robot, 0, VISUAL_GROUP, WELD)]


def pose_links(gl: Device, robot: Robot, joints: Array, opening: float, fine: bool) -> tuple[list[Piece], list[Piece]]:
    """Pose the links above the foot, and the simple hulls that cast their shadows."""
    kind, poses = robot.model, _place_links(robot, joints, opening)
    links, hulls = [], []
    for body, pose in enumerate(poses[1:], 1):
        cell = WELD if fine else CELLS[kind.bodies[body].part]
        links += [piece.at(pose) for piece in _load_link(gl, kind, body, VISUAL_GROUP, cell)]
        hulls += [piece.at(pose) for piece in _load_link(gl, kind, body, COLLISION_GROUP, WELD)]
    return links, hulls


def mesh_arm(robot: Robot, joints: Array, opening: float, cell: float) -> Mesh:
    """Mesh a whole arm in the world, with its detail reduced to `cell` metres."""
    poses = enumerate(_place_links(robot, joints, opening))
    return join(mesh.moved(pose) for body, pose in poses for mesh in _mesh_link(robot.model, body, VISUAL_GROUP, cell))


def _place_links(robot: Robot, joints: Array, opening: float) -> Array:
    model, data = _load_model(robot.model)
    data.qpos = robot.model.coordinates(joints, opening)
    mujoco.mj_kinematics(model, data)
    return robot.world_from_base @ transform(data.xpos, data.xmat.reshape(-1, 3, 3))[1:]


@cache
def _load_model(robot: RobotModel) -> tuple[mujoco.MjModel, mujoco.MjData]:
    model = robot_spec(robot, visual=True).compile()
    return model, mujoco.MjData(model)


@cache
def _load_link(_gl: Device, robot: RobotModel, body: int, group: int, cell: float) -> list[Piece]:
    return [Piece(Buffers(mesh), SHELL) for mesh in _mesh_link(robot, body, group, cell)]


@cache
def _mesh_link(robot: RobotModel, body: int, group: int, cell: float) -> list[Mesh]:
    """Join the geoms of one of `robot.bodies` into one mesh, or none. Beside meshes, pads cast no shadow."""
    model, _ = _load_model(robot)
    geoms = np.flatnonzero((model.geom_bodyid == body + 1) & (model.geom_group == group))
    if group == COLLISION_GROUP and np.any(model.geom_dataid[geoms] >= 0):
        geoms = geoms[model.geom_dataid[geoms] >= 0]
    meshes = [_read_mesh(model, geom) for geom in geoms.tolist()]
    return [cluster_to_planes(join(meshes), cell)] if meshes else []


def _read_mesh(model: mujoco.MjModel, geom: int) -> Mesh:
    """Read a geom's mesh, with three vertices of its own for each face."""
    index, material = model.geom_dataid[geom], model.geom_matid[geom]
    if index >= 0:
        faces = slice(model.mesh_faceadr[index], model.mesh_faceadr[index] + model.mesh_facenum[index])
        vertices = model.mesh_vert[model.mesh_vertadr[index] + model.mesh_face[faces].ravel()]
        normals = model.mesh_normal[model.mesh_normaladr[index] + model.mesh_facenormal[faces].ravel()]
    else:
        triangles = mesh_geom(model, geom, WELD).triangles
        vertices, normals = triangles.reshape(-1, 3), np.repeat(normalise(area_normals(triangles)), 3, axis=0)
    mesh = Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3), normals)
    colour = np.interp(model.mat_rgba[material, :3], (0, 0.2, 1), (0, DARKEST, WHITEST))
    return mesh.painted(colour).moved(transform(model.geom_pos[geom], rotation_from_quat(model.geom_quat[geom])))
