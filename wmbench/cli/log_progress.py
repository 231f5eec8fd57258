"""Progress as plain lines, for the log of a batch job."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from wmbench.cli.output import warn

BETWEEN_LINES = 30.0  # s


@dataclass
class LogProgress:
    """A callback for the files done and their total. Those done at the first call say nothing of the pace."""

    clock: Callable[[], float] = time.monotonic
    _first: tuple[float, int] | None = None
    _last_line: float = 0.0

    def __call__(self, done: int, total: int) -> None:
        now = self.clock()
        if self._first is None:
            self._first, self._last_line = (now, done), now
            warn(f"{done} of {total} videos are already scored.")
        elif done > self._first[1] and (done == total or now - self._last_line >= BETWEEN_LINES):
            self._last_line, pace = now, (now - self._first[0]) / (done - self._first[1])
            left = f", about {timedelta(seconds=round(pace * (total - done)))} left" if done < total else ""
            warn(f"{done} of {total} videos scored{left}.")
