"""`wmbench leaderboard`, `compare` and `correlate`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import wmbench
from wmbench.analysis.ranking.agreement_tables import agreement_tables
from wmbench.analysis.ranking.comparison_tables import comparison_tables
from wmbench.analysis.ranking.correlation_tables import correlation_tables
from wmbench.cli import options
from wmbench.cli.output import print_json, print_tables
from wmbench.cli.ranking_tables import print_board

Runs = Annotated[list[Path], typer.Argument(help="Run folders, or sweep folders.")]
Exports = Annotated[
    list[Path] | None, typer.Option("--out", help="Also write a .md, .csv, .tex or .json file. May be repeated.")
]
Samples = Annotated[
    int | None, typer.Option(min=1, help="Use this many samples an episode; absent ones fail. Default: each one's own.")
]


def leaderboard(
    runs: Runs,
    samples: Samples = None,
    out: Exports = None,
    as_json: options.AsJson = False,
) -> None:
    """Rank finished runs: overall, by task and by step, with intervals."""
    board = wmbench.leaderboard(runs, samples=samples, out=out or ())
    (print_json if as_json else print_board)(board)


def compare(runs: Runs, samples: Samples = None, out: Exports = None, as_json: options.AsJson = False) -> None:
    """Say which models differ, from paired differences on their shared episodes.

    Of runs that differ only in their engine, say how far the verdicts agree, and list those that do not.
    """
    result = wmbench.compare(runs, samples=samples, out=out or ())
    if as_json:
        print_json(result)
    else:
        print_tables(*(agreement_tables if result["kind"] == "agreement" else comparison_tables)(result))


def correlate(
    runs: Runs,
    scores: Annotated[Path, typer.Option(help="A CSV of outside scores: `model`, perhaps `task`, and a score.")],
    metric: Annotated[str, typer.Option(help="Ours: success, or progress (the share of steps reached).")] = "success",
    suite: Annotated[str | None, typer.Option(help="The suite's name, if the runs are of several.")] = None,
    column: Annotated[str | None, typer.Option(help="The scores' column, if the file has several.")] = None,
    samples: Samples = None,
    plot: Annotated[list[Path] | None, typer.Option(help="Draw the scatter plot to a .png, .pdf or .svg file.")] = None,
    out: Exports = None,
    as_json: options.AsJson = False,
) -> None:
    """Correlate runs with outside scores: Pearson, Spearman, rank violation and a scatter plot."""
    result = wmbench.correlate(
        runs, scores, metric=metric, suite=suite, column=column, samples=samples, plot=plot or (), out=out or ()
    )
    if as_json:
        print_json(result)
    else:
        print_tables(*correlation_tables(result))
