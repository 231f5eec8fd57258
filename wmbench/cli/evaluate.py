"""`wmbench evaluate`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Exit, Option

import wmbench
from wmbench.cli import options
from wmbench.cli.output import print_json, progress_bar, resumable, say, warn
from wmbench.cli.robot_option import choose_suite, render_frames
from wmbench.cli.run_table import print_problems, print_run

MODEL_HELP = "A diffusers folder or Hub name, module:function, or a Veo model such as veo-3.1-generate-001."
_OWN = ("model", "suite", "robot", "name", "seeds", "setting", "videos", "generator", "yes", "resubmit", "dry_run")
_WORKERS = ("jobs", "cluster", "timeout")


def evaluate(
    model: Annotated[str, Argument(help=MODEL_HELP)],
    suite: options.SuiteName,
    robot: options.RobotName = None,
    subset: options.SubsetName = None,
    seeds: options.Seeds = 1,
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
    tasks: options.TaskNames = None,
    episode: options.EpisodeNumber = None,
    fps: Annotated[float | None, Option(help="The frame rate of a model whose own is not known.")] = None,
    panel: options.PanelNumber = None,
    engine: options.EngineName = "mujoco",
    weights: options.WeightsFile = None,
    hand_tracker: options.HandTracker = None,
    hand_models: options.HandModels = None,
    option: options.ExtractorOptions = None,
    device: options.Device = None,
    fragility: options.Fragility = 0,
    jobs: options.Jobs = options.JOBS,
    cluster: options.Cluster = None,
    timeout: options.Timeout = None,
    no_cache: options.NoCache = False,
    prune: options.Prune = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only count the videos that would be made.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Have a model make the videos, then score and report them.

    The same command goes on where it stopped. Exits with 1 if a video was not made, or wmbench failed on one.

    Example: wmbench evaluate Wan-AI/Wan2.2-TI2V-5B-Diffusers --suite sim-robot --subset lite --out runs/wan
    """
    given = dict(locals())
    if (chosen := choose_suite(suite, robot)) != suite:
        render_frames(suite := chosen, tasks or (), subset, episode)
    with resumable():
        from wmbench.generation.evaluate import agree, generate, score_generated, without_keys
        from wmbench.generation.plan import make_plan
        from wmbench.scoring.config import ScoreConfig

        with without_keys():
            config = ScoreConfig(**options.keywords(given, *_OWN, *_WORKERS), model=name, samples=seeds)
            settings = dict(options.parse_option(text, "--set") for text in setting or ())
            plan = make_plan(
                model, suite, config, generator=generator, settings=settings, videos=videos, resubmit=resubmit
            )
        if dry_run:
            return print_json(plan.listing()) if as_json else say(*_sentences(plan.listing()))
        with without_keys():
            warn(*_sentences(plan.listing()))
            agree(plan, yes or ask_to_pay)
            with progress_bar("Generating", lines=True) as progress:
                generate(plan, progress, warn)
        with progress_bar("Scoring") as progress:
            workers = {key: given[key] for key in _WORKERS}
            run = score_generated(plan, **workers, progress=progress, isolate=options.isolate())
        with progress_bar("Reporting") as progress:
            page = wmbench.write_report(run.folder, jobs=jobs, progress=progress, warn=warn)
    summary = run.summary
    if as_json:
        print_json(summary)
    else:
        print_run(run)
        say(f"Videos: {plan.folder.folder}", f"Report: {page}")
    print_problems(run)
    raise Exit(1 if summary["error"] or summary["missing"] else 0 if summary["scored"] else 2)


def _sentences(listing: dict[str, Any]) -> list[str]:
    states = [f"{listing[key]} {key}" for key in ("made", "refused", "running", "doubtful") if listing[key]]
    suite = " ".join(filter(None, (listing["suite"], listing["subset"])))
    lines = [f"{listing['name']} on {suite}: {listing['videos']} videos in {listing['folder']}."]
    lines += [f"From earlier calls: {', '.join(states)}."] if states else []
    cost = f", of {listing['seconds']:g} s in all, which are paid for" if listing["paid"] and listing["new"] else ""
    return [*lines, f"To make: {listing['new']} videos{cost}."]


def ask_to_pay(videos: int, seconds: float) -> bool:
    """Ask at the terminal. Without one there is nobody to say yes."""
    is_terminal = sys.stdin is not None and sys.stdin.isatty()
    return is_terminal and typer.confirm(f"Pay for {videos} videos, of {seconds:g} s in all?", default=False, err=True)
