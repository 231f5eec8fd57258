"""Where the time goes. The pipeline names its stages, and `wmbench benchmark` adds them up."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

OTHER = "other"
T = TypeVar("T")


@dataclass(frozen=True)
class Cost:
    """The time and memory that one file took."""

    seconds: dict[str, float] = field(default_factory=dict)  # of each stage; a worker's first file bears its loading
    peak_memory: int = 0  # bytes; the most that its worker has held so far
    worker: str = ""  # empty, like the rest, if the worker was lost


class _Clock:
    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self._stage, self._since = OTHER, time.perf_counter()

    def switch(self, name: str) -> str:
        """Charge the time from now on to `name`, and return the stage that it was charged to."""
        before, now = self._stage, time.perf_counter()
        self.seconds[before] += now - self._since
        self._stage, self._since = name, now
        return before


_CLOCK: ContextVar[_Clock | None] = ContextVar("clock", default=None)


@contextmanager
def timed() -> Iterator[dict[str, float]]:
    """Yield the seconds of each stage within the block. The dictionary is complete when the block ends."""
    clock = _Clock()
    seconds: dict[str, float] = {}
    token = _CLOCK.set(clock)
    try:
        yield seconds
    finally:
        _CLOCK.reset(token)
        clock.switch(OTHER)
        seconds.update(clock.seconds)


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Charge the block or function to `name`, but for the stages inside it. Never `yield` within it."""
    clock = _CLOCK.get()
    before = clock.switch(name) if clock else OTHER
    try:
        yield
    finally:
        if clock:
            clock.switch(before)


def staged(name: str, items: Iterator[T]) -> Iterator[T]:
    """Yield `items`, and charge the time that it takes to make each to `name`."""
    while True:
        with stage(name):
            try:
                item = next(items)
            except StopIteration:
                return
        yield item
