"""The page's figures for policies that were run inside a world model."""

from __future__ import annotations

from collections.abc import Sequence

from wmbench.analysis import Data
from wmbench.analysis.ranking.world_ranking import rank_in_worlds
from wmbench.analysis.ranking.world_tables import tables_of_world, title_of_world
from wmbench.analysis.report.leaderboards import LabelledRun
from wmbench.scoring.results.world_runs import STAND_INS, world_of


def world_cards(runs: Sequence[LabelledRun]) -> list[Data]:
    """Make a card for each world model among the runs."""
    return [
        {
            "title": title_of_world(world),
            "notice": STAND_INS.get(world["stand_in"]),
            "conclusion": world["conclusion"],
            "tables": list(tables_of_world(world)),
        }
        for world in rank_in_worlds([one.run for one in runs if world_of(one.run)])
    ]
