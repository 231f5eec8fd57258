"""Upright copies of a capture's pictures, at the size in which their cameras are sought."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from wmbench.core.geometry import Array
from wmbench.inputs.video.decode import open_video
from wmbench.inputs.video.first_shot import small_grey
from wmbench.inputs.video.readers.image import open_picture, read_still
from wmbench.utils.files import replacing

QUALITY = 97
_LENS_TAGS = (ExifTags.Base.FocalLength, ExifTags.Base.FocalLengthIn35mmFilm)
Picture = tuple[str, Array, dict[int, float]]  # its name, its RGB, and what EXIF says of its lens


def read_photos(folder: Path, paths: Sequence[Path]) -> Iterator[Picture]:
    for path in paths:
        with open_picture(path) as image:
            tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
        yield path.relative_to(folder).as_posix(), read_still(path), {int(t): tags[t] for t in _LENS_TAGS if t in tags}


def pick_sharp_frames(path: Path, count: int) -> Iterator[Picture]:
    """Pick the sharpest frame of each of `count` equal stretches of a video."""
    video = open_video(path)
    sharpness = np.array([cv2.Laplacian(small_grey(frame), cv2.CV_32F).var() for frame in video.frames()])
    stretches = np.array_split(np.arange(len(sharpness)), min(count, len(sharpness)))
    chosen = [int(stretch[sharpness[stretch].argmax()]) for stretch in stretches]
    return ((f"frame_{index:06d}", frame, {}) for index, frame in zip(chosen, video.pick(chosen), strict=True))


def write_copies(pictures: Iterator[Picture], folder: Path, side: int) -> dict[str, str]:
    """Copy pictures, and return each name by its copy's. Those of one size and lens share a folder and camera."""
    names: dict[str, str] = {}
    lenses: dict[object, int] = {}
    for name, picture, tags in pictures:
        image, exif = Image.fromarray(picture), Image.Exif()
        copy = f"{lenses.setdefault((image.size, *tags.items()), len(lenses))}/{len(names):05d}.jpg"
        exif.get_ifd(ExifTags.IFD.Exif).update(tags)
        image.thumbnail((side, side), Image.Resampling.LANCZOS)
        with replacing(folder / copy) as temporary:
            image.save(temporary, quality=QUALITY, subsampling=0, exif=exif)
        names[copy] = name
    return names
