"""The elements of Matroska and WebM files."""

from __future__ import annotations

import zlib
from pathlib import Path

from wmbench.video.faults import damaged
from wmbench.video.structure.reader import Reader, open_reader

_SEGMENT, _CLUSTER, _TRACKS = 0x18538067, 0x1F43B675, 0x1654AE6B
_TRACK, _TRACK_NUMBER, _GROUP, _BLOCKS, _CHECKSUM = 0xAE, 0xD7, 0xA0, (0xA1, 0xA3), 0xBF
_PADDING = {0xEC, _CHECKSUM}
# What may stand where the frames are. Anything else there is damage, and FFmpeg would skip the frames after it.
_CHILDREN = {
    _SEGMENT: {_CLUSTER, _TRACKS, 0x114D9B74, 0x1549A966, 0x1C53BB6B, 0x1941A469, 0x1043A770, 0x1254C367, *_PADDING},
    _CLUSTER: {_GROUP, *_BLOCKS, 0xE7, 0xA7, 0xAB, 0x5854, 0xAF, *_PADDING},
}
PIECE = 2**20  # bytes read at a time for a checksum


def check_matroska(path: Path) -> bool:
    with open_reader(path) as reader:
        name, start, end = _element(reader, 0)
        while name != _SEGMENT:
            if end is None:
                raise reader.garbled(start)
            name, start, end = _element(reader, end)
        reader.require(end or 0)
        _walk(reader, _SEGMENT, start, end, set())
        return end is not None


def _walk(reader: Reader, parent: int, position: int, end: int | None, tracks: set[int]) -> int:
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
        if (parent, name) in ((_SEGMENT, _CLUSTER), (_SEGMENT, _TRACKS), (_TRACKS, _TRACK), (_CLUSTER, _GROUP)):
            stop = _walk(reader, name, start, stop, tracks)
        elif stop is None:
            raise reader.garbled(position)
        elif name == _TRACK_NUMBER and parent == _TRACK:
            tracks.add(reader.number(start, min(stop - start, 8)))
        elif name in _BLOCKS and tracks and _integer(reader, start)[0] not in tracks:
            raise reader.garbled(position)
        elif name == _CHECKSUM and parent == _CLUSTER and end and not _sums_to(reader, start, stop, end):
            raise damaged(reader.path, f"the frames after byte {position:,} fail their checksum")
        position = stop
    return position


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
