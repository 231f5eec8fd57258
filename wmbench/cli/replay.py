"""`wmbench replay`."""

from __future__ import annotations


def replay() -> None:
    raise NotImplementedError
