"""The blocks of a GIF."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from wmbench.inputs.video.structure.reader import Reader, open_reader
from wmbench.utils.limits import check_pixels

TICK = 0.01  # s; the unit of a delay


def gif_delays(path: Path) -> Iterator[float]:
    """For how many seconds each frame is shown. The file is rejected unless it goes on to its end mark."""
    with open_reader(path) as reader:
        check_pixels(path, reader.number(6, 2, "little"), reader.number(8, 2, "little"))
        position, delay = 13 + _palette_size(reader.number(10, 1)), 0
        while (mark := reader.read(position, 1)) != b";":
            if mark == b"!":
                if reader.read(position + 1, 1) == b"\xf9":
                    delay = reader.number(position + 4, 2, "little")
                position = _after_data(reader, position + 2)
            elif mark == b",":
                position = _after_data(reader, position + 11 + _palette_size(reader.number(position + 9, 1)))
                yield delay * TICK
                delay = 0
            else:
                raise reader.garbled(position)


def _palette_size(flags: int) -> int:
    return 3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0


def _after_data(reader: Reader, position: int) -> int:
    while length := reader.read(position, 1)[0]:
        position += 1 + length
    return position + 1
