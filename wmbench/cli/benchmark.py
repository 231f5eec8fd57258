"""`wmbench benchmark`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from wmbench.cli import options
from wmbench.cli.output import print_json, print_tables, progress_bar, say, warn
from wmbench.utils.errors import WmbenchError
from wmbench.utils.table import Table


def benchmark(
    videos: Annotated[Path | None, Argument(help="As in `score`. Default: the demo's clips.")] = None,
    suite: Annotated[str | None, Option(help=f"The videos' suite: {options.SUITES}, or a path.")] = None,
    assets: options.AssetsFolder = None,
    model: options.ModelName = None,
    tasks: options.TaskNames = None,
    fps: options.FrameRate = None,
    engine: options.EngineName = "mujoco",
    weights: options.WeightsFile = None,
    hand_tracker: options.HandTracker = None,
    hand_models: options.HandModels = None,
    device: options.Device = None,
    fragility: options.Fragility = 0,
    jobs: options.Jobs = options.JOBS,
    as_json: options.AsJson = False,
) -> None:
    """Time the scoring of videos, stage by stage.

    Beside it stand decoding alone, and the videos' own duration. Nothing stored is used, and no run is kept.

    Example: wmbench benchmark --jobs 4
    """
    call = options.keywords(locals(), "videos", "suite")
    from wmbench.analysis.benchmark import measure
    from wmbench.synthetic.demo.clips import FOLDER

    if (videos is None) != (suite is None):
        raise WmbenchError("Give both the videos and their --suite, or neither, to time the demo's clips.")
    with progress_bar("Scoring") as progress:
        measured = measure(videos or FOLDER, suite or "demo", progress=progress, **call)
    (print_json if as_json else _print)(measured)
    if unscored := measured["clips"] - measured["scored"]:
        warn(f"{unscored} of {measured['clips']} clips were not scored. `score` says why.")
    raise Exit(1 if measured["error"] else 0)


def _print(measured: dict[str, Any]) -> None:
    footage, work = measured["footage"], sum(measured["stages"].values())
    title = f"{measured['clips']} clips of {measured['suite']}, with --jobs {measured['jobs']}"
    labels = {"footage": "The footage", "decoding": "Decoding alone", "scoring": "Scoring"}
    totals = [[label, f"{measured[key]:.1f}", f"{measured[key] / footage:.2f}"] for key, label in labels.items()]
    stages = [[name, f"{time:.1f}", f"{time / work:.0%}"] for name, time in measured["stages"].items() if time >= 0.05]
    print_tables(Table(title, ["By the clock", "Seconds", "Of the footage"], totals))
    print_tables(Table("", ["Stage, in all workers", "Seconds", "Share"], stages))
    for kind, group in measured["scenes"].items():
        if group["footage"]:
            rate = f"{group['work'] / group['footage']:.2f} s of a worker for each second of footage"
            say(f"{kind.capitalize()} scenes: {group['clips']} clips, {rate}.")
    say(f"Peak memory of a worker: {measured['peak_memory'] / 1e9:.2f} GB.")
