"""`wmbench real2sim`: making scenes from photos."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from real2sim.photo.cli import photo
from wmbench.cli.options import Device, WeightsFile
from wmbench.cli.output import print_json, print_tables, progress_bar, resumable, say, warn
from wmbench.utils.errors import require
from wmbench.utils.table import Table

if TYPE_CHECKING:
    from real2sim.scene.fit import Fit

POOR_PSNR = 20.0  # dB
NOT_YET = "The scene cannot be executed yet:"

SceneOut = Annotated[Path, typer.Option(help="The scene's folder. The same command goes on where it stopped.")]
Size = Annotated[int | None, typer.Option(help="Pixels of a picture's longer side: 384 on a CPU, 1600 on a GPU.")]
Steps = Annotated[int | None, typer.Option(help="Of training: 2400 on a CPU, 15000 on a GPU.")]
Gaussians = Annotated[int | None, typer.Option(help="At most: 50000 on a CPU, 1000000 on a GPU.")]
Json = Annotated[bool, typer.Option("--json", help="Print scene.json and metrics.json as one object.")]

app = typer.Typer(help="Make simulated scenes from photos.", no_args_is_help=True)
app.command()(photo)


@app.command()
def board(out: Annotated[Path, typer.Option(help="A .pdf or .png file.")] = Path("board.pdf")) -> None:
    """Write the page that is printed and laid on the table, to give a capture its scale.

    Example: wmbench real2sim board --out board.pdf
    """
    from real2sim.capture.board import write_page

    write_page(out)
    say(f"Wrote {out}. Print it at 100%, and measure: seven squares are 245 mm.")


@app.command()
def fit(
    capture: Annotated[Path, typer.Argument(help="A video, a folder of photos, or a COLMAP or nerfstudio project.")],
    out: SceneOut,
    at: Annotated[
        tuple[float, float, float],
        typer.Option(help="Metres from the arm's base to the board's middle, or the scene's."),
    ] = (0.55, 0.0, 0.0),
    yaw: Annotated[float, typer.Option(help="Radians by which the board, or the view, is turned from above.")] = 0.0,
    square: Annotated[float, typer.Option(help="The side of the printed board's squares, in metres.")] = 0.035,
    distance: Annotated[float | None, typer.Option(help="Without a board: a known length, in metres.")] = None,
    between: Annotated[
        tuple[float, float, float, float] | None, typer.Option(help="That length's ends in view.png: X Y X Y.")
    ] = None,
    view: Annotated[str | None, typer.Option(help="The photo that becomes view.png; by default the first.")] = None,
    camera: Annotated[Path | None, typer.Option(help="The task's camera, as `calibrate` writes it.")] = None,
    size: Size = None,
    steps: Steps = None,
    gaussians: Gaussians = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Fit Gaussians to a capture of a table, and with a scale make it a suite.

    Example: wmbench real2sim fit photos --out scene
    """
    require(["torch"], "Fitting", "real2sim")
    from real2sim.scene import fit as fitting
    from real2sim.scene.alignment import Placing

    placing = Placing(at, yaw, square, distance, between, view)
    effort: dict[str, Any] = {"size": size, "steps": steps, "gaussians": gaussians, "device": device}
    with resumable(), progress_bar("Reading", lines=True) as progress:
        done = fitting.fit(capture, out, placing, camera=camera, progress=progress, **effort)
    _warn_of_left_out(done, capture)
    if not as_json:
        say(f"{done.metrics['registered']} of {done.metrics['photos']} pictures are used.")
    _report(done, as_json)
    if not done.info["scale"]:
        way_out = f"Add --distance METRES --between X Y X Y, two pixels of {out / fitting.VIEW}"
        warn(f"{NOT_YET} it has no scale, since no board is seen. {way_out}. Nothing is trained again.")
    elif not done.info["executable"]:
        warn(f"{NOT_YET} no object is found in the arm's reach. Check --at, and film each from all sides.")
    elif not as_json:
        rows = [
            [name, " x ".join(f"{1000 * side:.0f}" for side in one["size"]), f"{1000 * one['mass']:.0f}"]
            for name, one in done.info["objects"].items()
        ]
        print_tables(Table("", ["Object", "Size, mm", "Guessed mass, g"], rows))
        audit = f"wmbench audit --suite {shlex.quote(str(out))}"
        say(f"Look at {out / 'objects.png'}, put your goal into {out / 'my_task.yaml'}, and run: {audit}")


@app.command()
def motion(
    capture: Annotated[Path, typer.Argument(help="A transforms.json whose frames have a `time`, or its folder.")],
    out: SceneOut,
    size: Size = None,
    steps: Steps = None,
    gaussians: Gaussians = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Fit Gaussians that move to timed frames with known cameras, and find each object's path.

    Example: wmbench real2sim motion transforms.json --out scene
    """
    require(["torch"], "Fitting", "real2sim")
    from real2sim.motion.fit import fit_motion

    with resumable(), progress_bar("Reading", lines=True) as progress:
        done = fit_motion(capture, out, size=size, steps=steps, gaussians=gaussians, device=device, progress=progress)
    _warn_of_left_out(done, capture)
    _report(done, as_json)
    if not done.info["objects"]:
        warn("Nothing on the table is seen to move.")
    elif not as_json:
        say(f"The paths of {', '.join(done.info['objects'])} are in {out / 'motion.json'}.")


def _warn_of_left_out(done: Fit, capture: Path) -> None:
    from real2sim.capture.read import has_cameras

    if left_out := done.metrics.get("left_out"):
        cause = f"have a camera in {capture} but no file" if has_cameras(capture) else "could not be joined to the rest"
        warn(f"These {cause}, and are left out: {', '.join(left_out)}.")


def _report(done: Fit, as_json: bool) -> None:
    metrics, pictures = done.metrics, done.folder / "held_out"
    if as_json:
        print_json(done.info | {"metrics": metrics})
    elif held := metrics["held_out"]:
        views = f"{len(held)} held-out views of {held[0]['width']}x{held[0]['height']}"
        say(f"The fit has {metrics['psnr']:.1f} dB and SSIM {metrics['ssim']:.2f} on {views}, in {pictures}.")
    if metrics["held_out"] and metrics["psnr"] < POOR_PSNR:
        warn(f"The fit is poor: see {pictures}. Lock the exposure, let nothing else move, and take more photos.")


@app.command()
def render(
    source: Annotated[Path, typer.Argument(help="A scene's folder, or a .ply, .splat or .spz file.")],
    out: Annotated[Path, typer.Option(help="A new .png, or an .mp4 that plays the motion or goes once round.")],
    camera: Annotated[Path | None, typer.Option(help="A camera file, in the frame of the Gaussians.")] = None,
    time: Annotated[float | None, typer.Option(help="The moment of a moving scene, in seconds.")] = None,
    up: Annotated[str, typer.Option(help="The axis of a file that points up, such as z.")] = "-y",
) -> None:
    """Draw Gaussians from any view, and at any time.

    Example: wmbench real2sim render scene --out view.png
    """
    from real2sim import show

    with progress_bar("Drawing") as progress:
        show.render(source, out, camera=camera, time=time, up=up, progress=progress)
    say(f"Wrote {out}.")


@app.command()
def convert(
    source: Annotated[Path, typer.Argument(help="A PLY of Gaussians, plain or compressed, or a .splat or .spz file.")],
    out: Annotated[Path, typer.Option(help="A new .ply or .splat file.")],
) -> None:
    """Write a splat file in another format.

    Example: wmbench real2sim convert scene.spz --out scene.ply
    """
    from real2sim import show

    say(f"Wrote {show.convert(source, out)} Gaussians to {out}.")


@app.command()
def calibrate(
    video: Annotated[Path, typer.Argument(help="The arm moving, from the fixed camera.")],
    log: Annotated[Path, typer.Argument(help="Its joint log, which starts with the video.")],
    out: Annotated[Path, typer.Option(help="The new camera file, in the arm's base frame.")],
    robot: Annotated[str, typer.Option(help="A built-in robot's name, or your robot's YAML file.")] = "franka",
    camera: Annotated[Path | None, typer.Option(help="A rough camera file to start from. Default: searched.")] = None,
    weights: WeightsFile = None,
    picture: Annotated[
        Path | None, typer.Option(help="The camera's whole view at the start, if the video is a crop.")
    ] = None,
    lens: Annotated[bool, typer.Option("--lens", help="Fit the focal length of --camera too.")] = False,
    log_rate: Annotated[float | None, typer.Option(help="Rows a second, of a log without times.")] = None,
) -> None:
    """Fit a fixed camera to the robot, from a video and its joint log.

    Example: wmbench real2sim calibrate arm.mp4 arm.json --robot franka-robotiq --out camera.yaml
    """
    from real2sim import calibrate as calibrating

    given: dict[str, Any] = {"robot": robot, "weights": weights, "picture": picture, "lens": lens, "log_rate": log_rate}
    with progress_bar("Calibrating") as progress:
        found = calibrating.calibrate(video, log, camera, out, progress=progress, **given)
    say(f"The arm fits within {found.residual:.1f} px, and the video trails the log by {found.lag:.2f} s.")
    focal = f", and the focal length to {found.focal_sigma:.1%}" if found.focal_sigma else ""
    say(f"The parts of the video agree on the camera's position to {1000 * found.position_sigma:.0f} mm{focal}.")
    say(
        f"Wrote {out}, which puts the tool {found.moved:.1f} px from where {camera} does."
        if camera
        else f"Wrote {out}."
    )


@app.command()
def place(
    photo: Annotated[Path, typer.Argument(help="A photo of objects on a table.")],
    hints: Annotated[Path, typer.Argument(help="A YAML file with each object's model and a rough pixel or box.")],
    suite: Annotated[str, typer.Option(help="The suite with the camera, table and models: a name, or a path.")],
    out: Annotated[Path, typer.Option(help="The folder for poses.yaml and overlay.png.")],
) -> None:
    """Measure where known shapes stand in a photo, in the form that a task file takes.

    Example: wmbench real2sim place photo.jpg hints.yaml --suite robowm-robot --out placed
    """
    from real2sim.place import command

    placed = command.place(photo, hints, suite, out)
    rows = [[name, one.entry(), f"{one.residual:.1f} px"] for name, one in placed.items()]
    print_tables(Table("", ["Object", "Pose", "Residual"], rows, keys=2))
    for name in (name for name, one in placed.items() if one.doubtful):
        warn(f"'{name}' fits badly. Check its hint and its model's size, unless it is soft or transparent.")
    say(f"Wrote {out / command.POSES_FILE}. Look at {out / command.OVERLAY_FILE} before you use it.")
