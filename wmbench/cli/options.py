"""Options that several commands share."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from wmbench.utils import device

MOST_DEFAULT_JOBS = 8  # each worker holds its own copy of torch


def _use_device(context: typer.Context, name: str | None) -> str | None:
    if wanted := device.wanted_device(name):
        context.with_resource(device.using_device(wanted))
    return wanted


SuiteName = Annotated[
    str, typer.Option("--suite", help="A built-in suite (see `wmbench tasks`), or the path of yours.")
]
AssetsFolder = Annotated[
    Path | None,
    typer.Option("--assets", help="A clone of RoboWM-Bench. Default: WMBENCH_ASSETS, else what `fetch` made."),
]
RunFolder = Annotated[
    Path | None, typer.Option("--out", help="The run folder; a run in it is resumed. Default: one under ./runs.")
]
ModelName = Annotated[
    str | None,
    typer.Option("--model", help="The name in the results. Among files like 3_veo_rgb.mp4, the model to score."),
]
TaskNames = Annotated[list[str] | None, typer.Option("--task", help="Only this task. May be repeated.")]
EpisodeNumber = Annotated[
    int | None,
    typer.Option("--episode", min=0, help="Only this episode of one --task. Says which episode a single file is."),
]
PanelNumber = Annotated[
    int | None,
    typer.Option("--panel", help="Of videos with several panels, the prediction: from 1, row by row."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only list the matched, missing, extra and ambiguous files.")]
EngineName = Annotated[str, typer.Option("--engine", help="The physics engine: mujoco, physx or isaacsim.")]
WeightsFile = Annotated[Path | None, typer.Option("--weights", help="IDM weights, instead of the shipped ones.")]
HandTracker = Annotated[
    str | None, typer.Option("--hand-tracker", help="For hand videos: mediapipe (the default), hamer or keypoints.")
]
HandModels = Annotated[
    Path | None,
    typer.Option("--hand-models", help="The hand tracker's models. Default: WMBENCH_HAND_MODELS, else the cache."),
]
Device = Annotated[  # it holds for the whole command, which need not pass it on
    str | None,
    typer.Option("--device", callback=_use_device, help="cpu or cuda. Default: WMBENCH_DEVICE, else a GPU that works."),
]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, help="Worker processes. Default: one a core, up to 8.")]
Cluster = Annotated[
    str | None, typer.Option("--cluster", help="Work on a Dask cluster: its scheduler's address, or its JSON file.")
]
Timeout = Annotated[
    float | None,
    typer.Option("--timeout", help="Seconds for one file. Default: 1800, and 300 more for each --fragility."),
]
Fragility = Annotated[
    int, typer.Option("--fragility", min=0, help="Execute this many more times with offsets; mark verdicts that flip.")
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Reuse nothing but what is in the run's own folder.")]
Prune = Annotated[bool, typer.Option("--prune", help="Drop the results whose files are gone, instead of keeping them.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_DEFAULT_JOBS)


def isolate() -> bool:
    """Whether a single job gets a process of its own. Called from within another program, it stays in that one."""
    return getattr(getattr(sys.modules["__main__"], "main", None), "__module__", None) == "wmbench.cli.main"
