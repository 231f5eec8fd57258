"""`wmbench export` and `conformance`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import wmbench
from wmbench.cli import options
from wmbench.cli.output import print_json, print_tables, progress_bar, say, warn
from wmbench.cli.robot_option import choose_suite
from wmbench.utils.table import Table


def export(
    task: Annotated[str, Argument(help="The task.")],
    episode: Annotated[int, Argument(help="The episode's number.")],
    suite: options.SuiteName,
    robot: options.RobotName = None,
    out: Annotated[Path | None, Option(help="FILE.usda or FILE.usdc. Default: <task>_<episode>.usda.")] = None,
) -> None:
    """Write an episode's scene as a USD stage, with its physics.

    Example: wmbench export pick 0 --suite sim-robot
    """
    suite = choose_suite(suite, robot)
    path = wmbench.export_usd(suite, task, episode, out=out)
    scene = wmbench.load_suite(suite).episode(task, episode).scene
    if scene.cloths:
        warn("Its cloth is only drawn, and has no physics.")
    if any(body.joined for body in scene.bodies.values()):
        warn("What can be cut is written as two loose halves, since USD has no cutting.")
    say(f"Wrote {path}.")


def conformance(
    engine: options.EngineName = "mujoco",
    robot: Annotated[str, Option(help=f"The arm that it moves: {options.ROBOTS}, or the path of yours.")] = "franka",
    as_json: options.AsJson = False,
) -> None:
    """Check an engine against physics whose outcome is known.

    Exits with 1 if it fails.

    Example: wmbench conformance --engine physx
    """
    with progress_bar("Checking") as progress:
        results = wmbench.check_engine(engine, robot=robot, progress=progress)
    failed = {index: "red" for index, one in enumerate(results) if not one.passed}
    if as_json:
        print_json(
            {"engine": engine, "robot": robot, "passed": not failed, "checks": [asdict(result) for result in results]}
        )
    else:
        rows = []
        for one in results:
            measured = "-" if one.value is None else f"{one.value:z.4g}"
            allowed = "-" if one.value is None else f"{one.low:.4g} to {one.high:.4g}"
            rows.append([one.check, one.quantity, measured, allowed, "ok" if one.passed else "FAILED"])
        header = ["Check", "Quantity", "Measured", "Allowed", "State"]
        print_tables(Table(f"Conformance of {engine}", header, rows, keys=2, styles=failed))
        say(f"{engine} {'fails' if failed else 'passes'}: {len(results) - len(failed)} of {len(results)} are in range.")
    raise Exit(int(bool(failed)))
