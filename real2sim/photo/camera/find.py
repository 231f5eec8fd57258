"""Choosing what in a photo tells its camera."""

from __future__ import annotations

from pathlib import Path

from real2sim.photo.camera.estimate import CameraEstimate
from real2sim.photo.camera.hints import CameraHints
from real2sim.photo.camera.priors import choose_lens, guess_camera
from real2sim.photo.picture import Photo
from wmbench.core.robot.model import RobotModel
from wmbench.utils.errors import WmbenchError


def estimate_camera(
    photo: Photo, hints: CameraHints | None = None, robot: RobotModel | None = None, weights: Path | None = None
) -> CameraEstimate:
    """Estimate a photo's camera and table, or raise `WmbenchError` if the photo cannot determine them.

    Args:
        photo: As `open_photo` returns it.
        hints: What gives the scale. By default, whatever is found.
        robot: The kind of arm that is in view. Without one, a Franka is used if the photo shows one.
        weights: The inverse dynamics model's. By default, those that ship for the robot.
    """
    hints = hints or CameraHints()
    if hints.corners or hints.reference not in ("auto", "objects"):
        raise WmbenchError("Only objects of stated size can give the camera.")
    return guess_camera(choose_lens(photo, hints))
