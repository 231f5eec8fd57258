"""A table of text that any format can show, and how figures are written in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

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
