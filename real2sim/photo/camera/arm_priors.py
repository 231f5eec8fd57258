"""What is believed of an arm and its camera before the picture is looked at."""

from __future__ import annotations

import numpy as np

from real2sim.photo.camera.arm_view import JOINTS, ArmView
from real2sim.photo.camera.priors import HABIT_OUTLIER, Lens, level_camera
from real2sim.photo.camera.solver import ROOM, Residuals, Term
from wmbench.core.geometry import Array, cross

JOINT_SIGMA = 0.8  # rad from home, and twice that for the first joint
BELOW_SIGMA = 0.03  # m by which a camera may be lower than the base
TILT_SIGMA = np.radians(2)  # of a hand that hangs straight down
BEARING_SIGMA = np.radians(3)  # of the first joint from home
SQUARE_SIGMA = np.radians(0.7)  # of a base that is mounted square to the table's edges or the room's
SQUARE_OUTLIER = 1.6  # sigmas; a base that is not square is askew by any angle, so its tail is lighter


def list_bounds(lens: Lens) -> list[Term]:
    """List the priors that always hold."""
    return [lens, _near_home, _above_base]


def list_habits() -> list[Term]:
    """List what most setups keep to, and some not at all. These have heavy tails, and count in no covariance."""
    return [level_camera, _hanging_hand, _facing_ahead]


def square_to_room(view: ArmView) -> Residuals:
    """Give the habit that goes with the room's lines."""
    askew = (view.room + np.pi / 4) % (np.pi / 2) - np.pi / 4
    return _habit(np.array([askew]), np.eye(view.size)[[ROOM]], SQUARE_SIGMA, SQUARE_OUTLIER)


def _near_home(view: ArmView) -> Residuals:
    sigmas = np.array([2, *[1] * (view.model.dof - 1)]) * JOINT_SIGMA
    return Residuals(
        ((view.joints - view.model.home) / sigmas)[None], (np.eye(view.size)[JOINTS] / sigmas[:, None])[None]
    )


def _above_base(view: ArmView) -> Residuals:
    below = np.minimum(view.camera.position[None, 2:], 0) / BELOW_SIGMA
    return Residuals(below, (below < 0) * np.eye(view.size)[None, 2:3] / BELOW_SIGMA)


def _hanging_hand(view: ArmView) -> Residuals:
    pointing, jacobian = view.link_poses[-1, :3, 2], np.zeros((3, view.size))
    jacobian[:, JOINTS] = cross(view.link_poses[1:-1, :3, 2], pointing).T
    return _habit(pointing - (0, 0, -1), jacobian, TILT_SIGMA)


def _facing_ahead(view: ArmView) -> Residuals:
    return _habit(view.joints[:1] - view.model.motors[0].home, np.eye(view.size)[[JOINTS.start]], BEARING_SIGMA)


def _habit(values: Array, jacobian: Array, sigma: float, outlier: float = HABIT_OUTLIER) -> Residuals:
    return Residuals(values[None] / sigma, jacobian[None] / sigma, outlier)
