"""The chunks of AVI and WebP files."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from wmbench.inputs.video.error_messages import damaged, one_frame
from wmbench.inputs.video.structure.reader import Outline, Reader, open_reader
from wmbench.utils.limits import check_pixels

_UNKNOWN = (0, 0xFFFFFFFF)  # the size that a writer leaves if it cannot go back, or is killed


def _chunks(reader: Reader, position: int, end: int) -> Iterator[tuple[bytes, int]]:
    """The name of each chunk and where its content starts. The lists of streams and frames are entered."""
    while position < end:
        name, size = reader.read(position, 4), reader.number(position + 4, 4, "little")
        if not re.fullmatch(rb"[ -~]{4}", name):
            raise reader.garbled(position)
        if name in (b"RIFF", b"LIST") and reader.read(position + 8, 4) != b"INFO":
            position += 12
            continue
        reader.require(position + 8 + size)
        yield name, position + 8
        position += 8 + size + size % 2


def check_avi(path: Path) -> Outline:
    with open_reader(path) as reader:
        size = reader.number(4, 4, "little")
        sized = size not in _UNKNOWN
        end = 8 + size if sized else reader.size
        while end + 8 <= reader.size and reader.read(end, 4) == b"RIFF":  # a large file has a part for each GiB
            end += 8 + reader.number(end + 4, 4, "little")
        reader.require(end)
        stated, found, packets = [], Counter[bytes](), 0
        for name, start in _chunks(reader, 0, end):
            if name == b"strh":
                stated.append(reader.number(start + 32, 4, "little") if reader.read(start, 4) == b"vids" else 0)
            elif name[2:] in (b"dc", b"db"):
                found[name[:2]] += 1
                packets += reader.number(start - 4, 4) > 0  # an empty chunk holds the last picture
    for stream, count in enumerate(stated):
        if sized and (present := found[b"%02d" % stream]) < count:
            raise damaged(path, f"it holds {present} of its {count} frames")
    return Outline(sized, packets)


def webp_delays(path: Path) -> Iterator[float]:
    """For how many seconds each frame is shown."""
    with open_reader(path) as reader:
        end, animated = 8 + reader.number(4, 4, "little"), False
        reader.require(end)
        for name, start in _chunks(reader, 12, end):
            if name == b"VP8X":
                check_pixels(path, reader.number(start + 4, 3, "little") + 1, reader.number(start + 7, 3, "little") + 1)
            elif name == b"ANMF":
                animated = True
                yield reader.number(start + 12, 3, "little") / 1000
            elif name in (b"VP8 ", b"VP8L") and not animated:
                raise one_frame(path)
