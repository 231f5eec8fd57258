"""The trackers that `--hand-tracker` chooses from. Each is imported only when it is chosen."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from retarget.trackers import model_files
from wmbench.utils.errors import WmbenchError, unknown

if TYPE_CHECKING:
    from retarget.keypoints import Tracker


def _mediapipe(folder: Path | None) -> Tracker:
    from retarget.trackers.mediapipe import MediaPipe

    return MediaPipe(*model_files.find_models(folder))


def _hamer(folder: Path | None) -> Tracker:
    from retarget.trackers.hamer import Hamer
    from retarget.trackers.hamer_network import HamerNetwork, find_data
    from retarget.trackers.mediapipe import MediaPipe

    network = HamerNetwork(find_data(model_files.named_folder(folder)))
    return Hamer(network, MediaPipe(*model_files.find_models_near(folder)))


def _keypoints(folder: Path | None) -> Tracker:
    from retarget.trackers.keypoint_files import KeypointFiles

    if folder:
        raise WmbenchError("--hand-tracker keypoints takes no --hand-models: it reads a file beside each video.")
    return KeypointFiles()


TRACKERS: dict[str, Callable[[Path | None], Tracker]] = {
    "mediapipe": _mediapipe,
    "hamer": _hamer,
    "keypoints": _keypoints,
}


def open_tracker(name: str, folder: Path | None = None) -> Tracker:
    """The tracker called `name`, with its models from `folder`, the environment or the cache."""
    if name not in TRACKERS:
        raise unknown("hand tracker", name, TRACKERS)
    return TRACKERS[name](folder)
