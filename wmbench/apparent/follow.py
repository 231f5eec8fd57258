"""Following a scene's objects through a video, from their known start."""

from __future__ import annotations

from wmbench.actions import Actions
from wmbench.apparent.tracks import Tracks
from wmbench.scene.scene import Scene
from wmbench.video.clip import Clip


def follow_objects(clip: Clip, scene: Scene, actions: Actions) -> Tracks:
    """`actions` are those that were read from `clip`. It is told nothing of the task."""
    return Tracks(clip.time[:1], {}, {})
