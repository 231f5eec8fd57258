"""`wmbench policy run --world`, and `wmbench policy rank`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, NoReturn

from typer import Argument

import wmbench
from wmbench.cli import options
from wmbench.cli.output import print_json, print_tables, progress_bar, resumable, warn
from wmbench.cli.ranking import Exports
from wmbench.cli.robot_option import render_frames
from wmbench.cli.scoring import finish_run


def run_in_world(call: dict[str, Any], world: str, weights: Path | None, other_robot: bool, as_json: bool) -> NoReturn:
    """Finish `policy run`, whose other keywords are `call`."""
    from wmbench.analysis.ranking.world_ranking import rank_in_worlds
    from wmbench.analysis.ranking.world_tables import tables_of_world
    from wmbench.scoring.results.world_runs import STAND_INS

    if other_robot and world not in STAND_INS:
        render_frames(call["suite"], call["tasks"], call["subset"])
    with resumable(), progress_bar("Imagining") as progress:
        done = wmbench.run_in_world(**call, world=world, weights=weights, warn=warn, progress=progress)
    if not as_json:
        print_tables(*tables_of_world(rank_in_worlds([done])[0]))
    finish_run(done, as_json)


def rank(
    runs: Annotated[list[Path], Argument(help="Runs of `policy run --world`, of three or more policies.")],
    out: Exports = None,
    as_json: options.AsJson = False,
) -> None:
    """Say whether a world model ranks policies as the twin does.

    Example: wmbench policy rank runs/a runs/b runs/c
    """
    from wmbench.analysis.ranking.world_tables import world_tables

    result = wmbench.rank_policies(runs, out=out or ())
    print_json(result) if as_json else print_tables(*world_tables(result))
