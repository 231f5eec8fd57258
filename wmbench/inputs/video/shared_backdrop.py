"""Pictures that share a backdrop, as the built-in first frames do. Whole ones as sharp would not fit in the wheel.

An overlay is a WebP of the part that differs, clear where the backdrop shows. Its XMP data says where it lies, and
names the backdrop by a hash of its content.
"""

from __future__ import annotations

import hashlib
import re
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from wmbench.core.geometry import Array
from wmbench.utils.errors import WmbenchError
from wmbench.utils.formats import check_format

FORMAT_VERSION = 1
BACKDROPS = "backdrops"  # a folder beside the overlay's own
_LABEL = re.compile(
    rb'<overlay xmlns="wmbench" format="([0-9]{1,4})" on="([0-9a-f]{16})" x="([0-9]+)" y="([0-9]+)"/>\0?\Z'
)
_TAIL = 128  # bytes at the end of a file that hold its label


def name_of(backdrop: bytes) -> str:
    return hashlib.sha256(backdrop).hexdigest()[:16]


def label(name: str, left: int, top: int) -> bytes:
    return f'<overlay xmlns="wmbench" format="{FORMAT_VERSION}" on="{name}" x="{left}" y="{top}"/>'.encode()


def backdrop_path(overlay: Path, name: str) -> Path:
    return overlay.resolve().parent.parent / BACKDROPS / f"{name}.webp"


def compose_overlay(path: Path, content: Array) -> Array | None:
    """Compose the whole BGR picture, if `content`, the bytes of the file at `path`, is an overlay."""
    if not (found := _LABEL.search(content[-_TAIL:].tobytes())):
        return None
    check_format(path, int(found[1]), FORMAT_VERSION)
    source, overlay = backdrop_path(path, found[2].decode()), cv2.imdecode(content, cv2.IMREAD_UNCHANGED)
    if (backdrop := _backdrop(source) if source.is_file() else None) is None:
        raise WmbenchError(f"{path} is drawn over {source}, which is missing or damaged. Copy the whole frames folder.")
    picture = backdrop.copy()
    rest = picture[int(found[4]) :, int(found[3]) :]
    if overlay is None or overlay.ndim != 3 or np.any(np.greater(overlay.shape[:2], rest.shape[:2])):
        raise WmbenchError(f"{path} is damaged.")
    part = rest[: overlay.shape[0], : overlay.shape[1]]
    if overlay.shape[2] == 4:
        cv2.copyTo(cv2.cvtColor(overlay, cv2.COLOR_BGRA2BGR), cv2.extractChannel(overlay, 3), part)
    else:  # WebP drops an alpha that hides nothing
        part[:] = overlay
    return picture


def _backdrop(path: Path) -> Array | None:
    content = path.read_bytes()
    return _decode(content) if name_of(content) == path.stem else None


@lru_cache(maxsize=4)
def _decode(content: bytes) -> Array | None:
    return cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
