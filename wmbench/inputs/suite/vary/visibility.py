"""What a camera sees of a scene's objects, judged by the boxes around them and around the arms' links."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert
from wmbench.core.robot.model import RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.scene import Scene

MOST_HIDDEN = 0.25  # of an object's points
BORDER = 0.02  # of the picture's sides, that an object keeps from its edges
INSET = 0.7  # of the way from a box's middle to its corners, at which it is tested
_CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T


@dataclass(frozen=True, eq=False)
class Box:
    """An oriented box."""

    pose: Array  # (4, 4) in the world
    bounds: Array  # (2, 3), its lowest and highest corner in its own frame

    @property
    def corners(self) -> Array:  # (8, 3) in the world
        return apply(self.pose, self.bounds[_CORNERS, range(3)])


def bound_objects(scene: Scene) -> dict[str, Box]:
    boxes = {name: Box(body.pose(), body.model.bounds()) for name, body in scene.bodies.items()}
    for name, cloth in scene.cloths.items():
        x, y = np.divide(cloth.size, 2)
        boxes[name] = Box(cloth.world_from_body, np.array([(-x, -y, 0), (x, y, cloth.thickness)]))
    return boxes


def bound_arm(robot: Robot, joints: Array) -> list[Box]:
    poses = robot.world_from_base @ robot.model.body_poses(joints, robot.opening)
    return [Box(poses[index], bounds) for index, bounds in _bound_links(robot.model).items()]


def measure_hidden(scene: Scene, camera: Camera) -> dict[str, float]:
    """Return the share of each rigid object and cloth that is hidden. One that is cut off counts as 1.

    A box hides nothing of an object that it holds a part of, as a cabinet holds its drawer.
    """
    if not (objects := bound_objects(scene)):
        return {}
    boxes = [*objects.values(), *(box for robot in scene.robots for box in _bound_start(robot))]
    box_from_world, bounds = invert(np.array([box.pose for box in boxes])), np.array([box.bounds for box in boxes])
    corners = np.array([box.corners for box in objects.values()])  # (objects, 8, 3)
    points = INSET * corners + (1 - INSET) * corners.mean(axis=1, keepdims=True)
    eye, ends = (
        apply(box_from_world[:, None, None], one) for one in (camera.position, points)
    )  # (boxes, objects, 8, 3)
    low, high = bounds[:, None, None, 0], bounds[:, None, None, 1]
    holds = np.all((low <= ends) & (ends <= high), axis=-1).any(axis=-1, keepdims=True)
    first, second = ((side - eye) / (ends - eye + 1e-12) for side in (low, high))
    enters, leaves = np.minimum(first, second).max(axis=-1), np.maximum(first, second).min(axis=-1)
    hidden = np.any((np.maximum(enters, 0) < np.minimum(leaves, 1)) & ~holds, axis=0).mean(axis=-1)
    off_middle = np.abs((camera.project(corners) + 0.5) / (camera.width, camera.height) - 0.5).max(axis=(1, 2))
    return dict(zip(objects, np.where(off_middle > 0.5 - BORDER, 1.0, hidden).tolist(), strict=True))


def hides_more(after: Mapping[str, float], before: Mapping[str, float]) -> bool:
    """Tell whether any object is hidden too much, unless it was so before."""
    return any(share > max(MOST_HIDDEN, before.get(name, 0.0)) for name, share in after.items())


@lru_cache(maxsize=4)
def _bound_start(robot: Robot) -> list[Box]:
    return bound_arm(robot, robot.joints)


@lru_cache(maxsize=8)
def _bound_links(model: RobotModel) -> dict[int, Array]:
    return {index: np.sort(body.hull, axis=0)[[0, -1]] for index, body in enumerate(model.bodies) if body.hull}
