"""Scripted motions for the demo's scenes: take `item`, and put it on or in the other object if there is one."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from wmbench.actions import Actions
from wmbench.demo.clips import Cheat
from wmbench.geometry import transform
from wmbench.robot.franka import MAX_OPENING
from wmbench.robot.kinematics import arm
from wmbench.scene.scene import Scene

RATE = 20  # Hz
MOVE_TIME = 1.0  # s for each move, slow enough to be executed as it is
GRIP_DEPTH = 0.016  # m below the object's top
CLEARANCE = 0.04  # m under a carried object
LOWERED_ONTO = 0.05  # m; an object is stood on anything lower than this, and dropped into anything higher


def scripted_actions(scene: Scene, cheat: Cheat | None = None) -> Actions:
    cheat = cheat or Cheat()
    robot = scene.robots[0]
    start = arm().tool_pose(robot.joints)
    waypoints = [np.append(start[:3, 3], robot.opening)]
    for *position, opening in _waypoints(scene):
        waypoints.append(np.append(np.add(position, cheat.offset), opening if cheat.closes else MAX_OPENING))
    ease = (1 - np.cos(np.linspace(0, np.pi, round(MOVE_TIME * RATE) + 1)[1:, None])) / 2
    path = np.vstack([waypoints[0], *(a + ease * (b - a) for a, b in pairwise(waypoints))])
    joints = [robot.joints]
    for position in path[1:, :3]:
        joints.append(arm().approach(transform(position, start[:3, :3]), joints[-1])[0])
    return Actions(np.arange(len(path)) / RATE, np.array(joints)[:, None], path[:, 3:])


def _waypoints(scene: Scene) -> list[tuple[float, ...]]:
    """Tool positions, each with an opening."""
    item = scene.bodies["item"]
    _, half_width, height = item.model.bounds()[1]
    to_rim = (0.0, half_width - 0.003, 0.0) if item.model.hollows() else (0.0, 0.0, 0.0)
    grip = np.add(to_rim, (0, 0, height - GRIP_DEPTH))
    x, y, z = item.world_from_body[:3, 3] + grip
    take = [(x, y, z + 0.08, MAX_OPENING), (x, y, z, MAX_OPENING), (x, y, z, 0.0)]
    target = next((body for name, body in scene.bodies.items() if name != "item"), None)
    if target is None:
        return [*take, (x, y, z + 0.14, 0.0)]
    rim = target.model.bounds()[1, 2]
    to_x, to_y, _ = target.world_from_body[:3, 3] + grip
    high = z + rim + CLEARANCE
    carry = [(x, y, high, 0.0), (to_x, to_y, high, 0.0)]
    if rim > LOWERED_ONTO:
        return [*take, *carry, (to_x, to_y, high, MAX_OPENING)]
    low = z + rim / 2
    return [*take, *carry, (to_x, to_y, low, 0.0), (to_x, to_y, low, MAX_OPENING), (to_x, to_y, high, MAX_OPENING)]
