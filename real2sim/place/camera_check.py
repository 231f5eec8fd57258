"""Whether a photo contradicts the camera with which its objects were placed."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from real2sim.photo.camera.find import estimate_camera
from real2sim.photo.camera.hints import CameraHints
from real2sim.photo.picture import Photo
from real2sim.place.known_scene import Stage
from real2sim.place.scene import Placed
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_about_z, transform
from wmbench.inputs.robots.load import BUILT_IN, load_robot
from wmbench.inputs.suite.schema import ArmEntry
from wmbench.render.photo.agreement import compare_outlines
from wmbench.utils.errors import WmbenchError

FARTHEST, SIGMAS = 0.1, 4.0  # m between the suite's camera and the arm's; or this many of the latter's sigmas, if more
_WAY_OUT = "`wmbench real2sim photo` finds the camera of a picture with an arm or a sheet of paper in it."


def check_camera(picture: Array, placed: Mapping[str, Placed], stage: Stage) -> None:
    """Raise `WmbenchError` if most objects appear at another size than they should, or the arm from another place.

    Objects alone cannot show a camera that is wrong along the table, since they only move with it.
    """
    camera = next(iter(placed.values())).shape.camera
    meshes = {name: one.shape.mesh.moved(one.shape.world_from_model(one.pose)) for name, one in placed.items()}
    found = compare_outlines(picture, camera, meshes)
    resized = [f"'{name}' {one}" for name, one in found.items() if one.resized]
    if len(resized) > sum(one.confirmed for one in found.values()):
        cause = "The photo contradicts the suite's camera, its table's height or its sizes"
        raise WmbenchError(f"{cause}: {'; '.join(resized[:3])}. {_WAY_OUT}")
    if apart := _measure_from_arm(picture, camera, stage):
        raise WmbenchError(f"The photo's arm is seen from {100 * apart:.0f} cm beside the suite's camera. {_WAY_OUT}")


def _measure_from_arm(picture: Array, camera: Camera, stage: Stage) -> float | None:
    """Return the metres from the camera to where a single arm in view puts it, if that is plainly elsewhere."""
    shows_robot = (stage.actor or ("hand" if stage.extractor == "retarget" else "robot")) == "robot"
    if not shows_robot or stage.robot not in BUILT_IN:
        return None
    with suppress(WmbenchError):  # no arm is in view, or no weights read it
        seen = estimate_camera(Photo(Path(), picture), CameraHints(reference="robot"), load_robot(stage.robot))
        bases = [transform(arm.at, rotation_about_z(arm.yaw)) for arm in stage.arms.values() or [ArmEntry()]]
        ours, theirs = seen.camera.position, np.array([camera.seen_from(base).position for base in bases])
        # The arm tells the camera's bearing around its base less well than its distance and its height.
        radii, turns = np.hypot(*theirs.T[:2]), np.abs(np.angle(theirs[:, :2] @ (1, 1j) / (ours[:2] @ (1, 1j))))
        aside = np.hypot(*ours[:2]) * np.maximum(turns - seen.turn_sigma, 0)
        apart = np.linalg.norm([radii - np.hypot(*ours[:2]), theirs[:, 2] - ours[2], aside], axis=0)
        if apart.min() > max(FARTHEST, SIGMAS * np.linalg.norm(seen.sigmas[:3])):
            return float(np.linalg.norm(theirs - ours, axis=1).min())
    return None
