"""What every reader returns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from wmbench.geometry import Array


@dataclass(frozen=True, eq=False)
class Video:
    time: Array  # (T,) s from the first frame
    size: tuple[int, int]  # width and height of the frames
    frames: Callable[[], Iterator[Array]] = field(repr=False)  # each call streams the T upright RGB frames afresh
    warnings: tuple[str, ...] = ()
