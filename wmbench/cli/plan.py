"""`wmbench plan`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import wmbench
from wmbench.cli import options
from wmbench.cli.evaluate import MODEL_HELP, ask_to_pay
from wmbench.cli.output import print_json, progress_bar, resumable, warn
from wmbench.cli.robot_option import choose_suite, render_frames
from wmbench.cli.run_table import print_problems, print_run


def plan(
    model: Annotated[str, Argument(help=MODEL_HELP)],
    suite: options.SuiteName,
    robot: options.RobotName = None,
    rounds: Annotated[int, Option(help="The most videos in an episode.")] = 3,
    execute: Annotated[float | None, Option(help="Seconds of each video to execute. Default: all.")] = None,
    tasks: options.TaskNames = None,
    subset: options.SubsetName = None,
    seeds: Annotated[int, Option(min=1, help="How many tries of each episode, with seeds from 0.")] = 1,
    setting: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="A setting of the model. May be repeated.")
    ] = None,
    out: options.RunFolder = None,
    videos: Annotated[
        Path | None, Option(help="Where the videos are kept. Default: videos in --out, else a folder in ./generated.")
    ] = None,
    name: Annotated[str | None, Option("--name", "--model", help="The name in the results. Default: MODEL's.")] = None,
    generator: Annotated[str | None, Option(help="diffusers, function, veo or a plugin. Default: by MODEL.")] = None,
    yes: Annotated[bool, Option("--yes", help="Pay for a service's videos without being asked.")] = False,
    resubmit: Annotated[bool, Option("--resubmit", help="Order again what may be paid for, and is lost.")] = False,
    assets: options.AssetsFolder = None,
    weights: options.WeightsFile = None,
    device: options.Device = None,
    as_json: options.AsJson = False,
) -> None:
    """Use a video model as a planner that looks again.

    Each round makes a video from the twin's present picture, and executes its motion. The same command goes on where
    it stopped. Exits with 1 if a video was not made, or wmbench failed on one.

    Example: wmbench plan my_model:generate --suite sim-robot --task pick --rounds 3 --out runs/planned
    """
    call = options.keywords(locals(), "suite", "robot", "setting", "yes")
    if (chosen := choose_suite(suite, robot)) != suite:
        render_frames(chosen, tasks or (), subset)
    settings = dict(options.parse_option(text, "--set") for text in setting or ())
    with resumable(), progress_bar("Planning", lines=True) as progress:
        run = wmbench.run_planner(
            **call, suite=chosen, settings=settings, confirm=yes or ask_to_pay, progress=progress, warn=warn
        )
    summary = run.summary
    print_json(summary) if as_json else print_run(run)
    print_problems(run)
    raise Exit(1 if summary["error"] or summary["missing"] else 0 if summary["scored"] else 2)
