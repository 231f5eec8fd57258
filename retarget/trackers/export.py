"""Tracking a video that belongs to no suite, and saving its keypoints."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from retarget.trackers.choose import open_tracker
from retarget.trackers.keypoint_files import SUFFIX, write_keypoints
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.inputs.video.clip import Clip
from wmbench.inputs.video.decode import open_video
from wmbench.utils.errors import WmbenchError

ANY_RATE = 30.0  # frames a second, for a source without a clock; keypoint files hold no times


def export_keypoints(
    video: Path, out: Path | None, tracker: str, models: Path | None, hands: int, fov_degrees: float
) -> tuple[Path, Array]:
    """Write a video's keypoints, assuming square pixels. Return the file, and the frames (T,) with a hand."""
    if tracker == "keypoints":
        raise WmbenchError("The `keypoints` tracker only reads such files. Choose mediapipe or hamer.")
    opened = open_video(video, ANY_RATE)
    width, height = opened.size
    out = out or video.with_suffix(SUFFIX)
    if out.suffix != ".npz":
        raise WmbenchError(f"{out} does not end in .npz. Choose another --out.")
    if out.exists():
        raise WmbenchError(f"{out} exists. Move it away, or choose another --out.")
    focal = width / 2 / np.tan(np.radians(fov_degrees) / 2)
    camera = Camera(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2, np.eye(4))
    keypoints = open_tracker(tracker, models).track(Clip(opened.time, camera, opened.frames), hands)
    write_keypoints(out, keypoints, camera)
    return out, np.asarray(np.isfinite(keypoints).any(axis=(1, 2, 3)))
