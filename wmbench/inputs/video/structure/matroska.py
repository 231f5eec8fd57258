"""The elements of Matroska and WebM files."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from pathlib import Path

from wmbench.inputs.video.error_messages import damaged
from wmbench.inputs.video.structure.reader import Outline, Reader, open_reader

_SEGMENT, _CLUSTER, _TRACKS = 0x18538067, 0x1F43B675, 0x1654AE6B
_TRACK, _TRACK_NUMBER, _TRACK_TYPE = 0xAE, 0xD7, 0x83
_GROUP, _BLOCKS, _CHECKSUM = 0xA0, (0xA1, 0xA3), 0xBF
_PADDING = {0xEC, _CHECKSUM}
# What may stand where the frames are. Anything else there is damage, and FFmpeg would skip the frames after it.
_CHILDREN = {
    _SEGMENT: {_CLUSTER, _TRACKS, 0x114D9B74, 0x1549A966, 0x1C53BB6B, 0x1941A469, 0x1043A770, 0x1254C367, *_PADDING},
    _CLUSTER: {_GROUP, *_BLOCKS, 0xE7, 0xA7, 0xAB, 0x5854, 0xAF, *_PADDING},
}
_ENTERED = ((_SEGMENT, _CLUSTER), (_SEGMENT, _TRACKS), (_TRACKS, _TRACK), (_CLUSTER, _GROUP))
BLOCK_HEADER = 4  # bytes
PIECE = 2**20  # bytes read at a time for a checksum


@dataclass
class _Track:
    number: int = 0
    video: bool = False
    blocks: int = 0


def check_matroska(path: Path) -> Outline:
    with open_reader(path) as reader:
        name, start, end = _element(reader, 0)
        while name != _SEGMENT:
            if end is None:
                raise reader.garbled(start)
            name, start, end = _element(reader, end)
        reader.require(end or 0)
        tracks: list[_Track] = []
        _walk(reader, _SEGMENT, start, end, tracks)
        return Outline(end is not None, sum(track.blocks for track in tracks if track.video))


def _walk(reader: Reader, parent: int, position: int, end: int | None, tracks: list[_Track]) -> int:
    """Checks the children of an element, and returns where it ends. A live stream leaves that unstated."""
    limit = reader.size if end is None else end
    while position < limit:
        name, start, stop = _element(reader, position)
        if parent in _CHILDREN and name not in _CHILDREN[parent]:
            if end is None and parent == _CLUSTER:
                break
            raise reader.garbled(position)
        if stop and end and stop > end:
            raise reader.garbled(position)
        reader.require(stop or 0)
        if (parent, name) in _ENTERED:
            if name == _TRACK:
                tracks.append(_Track())
            stop = _walk(reader, name, start, stop, tracks)
        elif stop is None:
            raise reader.garbled(position)
        elif name == _TRACK_NUMBER and parent == _TRACK:
            tracks[-1].number = reader.number(start, min(stop - start, 8))
        elif name == _TRACK_TYPE and parent == _TRACK:
            tracks[-1].video = reader.number(stop - 1, 1) == 1
        elif name in _BLOCKS and tracks:
            _track_of(reader, start, tracks).blocks += stop - start > BLOCK_HEADER
        elif name == _CHECKSUM and parent == _CLUSTER and end and not _sums_to(reader, start, stop, end):
            raise damaged(reader.path, f"the frames after byte {position:,} fail their checksum")
        position = stop
    return position


def _track_of(reader: Reader, block: int, tracks: list[_Track]) -> _Track:
    number, _ = _integer(reader, block)
    for track in tracks:
        if track.number == number:
            return track
    raise reader.garbled(block)


def _element(reader: Reader, position: int) -> tuple[int, int, int | None]:
    """Its name, and where its content starts and ends."""
    name, width = _integer(reader, position)
    size, size_width = _integer(reader, position + width)
    start = position + width + size_width
    return name | 1 << 7 * width, start, None if size == (1 << 7 * size_width) - 1 else start + size


def _integer(reader: Reader, position: int) -> tuple[int, int]:
    """Its value and its width in bytes, which the leading zero bits tell."""
    width = 9 - reader.number(position, 1).bit_length()
    if width > 8:
        raise reader.garbled(position)
    return reader.number(position, width) ^ 1 << 7 * width, width


def _sums_to(reader: Reader, checksum: int, start: int, end: int) -> bool:
    total = 0
    for position in range(start, end, PIECE):
        total = zlib.crc32(reader.read(position, min(PIECE, end - position)), total)
    return total == reader.number(checksum, 4, "little")
