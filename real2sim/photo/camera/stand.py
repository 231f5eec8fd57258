"""Where a simulated arm stands in a photo that shows none."""

from __future__ import annotations

from itertools import product

import numpy as np

from real2sim.photo.camera.estimate import CameraEstimate
from wmbench.core.geometry import Array, apply, invert, rotation_about_z, transform
from wmbench.core.robot.ik import IKConfig, solve_ik
from wmbench.core.robot.model import RobotModel
from wmbench.inputs.suite.schema import ArmEntry
from wmbench.utils.errors import WmbenchError

TURNS = np.radians([0, 30, -30, 60, -60, 90, -90])  # round the objects, from the side that faces the camera
DISTANCES = 0.5 + np.array([0, 5, -5, 10, -10, 15, 20]) / 100  # of the arm's length, from its base to their middle
ROOM = 0.18  # of the arm's length, between its base's axis and any object
HEADROOM = 0.1  # of the arm's length, above the objects, that it must reach too
LIMIT_MARGIN, MISS, TILT = 0.1, 0.003, 0.25  # rad from the joints' limits; m and rad by which a pose counts as reached


def stand_arm(
    estimate: CameraEstimate,
    points: Array,
    robot: RobotModel,
    avoided: Array | None = None,
    facing: Array | None = None,
) -> ArmEntry:
    """Return the suite's arm: the one in view, or else one that faces the camera from beyond the objects.

    Args:
        estimate: The camera and the table.
        points: The corners (N, 3) of the objects, which the arm must reach from above. Without any, it reaches the
            table in the middle of the picture.
        robot: The kind of arm.
        avoided: Points (N, 3) of other objects, on which it must not stand.
        facing: The level direction (2,) in which it should look, in place of that towards the camera.
    """
    if estimate.arm:
        return ArmEntry(joints=tuple(estimate.arm.joints.round(4).tolist()))
    camera, length = estimate.camera, float(np.linalg.norm(robot.chain[1:-1, :3, 3], axis=1).sum())
    if not len(points):
        points = estimate.on_table(
            [[camera.cx, camera.cy], [camera.cx, 0.75 * camera.height], [camera.cx, camera.height]]
        )
        points = points[np.isfinite(points).all(axis=1)][:1]
    points = np.asarray(points, float)
    middle = (points.min(axis=0) + points.max(axis=0))[:2] / 2
    facing = camera.position[:2] - middle if facing is None else facing
    avoided = points if avoided is None else np.concatenate([points, avoided])

    def place(turn: float, distance: float) -> tuple[Array, float]:
        yaw = round(float(np.arctan2(*facing[::-1]) + turn), 4)
        at = np.append(middle - distance * length * rotation_about_z(yaw)[:2, 0], estimate.table_height)
        return at.round(4), yaw

    for at, yaw in (place(*choice) for choice in product(TURNS, DISTANCES)):
        clear = np.linalg.norm((avoided - at)[:, :2], axis=1).min() >= ROOM * length
        if clear and _reaches(robot, apply(invert(transform(at, rotation_about_z(yaw))), points), length):
            return ArmEntry(at=tuple(at.tolist()), yaw=yaw)
    spread = float(np.linalg.norm(np.ptp(points[:, :2], axis=0)))
    raise WmbenchError(
        f"No {robot.name} reaches all the objects, which are spread over {spread:.2f} m. "
        "Check the stated sizes, mark fewer objects, or choose a larger --robot."
    )


def _reaches(robot: RobotModel, points: Array, length: float) -> bool:
    """Tell whether the hanging hand gets to the extremes of `points` (N, 3) in the base frame, and above them."""
    radii = np.linalg.norm(points[:, :2], axis=1)
    lower, upper = robot.easy_limits(LIMIT_MARGIN)
    config = IKConfig(rotation_weight=0.05, damping=1e-4, iterations=30, shortest_step=1e-3, lower=lower, upper=upper)
    hanging = robot.tool_pose(robot.home)[:3, :3]
    for point, lift in product(points[[radii.argmax(), radii.argmin(), points[:, 2].argmax()]], (HEADROOM * length, 0)):
        pose = transform(point + np.array([0, 0, lift]), rotation_about_z(np.arctan2(point[1], point[0])) @ hanging)
        error = robot.linearise(pose, solve_ik(robot, pose, robot.home, config))[0]
        if np.linalg.norm(error[:3]) > MISS or np.linalg.norm(error[3:]) > TILT:
            return False
    return True
