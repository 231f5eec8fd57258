"""The boxes of MP4 and MOV files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from wmbench.inputs.video.error_messages import damaged, truncated
from wmbench.inputs.video.structure.reader import Outline, Reader, open_reader

_VITAL = (b"ftyp", b"moov", b"mdat", b"moof", b"sidx", b"mfra")


class _Box(NamedTuple):
    name: bytes
    start: int  # of its content
    end: int


def check_mp4(path: Path) -> Outline:
    with open_reader(path) as reader:
        boxes = list(_boxes(reader, 0, reader.size))
        first = {box.name: box for box in reversed(boxes)}
        if b"moov" not in first:
            raise truncated(path, "it lacks the index (moov) that is written last")
        if b"mdat" not in first:
            raise truncated(path, "it has an index but not the frames, or refers to another file for them")
        if b"moof" not in first and not _find(reader, first[b"moov"], b"mvex"):
            return Outline(whole=True)
        return Outline(_check_fragments(reader, boxes), _fragment_packets(reader, first[b"moov"], boxes))


def _find(reader: Reader, parent: _Box, *names: bytes) -> list[_Box]:
    """The boxes that a path of names leads to."""
    found = [parent]
    for name in names:
        found = [child for box in found for child in _boxes(reader, box.start, box.end) if child.name == name]
    return found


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


def _fragment_packets(reader: Reader, moov: _Box, boxes: list[_Box]) -> int:
    """How many packets of video the fragments list."""
    other_tracks = {
        reader.number(header.start + (20 if reader.number(header.start, 1) else 12), 4)
        for track in _find(reader, moov, b"trak")
        for header in _find(reader, track, b"tkhd")
        if all(reader.read(handler.start + 8, 4) != b"vide" for handler in _find(reader, track, b"mdia", b"hdlr"))
    }
    count = 0
    for fragment, following in pairwise(boxes):
        if fragment.name != b"moof":
            continue
        if following.end > following.start and not _find(reader, fragment, b"traf", b"trun"):
            raise reader.garbled(fragment.start)
        parts = _find(reader, fragment, b"traf")
        for box in (fragment, *parts):
            if max((child.end for child in _boxes(reader, box.start, box.end)), default=box.start) < box.end:
                raise reader.garbled(box.start)
        for part in parts:
            if not any(reader.number(header.start + 4, 4) in other_tracks for header in _find(reader, part, b"tfhd")):
                count += sum(_run_length(reader, run) for run in _find(reader, part, b"trun"))
    return count


def _run_length(reader: Reader, trun: _Box) -> int:
    """How many packets a run lists. Its flags say which fields it has once, and which for each packet."""
    flags, count = reader.number(trun.start, 4), reader.number(trun.start + 4, 4)
    if trun.end - trun.start != 8 + 4 * ((flags & 0x5).bit_count() + count * (flags & 0xF00).bit_count()):
        raise reader.garbled(trun.start)
    return count


def _indexed(reader: Reader, sidx: _Box) -> tuple[int, int]:
    """How many fragments a segment index lists, and where they end."""
    width = 8 if reader.number(sidx.start, 1) else 4
    offset, table = reader.number(sidx.start + 12 + width, width), sidx.start + 16 + 2 * width
    count = reader.number(table - 2, 2)
    return count, sidx.end + offset + sum(reader.number(table + 12 * row, 4) & 0x7FFFFFFF for row in range(count))
