"""The leaderboard, as plain data. docs/leaderboard.md describes its fields."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from wmbench.analysis.ranking import DIGITS, FORMAT_VERSION, caveats
from wmbench.analysis.ranking.embodiment_gap import gaps
from wmbench.analysis.ranking.entries import are_uneven, levelled
from wmbench.analysis.ranking.entry_scores import standing
from wmbench.analysis.ranking.export import check_targets, export
from wmbench.analysis.ranking.find_runs import Folders, as_paths, by_suite, load_distinct
from wmbench.analysis.ranking.leaderboard_records import board_records
from wmbench.analysis.ranking.leaderboard_tables import board_tables
from wmbench.scoring.ceilings import figures
from wmbench.scoring.results import instrument
from wmbench.scoring.results.run_folder import Run
from wmbench.utils.errors import WmbenchError
from wmbench.utils.stats.rates import LEVEL
from wmbench.utils.table import ends_of


def leaderboard(runs: Folders, *, samples: int | None = None, out: Folders = ()) -> dict[str, Any]:
    """Rank the runs in run folders or sweep folders, suite by suite, and write the result to each file in `out`.

    An episode counts once, as the mean of its own samples, or of `samples` of them. One that a run lacks and another
    has counts as failed. A run with errors has a range, and no rank.
    """
    loaded = load_distinct(runs)
    check_targets(as_paths(out))
    board = rank(loaded, samples)
    export(as_paths(out), board, board_tables, board_records)
    return board


def rank(runs: Sequence[Run], samples: int | None = None) -> dict[str, Any]:
    suites = [rank_suite(group, samples) for group in by_suite(runs).values()]
    return {
        "format_version": FORMAT_VERSION,
        "kind": "leaderboard",
        "level": LEVEL,
        "suites": suites,
        "gaps": gaps(suites),
        "errors": sum(row.status == "error" for run in runs for row in run.rows),
    }


def rank_suite(runs: Sequence[Run], samples: int | None = None) -> dict[str, Any]:
    instrument.check_alike(runs)
    entries = levelled(runs, samples)
    if not entries[0].tasks:
        raise WmbenchError(f"{runs[0].folder} holds only example tasks, which are not part of any score.")
    most = max(entry.samples for entry in entries)
    standings = [standing(entry, most) for entry in entries]
    standings.sort(key=lambda one: (bool(one["error"]), -_order(one), one["label"]))
    ranked = [_order(one) for one in standings if not one["error"]]
    ceiling = figures.ceiling(runs)
    return {
        **instrument.describe(runs[0]),
        "scenes_sha256": next(filter(None, (run.info.get("scenes_sha256") for run in runs)), None),
        "ceiling": ceiling,
        "tasks": list(entries[0].tasks),
        "episodes": sum(map(len, entries[0].tasks.values())),
        "samples": most,
        "uneven_samples": are_uneven(entries),
        "models": [
            {"rank": None if one["error"] else 1 + sum(other > _order(one) for other in ranked), **one}
            for one in standings
        ],
        "notes": [caveats.on_ceiling(ceiling), *caveats.on_entries(entries), *caveats.on_fragility(entries)],
    }


def _order(one: dict[str, Any]) -> float:
    return float(round(ends_of(one)[0], DIGITS))
