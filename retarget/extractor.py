"""Hand retargeting as a wmbench extractor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from retarget.config import CONFIG
from retarget.motion import actions_from
from retarget.trackers.choose import open_tracker
from wmbench.core.actions import Actions
from wmbench.core.robot.model import FULL_POSE, RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.surfaces import Surfaces
from wmbench.inputs.video.clip import Clip
from wmbench.utils.errors import WmbenchError

METHOD = 6  # raised when a change can move a score, so that runs from before it are not compared with later ones
# m across and along the line of sight, against the 3D truth of a real hand; results/accuracy.md has the method.
ERROR = {"across": 0.005, "along": 0.035}
UNEVEN = 0.005  # m by which one finger may travel further than the other


class HandRetargeting:
    """The extractor of the hand track. Its options are the `hand_tracker`, and the folder of its `hand_models`."""

    def __init__(self, hand_tracker: str = "mediapipe", hand_models: Path | None = None) -> None:
        self._tracker = open_tracker(hand_tracker, hand_models)

    def check_robot(self, robot: RobotModel) -> None:
        """Raise `WmbenchError` if a robot cannot do as a hand does."""
        if robot.dof < FULL_POSE or np.abs(robot.gripper.pads(robot.gripper.max_opening)[:, 1].sum()) > UNEVEN:
            needs = f"{FULL_POSE} joints or more, and two fingers that both move"
            raise WmbenchError(f"{robot.name} cannot follow a hand, which takes {needs}. Choose another --robot.")

    def extract(self, clip: Clip, robots: Sequence[Robot], surfaces: Surfaces) -> Actions:
        return actions_from(self._tracker.track(clip, len(robots)), clip, robots, surfaces)

    def describe(self) -> dict[str, Any]:
        return {
            "name": "retarget",
            "method": METHOD,
            "tracker": self._tracker.describe(),
            "config": asdict(CONFIG),
            "error": ERROR,
        }
