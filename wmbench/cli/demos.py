"""`wmbench demos`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from wmbench.cli import options
from wmbench.cli.output import console, new_table, print_json, progress_bar, resumable, say, warn
from wmbench.scoring.ceilings import seeds
from wmbench.synthetic.filming.settings import DEMOS_FILM, Film


def demos(
    suite: options.SuiteName,
    out: Annotated[Path, typer.Option(help="The dataset's folder. An unfinished export in it is resumed.")],
    episodes: Annotated[int, typer.Option(min=1, help="Of each task.")] = 10,
    failures: Annotated[float, typer.Option(min=0, max=1, help="The share of them that is made to fail.")] = 0.3,
    seed: Annotated[int | None, typer.Option(min=0, help=f"Of the new episodes. Default: {seeds.DEMOS}.")] = None,
    task: options.TaskNames = None,
    width: Annotated[int, typer.Option(help="Of the videos, in pixels.")] = DEMOS_FILM.width,
    fps: Annotated[int, typer.Option(help="Frames, states and actions a second.")] = DEMOS_FILM.fps,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Export scripted episodes, failures too, as a LeRobot dataset with outcome and progress labels."""
    with resumable(), progress_bar("Filming") as progress:
        from wmbench.synthetic.datasets.export import write_demos

        summary = write_demos(
            suite,
            out,
            episodes=episodes,
            failures=failures,
            seed=seed,
            tasks=task or (),
            film=Film(width, fps),
            jobs=jobs or options.default_jobs(),
            progress=progress,
        )
    if as_json:
        print_json(summary)
    else:
        table = new_table("Task", "Successes", "Failures", title=f"{summary['suite']}, seed {summary['seed']}")
        for name, counts in summary["tasks"].items():
            table.add_row(name, str(counts["successes"]), str(counts["failures"]))
        console().print(table)
        say(f"Wrote {summary['episodes']} scripted episodes, {summary['frames']} frames, as a LeRobot dataset: {out}")
    for remark in summary["remarks"]:
        warn(remark)
