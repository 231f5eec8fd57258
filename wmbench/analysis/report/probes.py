"""The page's figures for runs of `probe score`, in which most episodes are not meant to succeed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from wmbench.analysis import probe_tables
from wmbench.analysis.probe_file import FILE, read_result
from wmbench.analysis.report.leaderboards import Named
from wmbench.utils.errors import WmbenchError

Data = dict[str, Any]


def probe_cards(runs: Sequence[Named]) -> dict[int, Data]:
    """By the run's number. `remarks` holds each episode's sentences."""
    cards = {}
    for number, one in enumerate(runs):
        if result := read_result(one.run):
            try:
                remarks = {(c["task"], c["episode"], c["sample"]): probe_tables.sentences(c) for c in result["cases"]}
                figures = {
                    "table": next(probe_tables.tables(result | {"model": one.label})),
                    "worst": probe_tables.worst(result),
                }
            except (KeyError, TypeError, ValueError, AttributeError) as error:
                raise WmbenchError(f"{one.run.folder / FILE} is damaged. Run `wmbench probe score` again.") from error
            cards[number] = {"suite": one.suite, "label": one.label, "remarks": remarks, **figures}
    return cards
