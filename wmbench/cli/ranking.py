"""`wmbench leaderboard`, `compare`, `correlate` and `report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import wmbench
from wmbench.analysis.ranking.agreement_tables import agreement_tables
from wmbench.analysis.ranking.comparison_tables import comparison_tables
from wmbench.analysis.ranking.correlation_tables import correlation_tables
from wmbench.analysis.ranking.leaderboard_tables import breakdowns, detail_tables, overview
from wmbench.analysis.ranking.short_table import short_table
from wmbench.cli import options
from wmbench.cli.output import print_json, print_tables, progress_bar, resumable, say, warn

Exports = Annotated[list[Path] | None, Option(help="Also write a .md, .csv, .tex or .json file. May be repeated.")]
Samples = Annotated[
    int | None, Option(min=1, help="Use this many samples an episode; absent ones fail. Default: each one's own.")
]


def leaderboard(
    runs: options.Runs,
    samples: Samples = None,
    out: Annotated[
        list[Path] | None,
        Option(help="Also write a .md, .csv, .tex or .json file, or a .bib of the works to cite. May be repeated."),
    ] = None,
    details: Annotated[
        bool, Option("--details", help="Add the tables of tasks, steps and other measures, here and in a .tex.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Rank runs, with intervals, between their floor and ceiling.

    Example: wmbench leaderboard runs/a runs/b --out table.tex
    """
    board = wmbench.leaderboard(runs, samples=samples, out=out or (), details=details)
    if as_json:
        print_json(board)
    else:
        print_board(board, details)


def print_board(board: dict[str, Any], details: bool = False) -> None:
    """Print one short table, or with `details` all of them, with the scores last, where they stay in sight."""
    print_tables(*([*detail_tables(board), *overview(board)] if details else [*breakdowns(board), short_table(board)]))


def compare(runs: options.Runs, samples: Samples = None, out: Exports = None, as_json: options.AsJson = False) -> None:
    """Say which models differ, on the episodes that they share.

    Of runs that differ only in their engine, it says how far the verdicts agree, and lists those that do not.

    Example: wmbench compare runs/a runs/b
    """
    result = wmbench.compare(runs, samples=samples, out=out or ())
    if as_json:
        print_json(result)
    else:
        print_tables(*(agreement_tables if result["kind"] == "agreement" else comparison_tables)(result))


def correlate(
    runs: options.Runs,
    scores: Annotated[Path, Option(help="A CSV of outside scores: `model`, perhaps `task`, and a score.")],
    metric: Annotated[str, Option(help="Ours: success, or progress (the share of steps reached).")] = "success",
    suite: Annotated[str | None, Option(help="The suite's name, if the runs are of several.")] = None,
    column: Annotated[str | None, Option(help="The scores' column, if the file has several.")] = None,
    samples: Samples = None,
    plot: Annotated[list[Path] | None, Option(help="Draw the scatter plot to a .png, .pdf or .svg file.")] = None,
    out: Exports = None,
    as_json: options.AsJson = False,
) -> None:
    """Correlate runs with outside scores, such as a real robot's.

    Gives Pearson, Spearman and the mean maximum rank violation (MMRV).

    Example: wmbench correlate runs/study --scores real.csv
    """
    call: dict[str, Any] = options.keywords(locals()) | {"plot": plot or (), "out": out or ()}
    result = wmbench.correlate(**call)
    if as_json:
        print_json(result)
    else:
        print_tables(*correlation_tables(result))


def report(
    runs: options.Runs,
    out: Annotated[
        Path | None, Option(help="A .html file, or a folder for report.html. Default: the first of RUNS.")
    ] = None,
    clips: Annotated[str, Option(help="Which videos to include: all, failures or none.")] = "all",
    videos: Annotated[
        list[Path] | None, Option(help="Where the scored folder is now, if it has moved. May be repeated.")
    ] = None,
    archive: Annotated[
        bool, Option("--zip", help="Also pack the page and its files. An earlier .zip is updated even without it.")
    ] = False,
    jobs: options.Jobs = options.JOBS,
) -> None:
    """Write an offline page of the scores, and why episodes failed.

    Example: wmbench report runs/mine
    """
    call: dict[str, Any] = options.keywords(locals()) | {"videos": videos or ()}
    with resumable(), progress_bar("Building") as progress:
        page = wmbench.write_report(**call, progress=progress, warn=warn)
    say(f"Report: {page}")
    if archive:
        say(f"To send: {page.with_suffix('.zip')}")
