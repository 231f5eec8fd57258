"""A column of scores as people type them: 0.45, 0,45, 45%, 9/20."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from pathlib import Path

from wmbench.utils.errors import WmbenchError

BLANKS = ("", "-", "--", "\u2013", "\u2014", "?", "n/a", "na", "nan", "#n/a", "null", "none")
_NUMBER = re.compile(r"(?P<value>[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,3})?)(?P<percent>%)?", re.ASCII)
_COUNT = re.compile(r"(\d{1,9})/([1-9]\d{0,8})", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")

Place = tuple[int, int]  # a line, and a column


def is_score(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(cell)) or _COUNT.fullmatch(_plain(cell)))


def read_scores(path: Path, cells: Mapping[Place, str], in_percent: bool) -> tuple[dict[Place, float], bool]:
    """Parse the cells that are not blank, and tell whether they are shares of 1. Bare numbers stay as they are."""
    texts = {place: _plain(cell) for place, cell in cells.items() if _plain(cell) not in BLANKS}
    for place in texts:
        if not is_score(cells[place]):
            raise _refusal(path, place, cells, "is not a score. Write one number, such as 0.45, 45% or 9/20")
    commas = [place for place, text in texts.items() if "," in text]
    if commas and all(_MAYBE_THOUSANDS.fullmatch(texts[place].rstrip("%")) for place in commas):
        raise _refusal(path, commas[0], cells, "may have a decimal comma or thousands. Write a point, or no separator")
    if commas and any("." in text for text in texts.values()):
        raise _refusal(path, commas[0], cells, "has a comma, and other scores have a point. Use one of them")
    shares = {place for place, text in texts.items() if in_percent or "%" in text or "/" in text}
    values = {place: _value(text, in_percent) for place, text in texts.items()}
    for place, value in values.items():
        if shares and place not in shares and value != 0:
            raise _refusal(path, place, cells, "has no % sign, and other scores are shares. Write all in one way")
        if not math.isfinite(value) or abs(value) > 1e100:
            raise _refusal(path, place, cells, "is too large to be a score")
    # Under a header with %, scores of at most 1 are as likely to be shares already.
    if in_percent and not any("%" in text or "/" in text for text in texts.values()):
        bare = {place: _value(text, False) for place, text in texts.items()}
        if all(value <= 1 for value in bare.values()):
            return bare, False
    return values, bool(shares)


def _plain(cell: str) -> str:
    text = cell.strip().lstrip("'").lower().replace("\u2212", "-").replace("\uff05", "%")
    return re.sub(r"\s*([%/])\s*", r"\1", text)


def _value(text: str, in_percent: bool) -> float:
    if count := _COUNT.fullmatch(text):
        return int(count[1]) / int(count[2])
    return float(text.rstrip("%").replace(",", ".")) / (100 if in_percent or "%" in text else 1)


def _refusal(path: Path, place: Place, cells: Mapping[Place, str], cause: str) -> WmbenchError:
    return WmbenchError(f"{path}, line {place[0]}: {cells[place][:40]!r} {cause}.")
