"""A score broken down by the factor that its episodes change, and by which instruction the motions follow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wmbench.analysis import Data
from wmbench.utils.table import NOTHING, Table, percent, rate_text, span

FACTOR_NOTE = (
    "A factor is what its episodes change. The signed figure is the difference in points from the unchanged episodes, "
    "which are listed as none, on the tasks that have both."
)
INSTRUCTION_NOTE = (
    "These scenes come with two prompts. A motion that ignores the prompt does the other thing as often as what was "
    "asked. One motion can count for both."
)


def list_factors(suite: Data) -> list[str]:
    """List the factors by which a suite's scores are broken down. One alone would only repeat the score."""
    factors = list(dict.fromkeys(factor for one in suite["models"] for factor in one["factors"]))
    return factors if len(factors) > 1 else []


def has_pairs(suite: Data) -> bool:
    return any(one["instructions"] for one in suite["models"])


def breakdown_tables(suite: Data, title: str, names: Sequence[str]) -> Iterator[Table]:
    """Yield the tables that a suite has figures for. `names` are its models'."""
    if factors := list_factors(suite):
        rows = [[factor, *(_cell(one["factors"].get(factor)) for one in suite["models"])] for factor in factors]
        heading = f"{title}: success by factor in %, with 95% intervals"
        yield Table(heading, ["Factor", *names], rows, [FACTOR_NOTE])
    if has_pairs(suite):
        rows = [[name, *_followed(one["instructions"])] for name, one in zip(names, suite["models"], strict=True)]
        header = ["Model", "Does what was asked", "Does the other", "Samples"]
        yield Table(f"{title}: instruction following in %", header, rows, [INSTRUCTION_NOTE])


def _cell(figures: Data | None) -> str:
    if not figures:
        return NOTHING
    change = "" if figures["change"] is None else f" {percent(figures['change'], 0, signed=True)}"
    return f"{rate_text(figures, digits=0)} {span(figures['interval'], 0)}{change}"


def _followed(figures: Data | None) -> list[str]:
    if not figures:
        return [NOTHING] * 3
    return [rate_text(figures, "asked_rate"), rate_text(figures, "other_rate"), str(figures["rows"])]
