"""Sampling the points of a robot's surface, which its weights carry, from its meshes."""

from __future__ import annotations

from functools import cache

import numpy as np

from idm.surface import SPACING, Surface
from wmbench.core.geometry import invert
from wmbench.core.robot.model import RobotModel
from wmbench.inputs.robots.spec import robot_spec
from wmbench.render.decimation import WELD
from wmbench.render.geom_meshes import mesh_bodies
from wmbench.render.mesh import area_normals

DRAWS = 30  # for each square of `SPACING`, so that narrow bevels get points too


@cache
def sample_surface(robot: RobotModel) -> Surface:
    """Keep one point in each cell of a grid for each way in which the surface faces there."""
    zero, rng, rows = np.zeros(robot.dof), np.random.default_rng(0), []
    bodies, links = robot.body_poses(zero, 0.0), robot.link_poses(zero)
    for number, meshes in mesh_bodies(robot_spec(robot, visual=True).compile(), WELD).items():
        body = robot.bodies[number - 1]
        for mesh in meshes if "finger" not in body.part else ():
            mesh = mesh.moved(invert(links[body.link]) @ bodies[number - 1])
            areas = np.linalg.norm(area_normals(mesh.triangles), axis=1) / 2
            faces = np.repeat(np.arange(len(areas)), rng.poisson(DRAWS * areas / SPACING**2))
            points = np.einsum("nc,ncx->nx", rng.dirichlet(np.ones(3), len(faces)), mesh.triangles[faces])
            rows.append(np.column_stack([np.full(len(faces), body.link), points, mesh.face_normals[faces]]))
    drawn = np.concatenate(rows)
    cells = np.column_stack([drawn[:, 0], np.floor(drawn[:, 1:4] / SPACING), np.round(1.4 * drawn[:, 4:])])
    kept = drawn[np.unique(cells, axis=0, return_index=True)[1]].astype(np.float32)
    return Surface(kept[:, 0].astype(np.uint8), kept[:, 1:4].copy(), kept[:, 4:].copy())
