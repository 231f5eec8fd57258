"""`wmbench idm`: making data for, training and measuring the inverse dynamics model."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from wmbench.cli import options
from wmbench.cli.output import print_json, print_tables, progress_bar, resumable, say, warn
from wmbench.utils.errors import WmbenchError, require
from wmbench.utils.table import Table

if TYPE_CHECKING:
    from idm.architecture import Architecture, NetName
    from idm.recordings import Recording
    from idm.training.loop import Report
    from wmbench.core.camera import Camera

app = typer.Typer(help="Train and measure the inverse dynamics model that reads robot videos.", no_args_is_help=True)
LOG_LINES = 20  # for each network, so that a job's log shows its progress


Size = Literal["small", "large"]
Background = Literal["random", "blank"]
Videos = Annotated[Path, typer.Argument(help="A folder of real videos.")]
Logs = Annotated[Path, typer.Argument(help="A folder of their joint logs, under the same names.")]
SuiteOfRecordings = Annotated[str | None, typer.Option("--suite", help="The suite whose episodes the videos show.")]
CameraFile = Annotated[
    Path | None, typer.Option("--camera", help="Instead of --suite: a camera file, or a folder of each video's.")
]
LogRate = Annotated[float | None, typer.Option(min=0.1, help="Rows a second in the logs. Default: their times, or 20.")]
Lag = Annotated[float | None, typer.Option("--lag", help="Seconds by which videos trail logs. Default: estimated.")]
WeightsOut = Annotated[Path, typer.Option("--out", help="The weights to write. Checkpoints go beside them.")]
ArmExamples = Annotated[int, typer.Option("--arm-examples", min=0, help="Examples shown to the arm network.")]
HandExamples = Annotated[int, typer.Option("--hand-examples", min=0, help="Examples shown to the hand network.")]
FingerExamples = Annotated[int, typer.Option("--finger-examples", min=0, help="Examples shown to the finger network.")]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
Backbone = Annotated[Path | None, typer.Option("--backbone", help="ResNet-18 weights. Default: downloaded.")]
RobotName = Annotated[str, typer.Option("--robot", help="A built-in robot's name, or your robot's YAML file.")]
Photographs = Annotated[Path | None, typer.Option("--photographs", help="A folder of pictures to put behind renders.")]
HoldOut = Annotated[list[str] | None, typer.Option(help="A video to leave out: its path, less the suffix.")]


@app.command()
def train(
    robot: RobotName,
    out: Annotated[Path, typer.Option(help="The weights to write. Renders and checkpoints go beside them.")],
    videos: Annotated[
        Path | None, typer.Option(help="A folder of real videos to train on too. Needs --camera.")
    ] = None,
    logs: Annotated[Path | None, typer.Option(help="A folder of their joint logs. Default: beside the videos.")] = None,
    camera: Annotated[Path | None, typer.Option(help="A camera file, or a folder of each video's, to favour.")] = None,
    hold_out: HoldOut = None,
    lag: Lag = None,
    log_rate: LogRate = None,
    photographs: Photographs = None,
    weights: Annotated[
        Path | None, typer.Option(help="Any robot's weights to start from. Default: its own, or else a Franka's.")
    ] = None,
    from_scratch: Annotated[Size | None, typer.Option(help="Start from ImageNet instead: small or large.")] = None,
    effort: Annotated[float, typer.Option(min=1e-6, max=100, help="Multiplies the renders and the examples.")] = 1.0,
    seed: Seed = 0,
    backbone: Backbone = None,
    device: options.Device = None,
    jobs: options.Jobs = options.JOBS,
) -> None:
    """Make weights for any robot: render it, and train. Run the same command again to resume.

    Example: wmbench idm train --robot xarm7 --out xarm7.safetensors
    """
    require(["torch"], "Training", "train")
    from idm.networks import best_device
    from idm.training.recipe import EFFORTS, default_start, train_robot
    from idm.training.stages import Settings
    from wmbench.inputs.robots.load import load_robot

    if (videos and not camera) or (not videos and (logs or hold_out)):
        raise WmbenchError("To train on recordings, give both --videos and --camera.")
    model = load_robot(robot)
    start = _start(weights, from_scratch) or default_start(model)
    recordings = (
        _kept(_recordings(videos, logs or videos, None, None, camera, log_rate, robot), hold_out) if videos else []
    )
    cameras = [recording.clip.camera for recording in recordings] or _cameras(camera)
    counts, settings = EFFORTS[best_device().type].scaled(effort), Settings({}, seed, backbone, photographs, jobs)
    with resumable(), _training_progress() as (rendering, report):
        real: dict[str, Any] = {"cameras": cameras, "recordings": recordings, "lag": lag}
        train_robot(model, out, start, counts, settings, rendering, report, **real)
    say(f"Wrote {out}. Give it to `wmbench score` as --weights.")


@app.command()
def render(
    out: Annotated[Path, typer.Option(help="The folder of renders. An interrupted one is completed.")],
    count: Annotated[int, typer.Option(min=1, help="Pictures of the whole arm.")] = 20_000,
    close_ups: Annotated[int, typer.Option(min=1, help="Pictures of the fingers.")] = 60_000,
    robot: RobotName = "franka",
    suite: Annotated[str | None, typer.Option(help="Half of the pictures are from near this suite's cameras.")] = None,
    camera: CameraFile = None,
    seed: Seed = 0,
    jobs: options.Jobs = options.JOBS,
) -> None:
    """Render stage 1's training pictures. Needs EGL or OSMesa.

    Example: wmbench idm render --out renders
    """
    from idm.keypoints import Keypoints
    from idm.training.placement import define_keypoints
    from idm.training.rendering import render_set
    from wmbench.inputs.robots.load import load_robot
    from wmbench.inputs.suite.load import load_suite

    episodes, model = load_suite(suite).episodes if suite and not camera else (), load_robot(robot)
    cameras = _cameras(camera) + [one.camera.seen_from(one.scene.robots[0].world_from_base) for one in episodes]
    keypoints = Keypoints(define_keypoints(model), model)
    with resumable(), progress_bar("Rendering") as progress:
        render_set(out, keypoints, {"arm": count, "fingers": close_ups}, seed, cameras, jobs, progress)
    say(f"{out} holds {count} pictures of the arm and {close_ups} of the fingers.")


@app.command()
def pretrain(
    renders: Annotated[Path, typer.Argument(help="A folder made by `wmbench idm render`.")],
    out: WeightsOut,
    size: Annotated[Size | None, typer.Option(help="small or large. Default: large with a GPU, else small.")] = None,
    background: Annotated[Background, typer.Option(help="What is put behind the arm: random or blank.")] = "random",
    arm_examples: ArmExamples = 42_000,
    hand_examples: HandExamples = 128_000,
    finger_examples: FingerExamples = 448_000,
    seed: Seed = 0,
    backbone: Backbone = None,
    photographs: Photographs = None,
    device: options.Device = None,
    jobs: options.Jobs = options.JOBS,
) -> None:
    """Stage 1: train on renders. Run the same command again to resume.

    Example: wmbench idm pretrain renders --out stage1.safetensors
    """
    require(["torch"], "Training", "train")
    from idm.architecture import SIZES
    from idm.networks import best_device
    from idm.training.stages import Settings
    from idm.training.stages import pretrain as run

    architecture = SIZES[size or ("large" if best_device().type == "cuda" else "small")]
    examples: dict[NetName, int] = {"arm": arm_examples, "hand": hand_examples, "fingers": finger_examples}
    settings = Settings(examples, seed, backbone, photographs, jobs)
    with _training_progress() as (_, report):
        run(renders, out, architecture, settings, report, blank=background == "blank")
    say(f"Wrote {out}.")


@app.command()
def adapt(
    videos: Videos,
    logs: Logs,
    out: WeightsOut,
    suite: SuiteOfRecordings = None,
    assets: options.AssetsFolder = None,
    camera: CameraFile = None,
    robot: RobotName = "franka",
    weights: options.WeightsFile = None,
    renders: Annotated[Path | None, typer.Option(help="Renders to mix in, so that stage 1 is not forgotten.")] = None,
    hold_out: HoldOut = None,
    lag: Lag = None,
    log_rate: LogRate = None,
    arm_examples: ArmExamples = 2_400,
    hand_examples: HandExamples = 6_400,
    finger_examples: FingerExamples = 12_800,
    seed: Seed = 0,
    from_scratch: Annotated[Size | None, typer.Option(help="Skip stage 1: new networks, small or large.")] = None,
    backbone: Backbone = None,
    photographs: Photographs = None,
    device: options.Device = None,
    jobs: options.Jobs = options.JOBS,
) -> None:
    """Stage 2: adapt to real videos with joint logs. Run the same command again to resume.

    Example: wmbench idm adapt videos logs --camera camera.yaml --out mine.safetensors
    """
    require(["torch"], "Training", "train")
    from idm.training.stages import Settings
    from idm.training.stages import adapt as run
    from idm.weights import shipped_weights

    chosen = _start(weights, from_scratch)
    recordings = _kept(_recordings(videos, logs, suite, assets, camera, log_rate, robot), hold_out)
    start = chosen or shipped_weights(recordings[0].robot.model.name)
    examples: dict[NetName, int] = {"arm": arm_examples, "hand": hand_examples, "fingers": finger_examples}
    settings = Settings(examples, seed, backbone, photographs, jobs)
    with _training_progress() as (_, report):
        lag = run(recordings, start, out, settings, report, renders=renders, lag=lag)
    say(f"Wrote {out}, adapted on {len(recordings)} videos with a lag of {lag:g} s.")


@app.command("eval")
def evaluate(
    videos: Videos,
    logs: Logs,
    suite: SuiteOfRecordings = None,
    assets: options.AssetsFolder = None,
    camera: CameraFile = None,
    robot: RobotName = "franka",
    weights: options.WeightsFile = None,
    only: Annotated[list[str] | None, typer.Option(help="A video to measure: its path, less the suffix.")] = None,
    lag: Lag = None,
    log_rate: LogRate = None,
    every_frame: Annotated[bool, typer.Option("--every-frame", help="Show the networks every frame.")] = False,
    device: options.Device = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure tool-centre error, gripper timing and executed success against joint logs.

    Example: wmbench idm eval videos logs --camera camera.yaml --weights mine.safetensors
    """
    from idm.evaluate import evaluate as run
    from idm.recordings import select
    from idm.weights import shipped_weights

    recordings = _recordings(videos, logs, suite, assets, camera, log_rate, robot)
    weights = weights or shipped_weights(recordings[0].robot.model.name)
    with progress_bar("Tracking") as progress:
        result = run(weights, select(recordings, only) if only else recordings, lag, progress, every_frame)
    if as_json:
        print_json(result)
    else:
        _print_evaluation(result)


def _start(weights: Path | None, from_scratch: Size | None) -> Path | Architecture | None:
    from idm.architecture import SIZES

    if weights and from_scratch:
        raise WmbenchError("Give --weights or --from-scratch, not both.")
    return SIZES[from_scratch] if from_scratch else weights


def _recordings(
    videos: Path,
    logs: Path,
    suite: str | None,
    assets: Path | None,
    camera: Path | None,
    rate: float | None,
    robot: str,
) -> list[Recording]:
    from idm import recordings
    from wmbench.inputs.robots.load import load_robot
    from wmbench.inputs.suite.assets import find_assets
    from wmbench.inputs.suite.load import load_suite

    if suite and not camera:
        return recordings.load_with_suite(videos, logs, find_assets(load_suite(suite), assets), rate)
    if camera and not suite:
        return recordings.load_with_camera(videos, logs, camera, rate, load_robot(robot))
    raise WmbenchError("Give either --suite, for videos of its episodes, or --camera, for your own recordings.")


def _kept(recordings: list[Recording], hold_out: list[str] | None) -> list[Recording]:
    from idm.recordings import select

    left_out = select(recordings, hold_out or ())
    if len(left_out) == len(recordings):
        raise WmbenchError("Every video is held out, so none is left to train on.")
    return [recording for recording in recordings if recording not in left_out]


def _cameras(path: Path | None) -> list[Camera]:
    from wmbench.inputs.suite.camera_file import read_camera
    from wmbench.utils.files import list_files

    return [] if path is None else list(map(read_camera, list_files(path, (".yaml",)) if path.is_dir() else [path]))


@contextmanager
def _training_progress() -> Iterator[tuple[Callable[[int, int], None], Report]]:
    """Show one bar, and yield the functions that report rendering and training to it."""
    with progress_bar("Preparing") as progress:

        def report(net: NetName, step: int, steps: int, loss: float) -> None:
            progress(step, steps, f"Training the {net} network")
            if step * LOG_LINES // steps > (step - 1) * LOG_LINES // steps:
                warn(f"{net} network, step {step} of {steps}: loss {loss:.2f}")

        yield lambda done, total: progress(done, total, "Rendering"), report


def _print_evaluation(result: dict[str, Any]) -> None:
    rows, styles = [], {}
    for row in result["recordings"]:
        events = "wrong" if row["event_errors"] is None else " ".join(f"{e:+d}" for e in row["event_errors"])
        verdict = {True: "success", False: "failure", None: "-"}[row["success"]]
        held_out = "yes" if row["held_out"] else "no"
        rows.append([row["name"], held_out, str(row["median_mm"]), str(row["p90_mm"]), events, verdict])
    for group in ("held_out", "trained_on"):
        if total := result.get(group):
            events = "wrong" if total["worst_event_error"] is None else f"within {total['worst_event_error']}"
            verdicts = "-" if total["successes"] is None else f"{total['successes']}/{total['recordings']}"
            name = f"all {group.replace('_', ' ')}"
            styles[len(rows)] = "bold"
            rows.append([name, "", str(total["median_mm"]), str(total["p90_mm"]), events, verdicts])
    print_tables(Table("", ["Video", "Held out", "Median", "p90", "Gripper", "Verdict"], rows, styles=styles))
    say(f"Tool-centre error in mm; gripper events in frames late. Lag: {result['lag']:g} s.")
