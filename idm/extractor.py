"""The inverse dynamics model as a wmbench extractor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from idm.fit import USABLE_CLARITY
from idm.inference.model import Model, load_model
from idm.logged_keypoints import find_logged_keypoints
from idm.search import Sighting, find_start, search, search_picture, sight_arm
from idm.tracking import actions_of, track_all
from idm.weights import shipped_weights
from wmbench.core.actions import Actions
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.robot.model import FRANKA, RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.surfaces import Surfaces
from wmbench.inputs.video.clip import Clip
from wmbench.utils.files import sha256

METHOD = 7  # raised when a change can move a score, so that runs from before it are not compared with later ones
# m across and along the line of sight. Gaussian offsets of this size have the median error of results/accuracy.md.
ERROR = {"across": 0.002, "along": 0.003}


class InverseDynamics:
    """The extractor of the robot track.

    Args:
        weights: A file from `wmbench idm train` or `adapt`. By default, each robot is read with those that ship for it.
        robot: The name of the robot whose shipped weights are loaded at once, and described.
    """

    def __init__(self, weights: Path | None = None, robot: str = FRANKA.name) -> None:
        self._given, self._path = weights is not None, weights or shipped_weights(robot)
        self._networks = load_model(self._path)
        self._loaded = {self._networks.definition.robot: self._networks}

    def _networks_for(self, robot: RobotModel) -> Model:
        if not self._given and robot.name not in self._loaded:
            self._loaded[robot.name] = load_model(shipped_weights(robot.name))
        return self._loaded.get(robot.name, self._networks)

    def check_robot(self, robot: RobotModel) -> None:
        """Raise `WmbenchError` if there are no weights for `robot`, or those given are another's."""
        self._networks_for(robot).keypoints(robot)

    def extract(self, clip: Clip, robots: Sequence[Robot], surfaces: Surfaces | None = None) -> Actions:
        """Follow the arms through the clip. The scene's `surfaces` are not used."""
        if len(robots) not in (1, 2):
            raise ValueError(f"the inverse dynamics model follows one or two arms, not {len(robots)}")
        return actions_of(track_all(self._networks_for(robots[0].model), clip, robots, check_start=True))

    def find_start(self, clip: Clip, robot: RobotModel) -> Robot:
        """Read how an arm stands in frame 0, with its fingers taken as open. The camera is in its base frame."""
        return Robot(find_start(self._networks_for(robot), clip, robot), model=robot)

    def find_keypoints(self, clip: Clip, frames: Array, joints: Array, robot: RobotModel) -> Array:
        """Find the pixels and sigmas (T, K, 3) of the arm at `joints` in `frames`. The camera may be a rough one."""
        return find_logged_keypoints(self._networks_for(robot), clip, frames, joints, robot)

    def search(self, clip: Clip, frames: Array, joints: Array, robot: RobotModel) -> tuple[Array, Array]:
        """Pair points (T, K, 3) of the arm at `joints` with pixels (..., T, K, 2) of `frames`, whatever the camera."""
        pixels = search(self._networks_for(robot), clip, frames)
        return self.landmarks(joints, clip.camera, robot)[:, : pixels.shape[-2]], pixels

    def search_picture(self, picture: Array, camera: Camera, robot: RobotModel) -> list[Sighting]:
        """Find an arm's keypoints in one RGB picture, at several sizes, whatever its joints and the camera's pose."""
        return search_picture(self._networks_for(robot), picture, camera, robot)

    def sight_arm(self, picture: Array, camera: Camera, arm: Robot) -> tuple[Sighting, Robot]:
        """Find a roughly known arm's keypoints in one RGB picture, and the arm with its hand's turn and opening."""
        return sight_arm(self._networks_for(arm.model), picture, camera, arm)

    def landmarks(self, joints: Array, camera: Camera, robot: RobotModel = FRANKA) -> Array:
        """Return where (T, K, 3) the keypoints of a trace are, in the base frame. The fingers' are NaN."""
        keypoints = self._networks_for(robot).keypoints(robot)
        layout = keypoints.lay_out(joints, 0.0, camera)
        return np.where(((layout.clarity > USABLE_CLARITY) & ~keypoints.fingers)[..., None], layout.points, np.nan)

    def describe(self) -> dict[str, Any]:
        return {
            "name": "idm",
            "method": METHOD,
            "weights_sha256": sha256(self._path),
            "device": self._networks.device,
            "architecture": asdict(self._networks.architecture),
            "training": self._networks.history,
            "error": ERROR,
        }
