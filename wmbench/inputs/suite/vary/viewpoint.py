"""Drawing a camera that keeps the whole arms and all objects in view."""

from __future__ import annotations

import math

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_with_z
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.factors import CameraFactor
from wmbench.inputs.suite.schema import CameraEntry
from wmbench.inputs.suite.vary.draws import Draws, rounded
from wmbench.inputs.suite.vary.reach import reach_for
from wmbench.inputs.suite.vary.room_to_move import sweep_objects
from wmbench.inputs.suite.vary.stage import Stage
from wmbench.inputs.suite.vary.visibility import MOST_HIDDEN, bound_arm, measure_hidden

HEADROOM = 0.15  # m above an object, to which it may be lifted
FILL = (0.85, 0.95)  # of the picture's width or height, that the scene takes
TRIES = 40


def draw_camera(stage: Stage, scene: Scene, own: Camera, factor: CameraFactor, draws: Draws) -> CameraEntry:
    """Draw views until one hides no object. If all do, take that which hides least."""
    points, right = _list_points(stage, scene), own.rotation[:, 0]
    ahead, tried = math.atan2(right[0], -right[1]), []
    for _ in range(TRIES):
        azimuth, elevation, field, fill = (
            draws.between(*ends) for ends in (factor.azimuth, factor.elevation, factor.field, FILL)
        )
        level, heading = math.cos(elevation), ahead + azimuth
        direction = np.array([level * math.cos(heading), level * math.sin(heading), -math.sin(elevation)])
        camera = frame_points(points, direction, (own.width, own.height), own.width / 2 / math.tan(field / 2), fill)
        tried.append((max(measure_hidden(scene, camera).values(), default=0.0), camera))
        if tried[-1][0] <= MOST_HIDDEN:
            break
    return CameraEntry.of(min(tried, key=lambda one: one[0])[1])


def frame_points(points: Array, direction: Array, size: tuple[int, int], focal: float, fill: float) -> Camera:
    """Place an upright camera that looks along `direction` as near as keeps `points` (N, 3) in the picture's middle.

    `fill` is the share of the picture's width and height that they may take.
    """
    rotation, slopes = rotation_with_z(direction), fill * np.divide(size, 2 * focal)
    local = points @ rotation
    high, low = ((side * local[:, :2] - slopes * local[:, 2:]).max(axis=0) for side in (1, -1))
    position = np.array(rounded(rotation @ np.append((high - low) / 2, (-(high + low) / (2 * slopes)).min())))
    return Camera.aimed(position, position + direction, size, focal)


def _list_points(stage: Stage, scene: Scene) -> Array:
    """List points (N, 3) around the objects' ways, and around each arm at its start and over each of its targets."""
    swept, poses = sweep_objects(scene, stage.goals), [(robot, robot.joints) for robot in scene.robots]
    lift = np.array([0, 0, HEADROOM])
    for way in (swept[name] for name in stage.targets if name in swept):
        robot, joints = reach_for(scene.robots, np.append(way[:, :2].mean(axis=0), way[:, 2].max()) + lift)
        poses += [] if joints is None else [(robot, joints)]
    links = [box.corners for pose in poses for box in bound_arm(*pose)]
    return np.vstack([*links, *swept.values(), *(way + lift for way in swept.values())])
