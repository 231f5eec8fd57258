"""The trackers that `--hand-tracker` chooses from. Each is imported only when it is chosen."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from retarget.trackers import model_files
from wmbench.errors import unknown

if TYPE_CHECKING:
    from retarget.keypoints import Tracker


def _mediapipe(folder: Path | None) -> Tracker:
    from retarget.trackers.mediapipe import MediaPipe

    return MediaPipe(*model_files.find_models(folder))


TRACKERS: dict[str, Callable[[Path | None], Tracker]] = {"mediapipe": _mediapipe}


def open_tracker(name: str, folder: Path | None = None) -> Tracker:
    """The tracker called `name`, with its models from `folder`, the environment or the cache."""
    if name not in TRACKERS:
        raise unknown("hand tracker", name, TRACKERS)
    return TRACKERS[name](folder)
