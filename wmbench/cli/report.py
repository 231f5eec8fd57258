"""`wmbench report`."""

from __future__ import annotations


def report() -> None:
    raise NotImplementedError
