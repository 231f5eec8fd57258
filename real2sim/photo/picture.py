"""A photo, or the first frame of a video, with what has been worked out from it so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from wmbench.core.geometry import Array
from wmbench.inputs.video.decode import read_frames
from wmbench.inputs.video.readers.image import read_still
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import FRAME_SUFFIXES

PHOTO_SUFFIXES = (*FRAME_SUFFIXES, ".heic", ".heif", ".jfif")
SMALLEST = 128  # px of the shorter side
WORKING_SIDE = 1280  # px of the longer side, at most, of the picture in which objects are fitted


@dataclass(frozen=True, eq=False)
class Photo:
    """Keep one for as long as its hints change: it remembers its encoding, masks and camera."""

    path: Path
    picture: Array  # (H, W, 3) RGB, upright
    cache: dict[Any, Any] = field(default_factory=dict, repr=False)

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]

    @cached_property
    def working(self) -> Array:
        """The picture in which objects are fitted."""
        size = np.rint(np.multiply(self.size, min(WORKING_SIDE / max(self.size), 1))).astype(int)
        return cv2.resize(self.picture, size.tolist(), interpolation=cv2.INTER_AREA)

    def to_working(self, pixels: ArrayLike) -> Array:
        return np.add(pixels, 0.5) * self.working.shape[1::-1] / self.size - 0.5

    def from_working(self, pixels: ArrayLike) -> Array:
        return np.add(pixels, 0.5) * self.size / self.working.shape[1::-1] - 0.5


def is_video(path: Path) -> bool:
    return path.suffix.lower() not in PHOTO_SUFFIXES


def open_photo(path: Path | str) -> Photo:
    """Read a photo, turned as its EXIF data says, or else frame 0 of a video."""
    path = Path(path)
    picture = next(read_frames(path)) if is_video(path) else read_still(path)
    if min(picture.shape[:2]) < SMALLEST:
        raise WmbenchError(f"{path} has only {picture.shape[1]}x{picture.shape[0]} pixels. Use a larger picture.")
    return Photo(path, picture)
