"""Telling an animated PNG from a still one, which has the same suffix, without decoding it."""

from __future__ import annotations

import os
import struct
from contextlib import suppress
from pathlib import Path

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_CHUNK, _CHECKSUM = struct.Struct(">I4s"), 4  # a chunk's length and type; bytes after its content


def is_animated_png(path: Path) -> bool:
    """Tell whether the file announces an animation before its first picture. One that cannot be read does not."""
    with suppress(OSError, struct.error):
        if path.is_file():
            with path.open("rb") as file:
                kind = b"" if file.read(len(_SIGNATURE)) == _SIGNATURE else b"IDAT"
                while kind not in (b"acTL", b"IDAT", bytes(4)):
                    length, kind = _CHUNK.unpack(file.read(_CHUNK.size))
                    file.seek(length + _CHECKSUM, os.SEEK_CUR)
                return kind == b"acTL"
    return False
