"""`wmbench hands`: the hand trackers on their own."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from wmbench.cli.output import console, say

app = typer.Typer(help="Fetch the hand tracker's models, and write keypoint files.", no_args_is_help=True)


@app.command()
def fetch(
    out: Annotated[
        Path | None,
        typer.Option("--out", "--hand-models", help="Where to put them. Default: WMBENCH_HAND_MODELS, else the cache."),
    ] = None,
) -> None:
    """Download MediaPipe's two hand models with pip. Scoring also does this when it first needs them."""
    from retarget.trackers import model_files

    folder = model_files.named_folder(out) or model_files.cache_folder()
    with console(stderr=True).status("Downloading"):
        new = model_files.fetch_models(folder)
    hint = " Give it as --hand-models." if out else ""
    say(f"{'Fetched' if new else 'Already have'} MediaPipe's hand models in {folder}.{hint}")
