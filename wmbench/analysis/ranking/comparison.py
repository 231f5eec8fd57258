"""The comparison of models, by paired differences on the episodes that two runs share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from wmbench.analysis import Data
from wmbench.analysis.ranking import FORMAT_VERSION, caveats
from wmbench.analysis.ranking.agreement import agreement, find_engine_pairs
from wmbench.analysis.ranking.agreement_tables import agreement_records, agreement_tables
from wmbench.analysis.ranking.comparison_tables import comparison_records, comparison_tables
from wmbench.analysis.ranking.entries import Entry, are_uneven, pad_samples
from wmbench.analysis.ranking.export import check_targets, export
from wmbench.analysis.ranking.find_runs import Folders, as_paths, group_by_suite, is_sweep, load_runs, refuse_probe_runs
from wmbench.analysis.ranking.pairs import compare_pairs
from wmbench.scoring.ceilings import figures, floors
from wmbench.scoring.discovery.samples import check_samples
from wmbench.scoring.results import instrument
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.summary import summarise
from wmbench.utils.errors import WmbenchError
from wmbench.utils.stats.paired import shared_level
from wmbench.utils.stats.rates import LEVEL
from wmbench.utils.table import ends_of

_COPIED = ("success_rate", "ranges", "error", "fewest_samples", "most_samples", "uneven_samples")


def compare(runs: Folders, *, samples: int | None = None, out: Folders = ()) -> Data:
    """Compare every two runs of a suite, and return what `wmbench compare --json` prints.

    Runs of the same actions in different engines give their agreement instead. Otherwise `WmbenchError` is raised if
    their suite, extractor or engine differ.

    Args:
        runs, samples, out: As in `leaderboard`.
    """
    check_samples(samples)
    swept, named = _load(runs)
    check_targets(as_paths(out))
    if couples := find_engine_pairs([*swept, *named]):
        result = agreement(couples, samples)
        export(as_paths(out), result, agreement_tables, agreement_records)
        return result
    groups = _groups(swept, named)
    result = {
        "format_version": FORMAT_VERSION,
        "kind": "comparison",
        "level": LEVEL,
        "suites": [_compare_suite(group, samples) for group in groups if len(group) > 1],
        "notes": [f"Only one model ran on {group[0].rows[0].suite}." for group in groups if len(group) == 1],
    }
    export(as_paths(out), result, comparison_tables, comparison_records)
    return result


def _load(folders: Folders) -> tuple[list[Run], list[Run]]:
    """Load the runs of the sweeps, and apart from them the others."""
    swept: dict[Any, Run] = {}
    named: list[Run] = []
    for folder in as_paths(folders):
        if is_sweep(folder):
            swept |= {run.folder.resolve(): run for run in load_runs(folder)}
        else:
            named += refuse_probe_runs(load_runs(folder))
    return [*swept.values()], [run for run in named if run.folder.resolve() not in swept]


def _groups(swept: list[Run], named: list[Run]) -> list[list[Run]]:
    """Group the runs by suite. Only a sweep may bring several suites, and a run named beside it must be of one."""
    runs = [*swept, *named]
    if len(runs) < 2:
        raise WmbenchError("Give two or more runs to compare, or a sweep of two or more models.")
    groups = group_by_suite(runs)
    expected = group_by_suite(swept or runs[:1])
    for suite, group in groups.items():
        instrument.check_alike(group if suite in expected else [runs[0], *group])
    if all(len(group) == 1 for group in groups.values()):
        raise WmbenchError(f"No two of these runs are of the same suite: they are of {', '.join(groups)}.")
    return list(groups.values())


def _compare_suite(runs: Sequence[Run], samples: int | None) -> Data:
    entries = sorted(pad_samples(runs, samples), key=lambda entry: entry.label)
    pairs = compare_pairs(entries, samples)
    models = [_model(entry, pairs) for entry in entries]
    ceiling = figures.ceiling(runs)
    floor = floors.floor(runs, set.intersection(*({*entry.tasks} for entry in entries)))
    return {
        **instrument.describe(runs[0]),
        "floor": floor,
        "ceiling": ceiling,
        "comparisons": len(pairs),
        "level_of_each": shared_level(len(pairs)),
        "uneven_samples": are_uneven(entries),
        "models": sorted(models, key=lambda one: (bool(one["error"]), -ends_of(one)[0])),
        "pairs": pairs,
        "notes": [
            caveats.on_ceiling(ceiling, [entry.run for entry in entries]),
            *floors.sentences(floor),
            *caveats.on_entries(entries),
        ],
    }


def _model(entry: Entry, pairs: Sequence[Data]) -> Data:
    summary, apart = summarise(entry.rows), [pair for pair in pairs if pair["told_apart"]]
    return {
        "label": entry.label,
        **{key: summary[key] for key in _COPIED},
        "better_than": [pair["b"] for pair in apart if pair["a"] == entry.label],
        "worse_than": [pair["a"] for pair in apart if pair["b"] == entry.label],
    }
