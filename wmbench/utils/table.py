"""A table of text that any format can show, and how figures are written in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

NOTHING = "-"


@dataclass(frozen=True)
class Sheet:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    keys: int = 1  # leading columns that name a row; the others hold figures

    def split(self, fits: Callable[[Sheet], bool]) -> Iterator[Sheet]:
        """Itself, or if it is too wide, parts that each have the key columns. The last has the notes."""
        start, width = self.keys, len(self.header)
        while start < width:
            stop = next((stop for stop in range(width, start + 1, -1) if fits(self._part(start, stop))), start + 1)
            title = self.title if start == self.keys else f"{self.title}, continued"
            yield replace(self._part(start, stop), title=title, notes=self.notes if stop == width else ())
            start = stop

    def _part(self, start: int, stop: int) -> Sheet:
        header, *rows = ([*row[: self.keys], *row[start:stop]] for row in (self.header, *self.rows))
        return replace(self, header=header, rows=rows)


def printable(text: str) -> str:
    """A name may hold a line break, a terminal's codes, or bytes that are no text."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def percent(share: float | None, digits: int = 1, signed: bool = False) -> str:
    return NOTHING if share is None else f"{100 * share:{'+' * signed}z.{digits}f}"


def span(interval: Sequence[float] | None, digits: int = 1, signed: bool = False) -> str:
    return f"[{', '.join(percent(end, digits, signed) for end in interval)}]" if interval else NOTHING


def with_span(share: float | None, interval: Sequence[float] | None, digits: int = 1, signed: bool = False) -> str:
    return NOTHING if share is None else f"{percent(share, digits, signed)} {span(interval, digits, signed)}"


def ends_of(figures: Mapping[str, Any], key: str = "success_rate") -> list[float]:
    """Return the range in which errors leave a rate, or else the rate twice."""
    return list(figures["ranges"].get(key) or [figures[key]] * 2)


def rate_text(figures: Mapping[str, Any], key: str = "success_rate", digits: int = 1, signed: bool = False) -> str:
    """Write a rate in percent, or the range in which errors leave it."""
    return " to ".join(percent(end, digits, signed) for end in figures["ranges"].get(key) or [figures[key]])


def step_text(task: Mapping[str, Any], step: str) -> str:
    return rate_text({step: task["step_rates"].get(step), "ranges": task["step_ranges"]}, step, 0)


def count_text(fewest: int, most: int) -> str:
    return f"{fewest} to {most}" if fewest < most else str(most)


def samples_text(models: Sequence[Mapping[str, Any]]) -> str:
    """Say how many samples an episode has among these models."""
    counts = [one[key] for one in models for key in ("fewest_samples", "most_samples") if one[key]] or [0]
    return f"{count_text(min(counts), max(counts))} sample{'s' * (max(counts) != 1)}"
