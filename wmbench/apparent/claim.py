"""Whether a task looks done in the video."""

from __future__ import annotations

from dataclasses import dataclass

from wmbench.actions import Actions
from wmbench.apparent.tracks import Tracks
from wmbench.camera import Camera
from wmbench.judge.verdict import Task
from wmbench.scene.scene import Scene


@dataclass(frozen=True)
class Claim:
    success: bool | None  # None if the video does not tell
    reason: str  # one sentence


def claim(tracks: Tracks, actions: Actions, camera: Camera, scene: Scene, task: Task) -> Claim:
    """`camera` is the clip's. Nothing that was simulated is used."""
    return Claim(None, "No object could be followed.")
