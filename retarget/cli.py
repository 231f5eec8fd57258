"""`wmbench hands`: the hand trackers on their own."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from wmbench.cli import options
from wmbench.cli.output import console, say

app = typer.Typer(help="Fetch the hand tracker's models, and write keypoint files.", no_args_is_help=True)


@app.command()
def fetch(
    out: Annotated[
        Path | None,
        typer.Option("--out", "--hand-models", help="Where to put them. Default: WMBENCH_HAND_MODELS, else the cache."),
    ] = None,
) -> None:
    """Download MediaPipe's two hand models with pip. Scoring also does this when it first needs them.

    Example: wmbench hands fetch --out hand-models
    """
    from retarget.trackers import model_files

    folder = model_files.named_folder(out) or model_files.cache_folder()
    with console(stderr=True).status("Downloading"):
        new = model_files.fetch_models(folder)
    hint = " Give it as --hand-models." if out else ""
    say(f"{'Fetched' if new else 'Already have'} MediaPipe's hand models in {folder}.{hint}")


@app.command()
def track(
    video: Annotated[Path, typer.Argument(help="A video of hands.")],
    out: Annotated[Path | None, typer.Option(help="The file to write. Default: <video>.hands.npz, beside it.")] = None,
    hands: Annotated[int, typer.Option(min=1, max=4, help="How many hands to look for.")] = 1,
    fov: Annotated[float, typer.Option(min=5, max=150, help="The camera's horizontal field of view in degrees.")] = 80,
    hand_tracker: Annotated[str, typer.Option(help="mediapipe or hamer.")] = "mediapipe",
    hand_models: options.HandModels = None,
    device: options.Device = None,
) -> None:
    """Write a video's keypoints in the form that `--hand-tracker keypoints` reads.

    Example: wmbench hands track video.mp4 --hands 2
    """
    from retarget.trackers.export import export_keypoints

    with console(stderr=True).status("Tracking"):
        path, seen = export_keypoints(video, out, hand_tracker, hand_models, hands, fov)
    say(f"Wrote {path}. A hand was seen in {seen.sum()} of {len(seen)} frames.")
