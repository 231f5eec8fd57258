"""What every reader returns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from wmbench.core.geometry import Array


@dataclass(frozen=True, eq=False)
class Video:
    time: Array  # (T,) s from the first frame
    size: tuple[int, int]  # width and height of the frames
    frames: Callable[[], Iterator[Array]] = field(repr=False)  # each call streams the T upright RGB frames afresh
    warnings: tuple[str, ...] = ()
    frame_at: Callable[[int], Array] | None = field(default=None, repr=False)  # if the frames are kept in memory

    def pick(self, indices: Iterable[int]) -> Iterator[Array]:
        """The frames of increasing `indices`."""
        return map(self.frame_at, indices) if self.frame_at else picked(self.frames(), indices)

    def mapped(self, change: Callable[[Array], Array]) -> Video:
        """Return the video with a change made to each frame as it is read."""
        own_at = self.frame_at
        frame_at = (lambda index: change(own_at(index))) if own_at else None
        return replace(self, frames=lambda: map(change, self.frames()), frame_at=frame_at)


def picked(frames: Iterator[Array], indices: Iterable[int]) -> Iterator[Array]:
    passed = 0
    for index in indices:
        yield next(islice(frames, index - passed, None))
        passed = index + 1
