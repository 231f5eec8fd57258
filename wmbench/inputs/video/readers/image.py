"""Pictures through Pillow, which tells their size before decoding and never fills in a missing part."""

from __future__ import annotations

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageFile, ImageOps

from wmbench.core.geometry import Array
from wmbench.inputs.video.error_messages import check_file, reading
from wmbench.utils.errors import NotInstalledError, RejectedError, install_hint, is_installed
from wmbench.utils.limits import check_pixels, too_many_pixels
from wmbench.utils.resource_errors import check_memory

# Pillow goes by content, and hands some of its other formats to outside programs.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_HEIF = (b"ftypheic", b"ftypheix", b"ftypmif1")  # from the fifth byte on
PILLOW_ERRORS = (OSError, SyntaxError, ValueError, TypeError, EOFError, IndexError, struct.error)


class _GifFile(io.BufferedReader):
    """A file that cannot be read past its end, which Pillow would take for a GIF's end mark."""

    def read(self, size: int | None = -1) -> bytes:
        if size and not self.peek(1):
            raise OSError("The file has no end mark.")
        return super().read(size)


@contextmanager
def open_picture(path: Path) -> Iterator[Image.Image]:
    """Open a picture within the limits, and reject it if Pillow fails on it within the block."""
    with reading(path):
        start = check_file(path)
        file = _GifFile(io.FileIO(path)) if start.startswith(b"GIF") else path.open("rb")
    try:
        with file, Image.open(file, formats=_heif_format(path) if is_heif(start) else _FORMATS) as image:
            check_pixels(path, *image.size)
            yield image
    except Image.DecompressionBombError as error:
        raise too_many_pixels(path) from error
    except PILLOW_ERRORS as error:
        check_memory()
        raise RejectedError(f"{path} is truncated, damaged or no picture. Copy or export it again.") from error


def is_heif(head: bytes) -> bool:
    return head[4:12] in _HEIF


def _heif_format(path: Path) -> tuple[str]:
    if not is_installed("pillow_heif"):
        raise NotInstalledError(f"{path} is a HEIC photo, which needs pillow-heif. {install_hint('real2sim')}")
    import pillow_heif

    pillow_heif.register_heif_opener()
    return ("HEIF",)


@contextmanager
def _refuse_padding() -> Iterator[None]:
    """Keep Pillow from padding truncated pictures, which training code often allows for the whole process."""
    lenient, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, False
    try:
        with warnings.catch_warnings(action="ignore"):  # they come just ahead of an error, or concern unused tags
            yield
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = lenient


def read_still(path: Path) -> Array:
    """Read one picture as upright RGB (H, W, 3)."""
    with _refuse_padding():
        with open_picture(path) as image:
            image.verify()  # the checksums of a PNG, which decoding skips
        with open_picture(path) as image:
            # A phone's JPEG (MPO) carries a preview or a depth map as a further frame.
            if getattr(image, "is_animated", False) and image.format not in ("MPO", "HEIF"):
                raise RejectedError(f"{path} holds several frames. A folder of frames takes one picture a file.")
            if image.mode in ("I", "F"):
                raise RejectedError(f"{path} has 32-bit values, whose range is unknown. Save it with 8 or 16 bits.")
            return to_rgb(image)


def to_rgb(image: Image.Image) -> Array:
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):  # Pillow would clip these, not scale them
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return np.array(image.convert("RGB"))
