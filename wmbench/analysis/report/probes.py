"""The page's figures for runs of `probe score`, in which most episodes are not meant to succeed."""

from __future__ import annotations

from collections.abc import Sequence

from wmbench.analysis import Data, probe_tables
from wmbench.analysis.probe_file import FILE, read_result
from wmbench.analysis.report.leaderboards import LabelledRun
from wmbench.utils.errors import WmbenchError


def probe_cards(runs: Sequence[LabelledRun]) -> dict[int, Data]:
    """Make a card for each run of `probe score`, by the run's number. `remarks` holds each episode's sentences."""
    cards = {}
    for number, one in enumerate(runs):
        if result := read_result(one.run):
            try:
                remarks = {(c["task"], c["episode"], c["sample"]): probe_tables.sentences(c) for c in result["cases"]}
                table, worst = next(probe_tables.tables(result | {"model": one.label})), probe_tables.worst(result)
            except (KeyError, TypeError, ValueError, AttributeError) as error:
                raise WmbenchError(f"{one.run.folder / FILE} is damaged. Run `wmbench probe score` again.") from error
            cards[number] = {"suite": one.suite, "label": one.label, "remarks": remarks, "table": table, "worst": worst}
    return cards
