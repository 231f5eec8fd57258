"""Limits on what is scored. They lie far above real use, and turn a hang into a rejection."""

from __future__ import annotations

from pathlib import Path

from wmbench.errors import RejectedError

LONGEST_DURATION = 600.0  # s


def check_duration(path: Path, seconds: float) -> None:
    if seconds > LONGEST_DURATION:
        message = f"{path} lasts {seconds:.0f} s, and the limit is {LONGEST_DURATION:.0f} s. Check its rate, or cut it."
        raise RejectedError(message, mode="over_limit")
