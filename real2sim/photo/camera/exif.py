"""What a photo's file says of its lens."""

from __future__ import annotations

import math
from contextlib import suppress

from PIL import ExifTags

from real2sim.photo.picture import PHOTO_SUFFIXES, Photo
from wmbench.inputs.video.readers.image import open_picture

FILM_DIAGONAL = math.hypot(36, 24)  # mm, to which an equivalent focal length refers
EQUIVALENT_FOCALS = (10, 400)  # mm; EXIF has 0 for an unknown one
SAME_ASPECT, LEAST_ZOOM = 0.01, 1.05
WIDEST_SENSOR = 1.55  # a picture of a wider aspect is cut from a sensor of 4:3, whose whole diagonal EXIF refers to


def read_focal(photo: Photo) -> float | None:
    """Read the focal length in px, unless the picture has been cropped since its EXIF data was written.

    A digital zoom voids it too, since some phones count that in the equivalent focal length, and others do not.
    """
    if photo.path.suffix.lower() not in PHOTO_SUFFIXES or not photo.path.is_file():
        return None
    with open_picture(photo.path) as image:
        tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
    shorter, longer = sorted(photo.size)
    with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
        equivalent = float(tags[ExifTags.Base.FocalLengthIn35mmFilm])
        taken = tags.get(ExifTags.Base.ExifImageWidth, longer), tags.get(ExifTags.Base.ExifImageHeight, shorter)
        cropped = abs(max(taken) / min(taken) * shorter / longer - 1) > SAME_ASPECT
        zoomed = float(tags.get(ExifTags.Base.DigitalZoomRatio, 1)) > LEAST_ZOOM
        if EQUIVALENT_FOCALS[0] <= equivalent <= EQUIVALENT_FOCALS[1] and not (cropped or zoomed):
            diagonal = math.hypot(longer, longer * 3 / 4 if longer > WIDEST_SENSOR * shorter else shorter)
            return equivalent / FILM_DIAGONAL * diagonal
    return None
