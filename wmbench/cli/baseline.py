"""`wmbench baseline`."""

from __future__ import annotations

from typing import Annotated

from typer import Argument

import wmbench
from wmbench.cli import options
from wmbench.cli.output import progress_bar, resumable
from wmbench.cli.robot_option import choose_suite
from wmbench.cli.scoring import finish_run
from wmbench.scoring.results.baselines import Baseline


def baseline(
    kind: Annotated[
        Baseline,
        Argument(
            metavar="KIND",
            help="blind: one episode's expert, replayed on the others. still: no motion. "
            "random: random joint angles. expert: each episode's own.",
        ),
    ],
    suite: options.SuiteName,
    robot: options.RobotName = None,
    out: options.RunFolder = None,
    tasks: options.TaskNames = None,
    subset: options.SubsetName = None,
    engine: options.EngineName = "mujoco",
    jobs: options.Jobs = options.JOBS,
    as_json: options.AsJson = False,
) -> None:
    """Score a scripted motion: blind, still, random or expert.

    It makes an ordinary run, which can stand beside any model's. A blind one gives a suite of yours its floor.

    Example: wmbench baseline blind --suite sim-robot --task pick --out runs/blind
    """
    chosen = choose_suite(suite, robot)
    with resumable(), progress_bar("Executing") as progress:
        run = wmbench.baseline(
            kind, chosen, out=out, tasks=tasks or (), subset=subset, engine=engine, jobs=jobs, progress=progress
        )
    finish_run(run, as_json)
