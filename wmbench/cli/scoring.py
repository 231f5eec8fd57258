"""`wmbench score`, `execute`, `reexecute` and `demo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from typer import Argument, Exit, Option

import wmbench
from wmbench.cli import options
from wmbench.cli.file_listing import print_listing
from wmbench.cli.output import print_json, print_tables, progress_bar, resumable, say, warn
from wmbench.cli.robot_option import choose_suite, render_frames
from wmbench.cli.run_table import print_problems, print_run, verdict_word
from wmbench.utils.table import Table

if TYPE_CHECKING:
    from wmbench.scoring.results.run_folder import Run
    from wmbench.synthetic.demo.run import Demo

_OF_A_DRY_RUN = ("logs", "out", "model", "tasks", "subset", "episode", "fps", "engine", "prune")


def score(
    videos: Annotated[
        Path, Argument(help="A folder of files like pick/episode_000003.mp4 or pick_3.mp4, a manifest, or one video.")
    ],
    suite: options.SuiteName,
    robot: options.RobotName = None,
    assets: options.AssetsFolder = None,
    out: options.RunFolder = None,
    model: options.ModelName = None,
    tasks: options.TaskNames = None,
    subset: options.SubsetName = None,
    episode: options.EpisodeNumber = None,
    fps: options.FrameRate = None,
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
    dry_run: options.DryRun = False,
    as_json: options.AsJson = False,
) -> None:
    """Execute the motion in videos, and report task and step success.

    Exits with 1 if wmbench itself failed on a video, and with 2 if the call is wrong or nothing could be scored.

    Example: wmbench score videos --suite sim-robot --out runs/mine
    """
    _score(videos, as_json=as_json, **options.keywords(locals(), "videos"))


def execute(
    logs: Annotated[
        Path, Argument(help="A folder of files like pick/episode_000003.json or pick_3.csv, a manifest, or one log.")
    ],
    suite: options.SuiteName,
    robot: options.RobotName = None,
    out: options.RunFolder = None,
    model: options.ModelName = None,
    tasks: options.TaskNames = None,
    subset: options.SubsetName = None,
    episode: options.EpisodeNumber = None,
    fps: Annotated[float | None, Option(help="The logs' rows a second. Default: their own, else 20.")] = None,
    engine: options.EngineName = "mujoco",
    fragility: options.Fragility = 0,
    jobs: options.Jobs = options.JOBS,
    cluster: options.Cluster = None,
    timeout: options.Timeout = None,
    no_cache: options.NoCache = False,
    prune: options.Prune = False,
    dry_run: options.DryRun = False,
    as_json: options.AsJson = False,
) -> None:
    """Score joint logs instead of videos.

    Example: wmbench execute logs --suite robowm-robot
    """
    _score(logs, logs=True, as_json=as_json, **options.keywords(locals(), "logs"))


def reexecute(
    run: Annotated[Path, Argument(help="A run folder. It is not changed.")],
    engine: options.EngineName,
    out: options.RunFolder = None,
    jobs: options.Jobs = options.JOBS,
    as_json: options.AsJson = False,
) -> None:
    """Execute a run's stored actions in another engine.

    It needs no videos, assets, torch or trackers.

    Example: wmbench reexecute runs/mine --engine physx
    """
    with resumable(), progress_bar("Executing") as progress:
        done = wmbench.reexecute(run, engine=engine, out=out, jobs=jobs, progress=progress)
    finish_run(done, as_json)


def demo(
    out: options.RunFolder = None,
    device: options.Device = None,
    jobs: options.Jobs = options.JOBS,
    as_json: options.AsJson = False,
) -> None:
    """Score bundled clips, offline: some faithful, some cheating.

    Two clips of a hand join in once `wmbench hands fetch` has got the tracker's models.

    Example: wmbench demo
    """
    with resumable(), progress_bar("Scoring") as progress:
        from wmbench.synthetic.demo.run import run_demo

        done = run_demo(out, jobs=jobs, progress=progress, isolate=options.isolate())
    if as_json:
        print_json(done.runs[0].summary | {"hand": None if done.no_hand else done.runs[1].summary})
    else:
        _print_demo(done)
    for run in done.runs:
        print_problems(run)
    raise Exit(0 if done.as_expected else 1)


def _print_demo(done: Demo) -> None:
    from wmbench.synthetic.demo.clips import FOLDER, SUITE, clip_of

    rows, styles = [], {}
    for index, row in enumerate(row for run in done.runs for row in run.rows):
        clip = clip_of(row.task, row.sample, row.suite)
        looks = {True: "yes", False: "no", None: "unclear"}[row.apparent_success]
        verdict = verdict_word(row.success) if row.status == "scored" else row.status
        why, kind = row.failure.message if row.failure else clip.shows, clip.kind + " hand" * (clip.suite != SUITE)
        rows.append([row.task, kind, looks, verdict, why])
        styles[index] = "green" if row.success else "red"
    header = ["Task", "Clip", "Looks done", "Verdict", "Why"]
    print_tables(Table("Scripted clips, not a model's output", header, rows, prose=4, styles=styles))
    say("In every clip the object arrives. Only executing the motion tells them apart.")
    if done.no_hand:
        say(f"The two hand clips were left out. {done.no_hand}")
    say(f"Clips:  {FOLDER}", f"Run:    {done.runs[0].folder}", f"Report: {done.page}")


def _score(source: Path, suite: str, robot: str | None, dry_run: bool, as_json: bool, **call: Any) -> NoReturn:
    given, suite = suite, choose_suite(suite, robot)
    if dry_run:
        listing = wmbench.dry_run(source, suite, **{name: call[name] for name in _OF_A_DRY_RUN if name in call})
        (print_json if as_json else print_listing)(listing)
        if listing["refusal"]:
            warn(listing["refusal"])
        raise Exit(2 if listing["refusal"] else 0)
    if suite != given and not call.get("logs"):
        _check_extractor(suite, call)
        render_frames(suite, call["tasks"], call["subset"], call["episode"])
    workers = {name: call.pop(name) for name in ("jobs", "cluster", "timeout")}
    with resumable(), progress_bar("Scoring") as progress:
        from wmbench.scoring.batch import run_all
        from wmbench.scoring.config import ScoreConfig
        from wmbench.scoring.prepare import prepare

        prepared = prepare(source, suite, ScoreConfig(**call))
        (run,) = run_all([prepared], **workers, progress=progress, isolate=options.isolate())
    finish_run(run, as_json)


def _check_extractor(suite: str, call: dict[str, Any]) -> None:
    """Refuse a robot whose videos cannot be read, before minutes go into its first frames."""
    from wmbench.scoring.config import ScoreConfig
    from wmbench.scoring.pipeline.pipeline import Pipeline

    options = {name: call[name] for name in ("weights", "hand_tracker", "hand_models", "options")}
    Pipeline.for_videos(call["engine"], wmbench.load_suite(suite), ScoreConfig(**options).extractor_options)


def finish_run(run: Run, as_json: bool) -> NoReturn:
    """Print a run, and end with its exit status."""
    summary = run.summary
    if as_json:
        print_json(summary)
    else:
        print_run(run)
    print_problems(run)
    raise Exit(1 if summary["error"] else 0 if summary["scored"] else 2)
