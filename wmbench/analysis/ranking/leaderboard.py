"""The leaderboard, as plain data. docs/reference/formats.md describes its fields."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from wmbench.analysis import Data
from wmbench.analysis.ranking import DIGITS, FORMAT_VERSION, caveats, citations
from wmbench.analysis.ranking.embodiment_gap import find_gaps
from wmbench.analysis.ranking.entries import are_uneven, pad_episodes
from wmbench.analysis.ranking.entry_scores import summarise_entry
from wmbench.analysis.ranking.export import SUFFIXES, check_targets, export
from wmbench.analysis.ranking.find_runs import Folders, as_paths, group_by_suite, load_distinct
from wmbench.analysis.ranking.leaderboard_records import board_records
from wmbench.analysis.ranking.leaderboard_tables import board_tables, breakdowns, detail_tables
from wmbench.analysis.ranking.paper_table import paper_table
from wmbench.scoring.ceilings import figures, floors
from wmbench.scoring.results import instrument
from wmbench.scoring.results.run_folder import Run
from wmbench.utils.errors import WmbenchError
from wmbench.utils.stats.rates import LEVEL
from wmbench.utils.table import ends_of
from wmbench.utils.table_formats import latex

BOARD_SUFFIXES = (*SUFFIXES, ".bib")


def leaderboard(runs: Folders, *, samples: int | None = None, out: Folders = (), details: bool = False) -> Data:
    """Rank runs suite by suite, and return what `wmbench leaderboard --json` prints.

    An episode that a run lacks and another has counts as failed. A run with errors has a range, and no rank.
    Nor has a baseline, which stands below the models.

    Args:
        runs: A run folder, a sweep folder, or a list of them.
        samples: How many samples every episode owes; absent ones fail. By default it counts as the mean of its own.
        out: A .md, .csv, .tex or .json file to write the result to, a .bib for the works to cite, or a list of them.
        details: Whether a .tex also gets the tables of steps and other measures, after its one table.
    """
    loaded = load_distinct(runs)
    check_targets(as_paths(out), suffixes=BOARD_SUFFIXES)
    board = rank(loaded, samples)
    export_board(as_paths(out), board, details)
    return board


def export_board(targets: Sequence[Path], board: Data, details: bool = False) -> None:
    own = {
        ".tex": lambda: paper_table(board) + latex([*breakdowns(board), *(detail_tables(board) if details else ())]),
        ".bib": lambda: citations.bibtex(board),
    }
    export(targets, board, board_tables, board_records, own)


def rank(runs: Sequence[Run], samples: int | None = None) -> Data:
    suites = [rank_suite(group, samples) for group in group_by_suite(runs).values()]
    return {
        "format_version": FORMAT_VERSION,
        "kind": "leaderboard",
        "level": LEVEL,
        "suites": suites,
        "gaps": find_gaps(suites),
        "errors": sum(row.status == "error" for run in runs for row in run.rows),
    }


def rank_suite(runs: Sequence[Run], samples: int | None = None) -> Data:
    instrument.check_alike(runs)
    entries = pad_episodes(runs, samples)
    if not entries[0].tasks:
        raise WmbenchError(f"{runs[0].folder} holds only example tasks, which are not part of any score.")
    most = max(entry.samples for entry in entries)
    standings = [summarise_entry(entry, most) for entry in entries]
    standings.sort(key=lambda one: (bool(one["baseline"]), bool(one["error"]), -_order(one), one["label"]))
    ranked = [_order(one) for one in standings if _is_ranked(one)]
    ceiling = figures.ceiling(runs)
    return {
        **instrument.describe(runs[0]),
        "scenes_sha256": next(filter(None, (run.info.get("scenes_sha256") for run in runs)), None),
        "floor": floors.floor(runs, entries[0].tasks),
        "ceiling": ceiling,
        "task_ceilings": figures.by_task(runs),
        "cite": citations.keys_of_run(runs[0].info),
        "tasks": list(entries[0].tasks),
        "episodes": sum(map(len, entries[0].tasks.values())),
        "samples": most,
        "uneven_samples": are_uneven(entries),
        "models": [
            {"rank": 1 + sum(other > _order(one) for other in ranked) if _is_ranked(one) else None, **one}
            for one in standings
        ],
        "notes": [caveats.on_ceiling(ceiling, runs), *caveats.on_entries(entries), *caveats.on_fragility(entries)],
    }


def _is_ranked(one: Data) -> bool:
    return not (one["error"] or one["baseline"])


def _order(one: Data) -> float:
    return float(round(ends_of(one)[0], DIGITS))
