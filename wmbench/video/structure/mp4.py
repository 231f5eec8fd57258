"""The boxes of MP4 and MOV files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wmbench.video.faults import damaged, truncated
from wmbench.video.structure.reader import Reader, open_reader

_VITAL = (b"ftyp", b"moov", b"mdat", b"moof", b"sidx", b"mfra")


class _Box(NamedTuple):
    name: bytes
    start: int  # of its content
    end: int


def check_mp4(path: Path) -> bool:
    with open_reader(path) as reader:
        boxes = list(_boxes(reader, 0, reader.size))
        first = {box.name: box for box in reversed(boxes)}
        if b"moov" not in first:
            raise truncated(path, "it lacks the index (moov) that is written last")
        if b"mdat" not in first:
            raise truncated(path, "it has an index but not the frames, or refers to another file for them")
        _, start, end = first[b"moov"]
        return all(box.name != b"mvex" for box in _boxes(reader, start, end)) or _check_fragments(reader, boxes)


def _boxes(reader: Reader, position: int, end: int) -> Iterator[_Box]:
    """As far as there are boxes. Phones and watermarking tools append data of their own, which does no harm."""
    while position + 8 <= end:
        size, name, header = reader.number(position, 4), reader.read(position + 4, 4), 8
        if size == 1:
            size, header = reader.number(position + 8, 8), 16
        size = size or end - position
        if name in _VITAL:
            reader.require(position + size)
        if size < header or position + size > end or not re.fullmatch(rb"[ -~\xa9]{4}", name):
            return
        yield _Box(name, position + header, position + size)
        position += size


def _check_fragments(reader: Reader, boxes: list[_Box]) -> bool:
    """A fragmented file has no index of all its frames. Only a closing mfra, or a leading sidx, says where it ends."""
    parts = b"".join(box.name for box in boxes if box.name in (b"moof", b"mdat"))
    closed = any(box.name == b"mfra" for box in boxes)
    if parts.endswith(b"moof"):
        raise truncated(reader.path, "its last fragment has no frames")
    if not re.fullmatch(rb"(mdat)?(moofmdat)*", parts):
        raise damaged(reader.path, "one of its fragments is incomplete")
    if not closed and boxes[-1].end < reader.size:
        reader.require(boxes[-1].end + 8)
        raise reader.garbled(boxes[-1].end)
    data_end = max(box.end for box in boxes if box.name == b"mdat")
    for box in boxes:
        if box.name == b"sidx":
            count, end = _indexed(reader, box)
            reader.require(end)
            closed |= count > 1 and end >= data_end  # an index of one fragment may have had others after it
    return closed


def _indexed(reader: Reader, sidx: _Box) -> tuple[int, int]:
    """How many fragments a segment index lists, and where they end."""
    width = 8 if reader.number(sidx.start, 1) else 4
    offset, table = reader.number(sidx.start + 12 + width, width), sidx.start + 16 + 2 * width
    count = reader.number(table - 2, 2)
    return count, sidx.end + offset + sum(reader.number(table + 12 * row, 4) & 0x7FFFFFFF for row in range(count))
