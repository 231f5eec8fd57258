"""The agreement of two engines on the same actions."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from itertools import chain, combinations

from wmbench.analysis import Data
from wmbench.analysis.ranking import FORMAT_VERSION
from wmbench.analysis.ranking.entries import make_entries, make_labels, model_of
from wmbench.scoring.results import instrument
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.source_video import stored_episode
from wmbench.scoring.unsupported_tasks import left_out
from wmbench.utils.errors import WmbenchError
from wmbench.utils.stats.rates import LEVEL, wilson

Key = tuple[str, int, int]
# Why a sample has no pair of verdicts.
UNSHARED, UNSCORED, NO_MOTION, OTHER_ACTIONS = "in_one_run", "not_scored", "not_executed", "other_actions"


def find_engine_pairs(runs: Sequence[Run]) -> list[tuple[Run, Run]]:
    """Find the pairs of runs that differ only in their engine. There are none unless every run is in one."""
    hashes = cache(lambda index: _hash_actions(runs[index]))
    couples = [
        (i, j)
        for i, j in combinations(range(len(runs)), 2)
        if instrument.differ_only_in_engine(runs[i], runs[j]) and _alike(runs[i], hashes(i), runs[j], hashes(j))
    ]
    return [(runs[i], runs[j]) for i, j in couples] if len({*chain(*couples)}) == len(runs) else []


def agreement(couples: Sequence[tuple[Run, Run]], samples: int | None) -> Data:
    pairs = [_pair(one, other, samples) for one, other in couples]
    return {"format_version": FORMAT_VERSION, "kind": "agreement", "level": LEVEL, "pairs": pairs}


def _alike(one: Run, ours: dict[Key, bytes], other: Run, theirs: dict[Key, bytes]) -> bool:
    """Tell whether most of two runs' actions are the same. Without those files, the model's name tells."""
    found = Counter(ours[key] == theirs[key] for key in ours if key in theirs)
    return found[True] > found[False] if found[True] or found[False] else model_of(one) == model_of(other)


def _rows(run: Run, samples: int | None = None) -> dict[Key, Row]:
    rows = [*make_entries([run], samples)[0].rows, *(row for row in run.rows if row.example)]
    return {(row.task, row.episode, row.sample): row for row in rows}


def _hash_actions(run: Run) -> dict[Key, bytes]:
    """Hash the actions of each executed row that still has them."""
    hashes = {}
    for key, row in _rows(run).items():
        with suppress(WmbenchError):
            if row.executed and (stored := stored_episode(run, row)):
                hashes[key] = hashlib.sha256(stored.actions.to_bytes()).digest()
    return hashes


def _pair(one: Run, other: Run, samples: int | None) -> Data:
    ours, theirs = _rows(one, samples), _rows(other, samples)
    judged, skipped = [], Counter[str]()
    first, second = _hash_actions(one), _hash_actions(other)
    changed = {key for key in first if first[key] != second.get(key, first[key])}
    for key in sorted(ours | theirs):
        if reason := _unpaired(ours.get(key), theirs.get(key), key in changed):
            skipped[reason] += any(rows[key].status != "missing" for rows in (ours, theirs) if key in rows)
        else:
            judged.append((ours[key], theirs[key]))
    if not judged:
        raise WmbenchError(f"{one.folder} and {other.folder} cannot be compared: no episode was executed in both.")
    counts, tasks = _counts(judged), dict.fromkeys(a.task for a, _ in judged)
    names = make_labels([str(run.info["settings"].get("engine")) for run in (one, other)], [one, other])
    return {
        **{"suite": one.rows[0].suite, "model": model_of(one)},
        **{"a": names[0], "b": names[1], "a_run": str(one.folder), "b_run": str(other.folder)},
        **counts,
        "interval": list(wilson(counts["agreement"], counts["verdicts"])),
        "tasks": {task: _counts([pair for pair in judged if pair[0].task == task]) for task in tasks},
        "disagreements": [_disagreement(a, b) for a, b in judged if a.success != b.success],
        "not_compared": dict(+skipped),
        "notes": [f"Left out: {sentence}" for run in (one, other) for sentence in left_out(run.info)],
    }


def _unpaired(ours: Row | None, theirs: Row | None, other_actions: bool) -> str | None:
    if ours is None or theirs is None:
        return UNSHARED
    if not ours.status == theirs.status == "scored":
        return UNSCORED
    if not (ours.executed and theirs.executed):
        return NO_MOTION
    return OTHER_ACTIONS if other_actions else None


def _counts(judged: Sequence[tuple[Row, Row]]) -> Data:
    outcomes = Counter((a.success, b.success) for a, b in judged)
    return {
        "verdicts": len(judged),
        "agreement": (outcomes[True, True] + outcomes[False, False]) / len(judged),
        **{"both_pass": outcomes[True, True], "both_fail": outcomes[False, False]},
        **{"only_a_passes": outcomes[True, False], "only_b_passes": outcomes[False, True]},
    }


def _disagreement(a: Row, b: Row) -> Data:
    def outcome(row: Row) -> Data:
        return {"success": row.success, "progress": row.progress, "failure": row.failure and asdict(row.failure)}

    return {"task": a.task, "episode": a.episode, "sample": a.sample, "a": outcome(a), "b": outcome(b)}
