"""What is wrong with one episode."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Flaw:
    check: str
    message: str  # what happened
    remedy: str  # what to change; the same in every episode with this cause
    time: float | None = None  # s on the actions' clock
