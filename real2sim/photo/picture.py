"""A photo, or the first frame of a video, with what has been worked out from it so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wmbench.core.geometry import Array
from wmbench.inputs.video.decode import read_frames
from wmbench.inputs.video.readers.image import read_still
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import FRAME_SUFFIXES

PHOTO_SUFFIXES = (*FRAME_SUFFIXES, ".heic", ".heif")
SMALLEST = 128  # px of the shorter side


@dataclass(frozen=True, eq=False)
class Photo:
    """Keep one for as long as its hints change: it remembers its encoding, masks and camera."""

    path: Path
    picture: Array  # (H, W, 3) RGB, upright
    cache: dict[Any, Any] = field(default_factory=dict, repr=False)

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]


def open_photo(path: Path | str) -> Photo:
    """Read a photo, turned as its EXIF data says, or else frame 0 of a video."""
    path = Path(path)
    picture = read_still(path) if path.suffix.lower() in PHOTO_SUFFIXES else next(read_frames(path))
    if min(picture.shape[:2]) < SMALLEST:
        raise WmbenchError(f"{path} has only {picture.shape[1]}x{picture.shape[0]} pixels. Use a larger picture.")
    return Photo(path, picture)
