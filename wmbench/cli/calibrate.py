"""`wmbench calibrate`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wmbench.cli import options
from wmbench.cli.output import print_json, progress_bar, resumable, say, warn
from wmbench.cli.run_report import MOST_LISTED
from wmbench.shoots import seeds
from wmbench.shoots.film import CALIBRATION_FILM, Film

if TYPE_CHECKING:
    from wmbench.calibration.calibrate import Measured


def calibrate(
    suite: options.SuiteName,
    videos: Annotated[int | None, typer.Option(min=1, help="At least this many in all. Default: 12 a task.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the new episodes.")] = seeds.CALIBRATION,
    task: options.TaskNames = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder for the videos and their run. Default: one under ./runs.")
    ] = None,
    width: Annotated[int, typer.Option(help="Of the videos, in pixels.")] = CALIBRATION_FILM.width,
    fps: Annotated[int, typer.Option(help="Their frame rate.")] = CALIBRATION_FILM.fps,
    speed: Annotated[
        float, typer.Option(help="How much faster than the simulation they run.")
    ] = CALIBRATION_FILM.speed,
    weights: options.WeightsFile = None,
    hand_tracker: options.HandTracker = None,
    hand_models: options.HandModels = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure wmbench's own false fails and false passes, on rendered videos of known outcome."""
    with resumable(), progress_bar("Calibrating") as progress:
        from wmbench.calibration.calibrate import calibrate

        measured = calibrate(
            suite,
            videos=videos,
            seed=seed,
            tasks=task or (),
            out=out,
            film=Film(width, fps, speed),
            weights=weights,
            hand_tracker=hand_tracker,
            hand_models=hand_models,
            jobs=jobs or options.default_jobs(),
            progress=progress,
        )
    if as_json:
        print_json(measured.calibration.content())
    else:
        _print(measured)
    errors = [
        f"Error: {row.source}: {row.failure.message}"
        for row in measured.run.rows
        if row.status == "error" and row.failure
    ]
    for line in (*measured.remarks, *errors[:MOST_LISTED]):
        warn(line)
    raise typer.Exit(1 if errors else 0)


def _print(measured: Measured) -> None:
    from wmbench.calibration.tables import sheets
    from wmbench.cli.sheets import print_sheets

    print_sheets(sheets(measured.calibration))
    wrong = [trial for trial in measured.calibration.trials if trial.disagrees]
    for trial in sorted(wrong, key=lambda trial: trial.truth)[:MOST_LISTED]:
        say(f"False {'fail' if trial.truth else 'pass'}: {trial.task} {trial.episode}, {trial.kind}. {trial.cause}")
    if len(wrong) > MOST_LISTED:
        say(f"{len(wrong) - MOST_LISTED} more disagreements are listed in the file.")
    say(f"Calibration: {measured.path}")
    if measured.quoted:
        say("Scores of these tasks, with this suite and extractor, can now quote it as their ceiling.")
    say(f"To see each video: wmbench report {shlex.quote(str(measured.run.folder))}")
    if wrong:
        say("There, search the failed for true_success, and the successes for true_failure.")
