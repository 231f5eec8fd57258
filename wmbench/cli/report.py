"""`wmbench report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from wmbench.cli import options
from wmbench.cli.output import progress_bar, resumable, say, warn
from wmbench.cli.ranking import Runs


def report(
    runs: Runs,
    out: Annotated[
        Path | None, typer.Option(help="A .html file, or a folder for report.html. Default: the first of RUNS.")
    ] = None,
    clips: Annotated[str, typer.Option(help="Which videos to include: all, failures or none.")] = "all",
    videos: Annotated[
        list[Path] | None, typer.Option(help="Where the videos are now, if they have moved. May be repeated.")
    ] = None,
    archive: Annotated[bool, typer.Option("--zip", help="Also put the page and its files into one .zip.")] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Videos at once. Default: one a core, up to 8.")] = None,
) -> None:
    """Write a page that shows the scores, and why each episode failed. It opens offline."""
    from wmbench.analysis.report import build

    with resumable(), progress_bar("Building") as progress:
        page = build.write_report(
            runs,
            out=out,
            clips=clips,
            videos=videos or (),
            archive=archive,
            jobs=jobs or options.default_jobs(),
            progress=progress,
            warn=warn,
        )
    say(f"Report: {page}")
    if archive:
        say(f"To send: {page.with_suffix('.zip')}")
