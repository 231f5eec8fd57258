"""A robot's visible meshes, in as much detail as its outline in a photo needs."""

from __future__ import annotations

from functools import cache

from wmbench.core.robot.model import RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.inputs.robots.spec import robot_spec
from wmbench.render.geom_meshes import mesh_bodies
from wmbench.render.mesh import Mesh, join

CELL = 0.003  # m


@cache
def load_robot_meshes(model: RobotModel) -> dict[int, Mesh]:
    """Join each body's meshes in its own frame, by its index among the model's bodies."""
    bodies = mesh_bodies(robot_spec(model, visual=True).compile(), CELL)
    return {number - 1: join(meshes) for number, meshes in bodies.items()}


def mesh_robot(robot: Robot) -> Mesh:
    """Mesh an arm in the world, as it starts."""
    poses = robot.world_from_base @ robot.model.body_poses(robot.joints, robot.opening)
    return join(mesh.moved(poses[index]) for index, mesh in load_robot_meshes(robot.model).items())
