"""`wmbench score`, `execute` and `demo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

import wmbench
from wmbench.cli import options
from wmbench.cli.file_listing import print_ambiguous, print_listing
from wmbench.cli.output import console, new_table, print_json, progress_bar, resumable, say, warn
from wmbench.cli.run_table import print_problems, print_run
from wmbench.utils.errors import NotFetchedError

if TYPE_CHECKING:
    from wmbench.scoring.results.run_folder import Run


def score(
    videos: Annotated[
        Path,
        typer.Argument(help="A folder of files like pick/episode_000003.mp4 or pick_3.mp4, a manifest, or one video."),
    ],
    suite: options.SuiteName,
    assets: options.AssetsFolder = None,
    out: options.RunFolder = None,
    model: options.ModelName = None,
    task: options.TaskNames = None,
    episode: options.EpisodeNumber = None,
    fps: Annotated[float | None, typer.Option(help="The frame rate of folders of frames and npy arrays.")] = None,
    panel: options.PanelNumber = None,
    engine: options.EngineName = "mujoco",
    weights: options.WeightsFile = None,
    hand_tracker: options.HandTracker = None,
    hand_models: options.HandModels = None,
    device: options.Device = None,
    fragility: options.Fragility = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    timeout: options.Timeout = None,
    no_cache: options.NoCache = False,
    prune: options.Prune = False,
    dry_run: options.DryRun = False,
    as_json: options.AsJson = False,
) -> None:
    """Read the motion out of videos, execute it, and report task and step success."""
    call: dict[str, Any] = {
        "out": out,
        "model": model,
        "tasks": task or (),
        "episode": episode,
        "fps": fps,
        "prune": prune,
    }
    if dry_run:
        _list(wmbench.dry_run(videos, suite, engine=engine, **call), as_json)
    call |= {"assets": assets, "weights": weights, "hand_tracker": hand_tracker, "hand_models": hand_models}
    call |= {"panel": panel, "engine": engine, "fragility": fragility, "cache": not no_cache}
    _finish(_run("Scoring", videos, suite, call, jobs, cluster, timeout), as_json)


def execute(
    logs: Annotated[
        Path,
        typer.Argument(help="A folder of files like pick/episode_000003.json or pick_3.csv, a manifest, or one log."),
    ],
    suite: options.SuiteName,
    assets: Annotated[Path | None, typer.Option(help="Accepted as in `score`; logs need no assets.")] = None,
    out: options.RunFolder = None,
    model: options.ModelName = None,
    task: options.TaskNames = None,
    episode: options.EpisodeNumber = None,
    fps: Annotated[float | None, typer.Option(help="The logs' rows a second. Default: their own, else 20.")] = None,
    engine: options.EngineName = "mujoco",
    fragility: options.Fragility = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    timeout: options.Timeout = None,
    no_cache: options.NoCache = False,
    prune: options.Prune = False,
    dry_run: options.DryRun = False,
    as_json: options.AsJson = False,
) -> None:
    """Execute joint logs, and report task and step success."""
    call: dict[str, Any] = {
        "out": out,
        "model": model,
        "tasks": task or (),
        "episode": episode,
        "fps": fps,
        "prune": prune,
    }
    if dry_run:
        _list(wmbench.dry_run(logs, suite, logs=True, engine=engine, **call), as_json)
    call |= {"logs": True, "engine": engine, "fragility": fragility, "cache": not no_cache}
    _finish(_run("Executing", logs, suite, call, jobs, cluster, timeout), as_json)


def reexecute(
    run: Annotated[Path, typer.Argument(help="A run folder. It is not changed.")],
    engine: options.EngineName,
    out: options.RunFolder = None,
    suite: Annotated[str | None, typer.Option(help="Your own suite, for a run of the first release.")] = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Execute a run's stored actions in another engine. It needs no videos, assets, torch or trackers."""
    with resumable(), progress_bar("Executing") as progress:
        workers = jobs or options.default_jobs()
        done = wmbench.reexecute(run, engine=engine, out=out, suite=suite, jobs=workers, progress=progress)
    _finish(done, as_json)


def demo(
    out: options.RunFolder = None,
    device: options.Device = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Run the whole pipeline, offline, on bundled clips: some faithful, some cheating.

    Two clips of a hand join in once `wmbench hands fetch` has got the tracker's models.
    """
    from wmbench.analysis.report.build import write_report
    from wmbench.synthetic.demo import clips

    call: dict[str, Any] = {"out": out, "model": "scripted", "cache": False}
    runs = [_run("Scoring", clips.FOLDER, clips.SUITE, call, jobs)]
    if not (lacking := _lack_of_tracker()):
        call |= {"out": runs[0].folder / "hand", "tasks": [clips.HAND_TASK], "episode": 0}
        runs.append(_run("Scoring the hand", clips.HAND_FOLDER, clips.HAND_SUITE, call, jobs))
    page = write_report([run.folder for run in runs])
    if as_json:
        print_json(runs[0].summary | {"hand": None if lacking else runs[1].summary})
    else:
        _print_demo(runs, page, lacking)
    for run in runs:
        print_problems(run)
    for row in (row for run in runs for row in run.rows):
        if row.status != "scored" or row.success != (clips.clip_of(row.task, row.sample, row.suite).cheat is None):
            raise typer.Exit(1)


def _lack_of_tracker() -> str | None:
    """Why hands cannot be tracked without a download, if they cannot."""
    from wmbench.inputs import plugins

    try:
        with plugins.offline():
            plugins.load("extractor", "retarget")()
    except NotFetchedError as error:
        return str(error)
    return None


def _print_demo(runs: list[Run], page: Path, lacking: str | None) -> None:
    from wmbench.synthetic.demo.clips import FOLDER, SUITE, clip_of

    table = new_table("Task", "Clip", "Looks like", "Executed", "Why", title="Scripted clips, not a model's output")
    for row in (row for run in runs for row in run.rows):
        clip = clip_of(row.task, row.sample, row.suite)
        looks = {True: "success", False: "failure", None: "unclear"}[row.apparent_success]
        outcome = row.status if row.status != "scored" else "success" if row.success else "failure"
        why, kind = row.failure.message if row.failure else clip.shows, clip.kind + " hand" * (clip.suite != SUITE)
        table.add_row(row.task, kind, looks, outcome, why, style="green" if row.success else "red")
    console().print(table)
    say("In every clip the object arrives. Only executing the motion tells them apart.")
    if lacking:
        say(f"The two hand clips were left out. {lacking}")
    say(f"Clips:  {FOLDER}", f"Run:    {runs[0].folder}", f"Report: {page}")


def _run(
    label: str,
    source: Path,
    suite: str,
    call: dict[str, Any],
    jobs: int | None,
    cluster: str | None = None,
    timeout: float | None = None,
) -> Run:
    with resumable(), progress_bar(label) as progress:
        from wmbench.scoring.api import prepare, run_all

        workers: dict[str, Any] = {"jobs": jobs or options.default_jobs(), "cluster": cluster, "timeout": timeout}
        return run_all([prepare(source, suite, **call)], **workers, progress=progress, isolate=options.isolate())[0]


def _list(listing: dict[str, Any], as_json: bool) -> NoReturn:
    if as_json:
        print_json(listing)
    else:
        print_listing(listing)
    if listing["refusal"]:
        warn(listing["refusal"])
    raise typer.Exit(2 if listing["refusal"] else 0)


def _finish(run: Run, as_json: bool) -> None:
    summary = run.summary
    if as_json:
        print_json(summary)
    else:
        print_run(run)
    print_ambiguous(run)
    print_problems(run)
    raise typer.Exit(1 if summary["error"] else 0 if summary["scored"] else 2)
