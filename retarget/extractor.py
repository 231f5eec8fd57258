"""Hand retargeting as a wmbench extractor."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from retarget.motion import actions_from
from retarget.trackers.choose import open_tracker
from wmbench.actions import Actions
from wmbench.robot.franka import Robot
from wmbench.scene.surfaces import Surfaces
from wmbench.video.clip import Clip

METHOD = 3  # raised when a change can move a score, so that runs from before it are not compared with later ones
# m across and along the line of sight. No real clip has a true path, so this is an estimate, and not a measurement.
ERROR = {"across": 0.003, "along": 0.011}


class HandRetargeting:
    uses_surfaces = True

    def __init__(self, hand_tracker: str = "mediapipe", hand_models: Path | None = None) -> None:
        self._tracker = open_tracker(hand_tracker, hand_models)

    def extract(self, clip: Clip, robots: Sequence[Robot], surfaces: Surfaces) -> Actions:
        return actions_from(self._tracker.track(clip, len(robots)), clip.time, clip.camera, robots, surfaces)

    def describe(self) -> dict[str, Any]:
        return {"name": "retarget", "method": METHOD, "tracker": self._tracker.describe(), "error": ERROR}
