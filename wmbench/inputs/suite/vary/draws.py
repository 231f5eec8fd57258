"""Random numbers that are the same on every machine, and in every version of Python."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")
DIGITS = 4  # values are rounded, so that every machine draws the same


class Draws:
    """A stream of numbers that depends on its `names` alone. Only `Random.random` never changes, so all use that."""

    def __init__(self, *names: object) -> None:
        self.share = Random("/".join(map(str, names))).random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.share()

    def choose(self, choices: Sequence[T]) -> T:
        return choices[int(self.share() * len(choices))]

    def shuffle(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.share())


def rounded(values: Iterable[float]) -> tuple[float, ...]:
    return tuple(round(float(value), DIGITS) + 0.0 for value in values)
