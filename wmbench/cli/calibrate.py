"""`wmbench calibrate`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from wmbench.cli import options
from wmbench.cli.output import print_json, progress_bar, resumable, say, warn
from wmbench.cli.run_table import MOST_LISTED
from wmbench.scoring.ceilings import seeds
from wmbench.synthetic.filming.settings import CALIBRATION_FILM, Film
from wmbench.utils.errors import WmbenchError

if TYPE_CHECKING:
    from wmbench.synthetic.calibration.calibrate import Measured

_FOR_FILMING = ("videos", "seed", "task", "width", "speed")
_FOR_LABELLED = ("footage", "about", "held_out", "engine")


def calibrate(
    context: typer.Context,
    suite: Annotated[
        str | None, typer.Option(help="Film this suite: a built-in one (see `wmbench tasks`), or the path of yours.")
    ] = None,
    labelled: Annotated[
        Path | None, typer.Option(help="Instead, score the videos in this folder of suites with an expected.csv.")
    ] = None,
    videos: Annotated[int | None, typer.Option(min=1, help="At least this many in all. Default: 12 a task.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the new episodes.")] = seeds.CALIBRATION,
    task: options.TaskNames = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder for the videos and their run. Default: one under ./runs.")
    ] = None,
    width: Annotated[int, typer.Option(help="Of the videos, in pixels.")] = CALIBRATION_FILM.width,
    fps: Annotated[
        float | None,
        typer.Option(help=f"Their frame rate. Default: {CALIBRATION_FILM.fps}. With --labelled, as in `score`."),
    ] = None,
    speed: Annotated[
        float, typer.Option(help="How much faster than the simulation they run.")
    ] = CALIBRATION_FILM.speed,
    footage: Annotated[str, typer.Option(help="What the labelled videos are: generated or real.")] = "generated",
    about: Annotated[
        str | None, typer.Option(help="A few words on the labelled videos, which scores quote. Default: their folder.")
    ] = None,
    held_out: Annotated[
        bool | None,
        typer.Option("--held-out/--developed-on", help="Whether the labelled videos are new to the extractor."),
    ] = None,
    engine: Annotated[str, typer.Option(help="The physics engine for the labelled videos.")] = "mujoco",
    weights: options.WeightsFile = None,
    hand_tracker: options.HandTracker = None,
    hand_models: options.HandModels = None,
    device: options.Device = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure wmbench's own false fails and false passes, on rendered videos or on your labelled ones."""
    _check_options(context, suite, labelled)
    scoring: dict[str, Any] = {"weights": weights, "hand_tracker": hand_tracker, "hand_models": hand_models}
    scoring |= {"out": out, "jobs": jobs or options.default_jobs()}
    if labelled:
        said = {"footage": footage, "about": about, "held_out": held_out}
        _validate(labelled, scoring | said | {"fps": fps, "engine": engine}, as_json)
    if fps is not None and not fps.is_integer():
        raise WmbenchError(f"Videos are filmed at a whole number of frames a second, not {fps:g}.")
    with resumable(), progress_bar("Calibrating") as progress:
        from wmbench.synthetic.calibration.calibrate import calibrate

        film = Film(width, CALIBRATION_FILM.fps if fps is None else int(fps), speed)
        measured = calibrate(
            str(suite), videos=videos, seed=seed, tasks=task or (), film=film, progress=progress, **scoring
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


def _check_options(context: typer.Context, suite: str | None, labelled: Path | None) -> None:
    if (suite is None) == (labelled is None):
        raise WmbenchError("Give either --suite, to film scripted videos, or --labelled, to score your own.")
    others, mode = (_FOR_FILMING, "--suite") if labelled else (_FOR_LABELLED, "--labelled")
    for name in others:
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
            option = "--developed-on" if context.params[name] is False else f"--{name.replace('_', '-')}"
            raise WmbenchError(f"{option} goes only with {mode}. Leave it out.")


def _validate(folder: Path, call: dict[str, Any], as_json: bool) -> NoReturn:
    with resumable(), progress_bar("Scoring") as progress:
        from wmbench.cli.labelled import print_validated
        from wmbench.synthetic.calibration.labelled import calibrate_labelled

        validated = calibrate_labelled(folder, **call, isolate=options.isolate(), progress=progress)
    if as_json:
        print_json(validated.labelled.content())
    else:
        print_validated(validated)
    left_out = [f"Left out: {sentence}" for sentence in validated.labelled.left_out]
    if len(left_out) > MOST_LISTED:
        left_out[MOST_LISTED:] = [f"Left out: {len(left_out) - MOST_LISTED} more, listed in {validated.path}."]
    for line in (*left_out, *validated.remarks):
        warn(line)
    raise typer.Exit(1 if any(video.status == "error" for video in validated.labelled.videos) else 0)


def _print(measured: Measured) -> None:
    from wmbench.cli.output import print_tables
    from wmbench.synthetic.calibration.tables import sheets

    print_tables(*sheets(measured.calibration))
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
