"""`wmbench benchmark`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from wmbench.cli import options
from wmbench.cli.output import console, new_table, print_json, progress_bar, say, warn
from wmbench.utils.errors import WmbenchError


def benchmark(
    videos: Annotated[Path | None, typer.Argument(help="As in `score`. Default: the demo's clips.")] = None,
    suite: Annotated[str | None, typer.Option("--suite", help="The videos' suite.")] = None,
    assets: options.AssetsFolder = None,
    model: options.ModelName = None,
    task: options.TaskNames = None,
    fps: Annotated[float | None, typer.Option(help="As in `score`.")] = None,
    engine: options.EngineName = "mujoco",
    weights: options.WeightsFile = None,
    hand_tracker: options.HandTracker = None,
    hand_models: options.HandModels = None,
    device: options.Device = None,
    fragility: options.Fragility = 0,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Time the scoring of videos, stage by stage, beside decoding alone and their own duration."""
    from wmbench.analysis.benchmark import measure
    from wmbench.synthetic.demo.clips import FOLDER

    if (videos is None) != (suite is None):
        raise WmbenchError("Give both the videos and their --suite, or neither, to time the demo's clips.")
    call: dict[str, Any] = {"assets": assets, "model": model, "tasks": task or (), "fps": fps, "fragility": fragility}
    call |= {"engine": engine, "weights": weights, "hand_tracker": hand_tracker, "hand_models": hand_models}
    with progress_bar("Scoring") as progress:
        measured = measure(videos or FOLDER, suite or "demo", jobs or options.default_jobs(), progress, **call)
    if as_json:
        print_json(measured)
    else:
        _print(measured)
    if measured["rejected"] or measured["error"]:
        warn(
            f"{measured['clips'] - measured['scored']} of {measured['clips']} clips were not scored. `score` says why."
        )
    raise typer.Exit(1 if measured["error"] else 0)


def _print(measured: dict[str, Any]) -> None:
    footage, work = measured["footage"], sum(measured["stages"].values())
    title = f"{measured['clips']} clips of {measured['suite']}, with --jobs {measured['jobs']}"
    totals = new_table("By the clock", "Seconds", "Of the footage", title=title)
    for label, name in (("The footage", "footage"), ("Decoding alone", "decoding"), ("Scoring", "scoring")):
        totals.add_row(label, f"{measured[name]:.1f}", f"{measured[name] / footage:.2f}")
    stages = new_table("Stage, in all workers", "Seconds", "Share")
    for name, seconds in measured["stages"].items():
        if seconds >= 0.05:
            stages.add_row(name, f"{seconds:.1f}", f"{seconds / work:.0%}")
    for table in (totals, stages):
        for column in table.columns[1:]:
            column.justify = "right"
        console().print(table)
    for kind, group in measured["scenes"].items():
        if group["footage"]:
            rate = f"{group['work'] / group['footage']:.2f} s of a worker for each second of footage"
            say(f"{kind.capitalize()} scenes: {group['clips']} clips, {rate}.")
    say(f"Peak memory of a worker: {measured['peak_memory'] / 1e9:.2f} GB.")
