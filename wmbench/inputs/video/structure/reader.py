"""Reading a file by position, and what a walk through it finds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

from wmbench.inputs.video.error_messages import damaged, short_of
from wmbench.utils.errors import RejectedError


@dataclass(frozen=True)
class Outline:
    whole: bool  # False if the file does not mark its end, and so may have been cut
    packets: int = 0  # of video; FFmpeg must find at least as many


@dataclass(frozen=True)
class Reader:
    """Whatever is asked for must be there: else the file is rejected as truncated."""

    path: Path
    file: BinaryIO
    size: int

    def require(self, end: int) -> None:
        if end > self.size:
            raise short_of(self.path, self.size, end)

    def read(self, start: int, count: int) -> bytes:
        self.require(start + count)
        self.file.seek(start)
        return self.file.read(count)

    def number(self, start: int, count: int, order: Literal["big", "little"] = "big") -> int:
        return int.from_bytes(self.read(start, count), order)

    def garbled(self, position: int) -> RejectedError:
        return damaged(self.path, f"its structure breaks off at byte {position:,}")


@contextmanager
def open_reader(path: Path) -> Iterator[Reader]:
    with path.open("rb") as file:
        yield Reader(path, file, path.stat().st_size)
