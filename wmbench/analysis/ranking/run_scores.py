"""Each run's scores on what it really ran, for setting beside outside ones."""

from __future__ import annotations

from collections.abc import Sequence

from wmbench.analysis import Data
from wmbench.analysis.ranking import caveats
from wmbench.analysis.ranking.entries import Entry, are_uneven, model_of, pad_samples
from wmbench.scoring.ceilings import figures
from wmbench.scoring.results import instrument
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.summary import summarise
from wmbench.utils.errors import WmbenchError


def collect_scores(runs: Sequence[Run], key: str, samples: int | None) -> Data:
    """Return the rate `key` of a suite's runs, on `samples` an episode, or else on each episode's own.

    A task that a run did not run in whole, or that has an error, has None, and then so has the run.
    """
    instrument.check_alike(runs)
    entries = pad_samples(runs, samples)
    episodes: dict[str, set[int]] = {}
    for entry in entries:
        for task, own in entry.tasks.items():
            episodes.setdefault(task, set()).update(own)
    if not episodes:
        raise WmbenchError(f"{runs[0].folder} holds only example tasks, which are not part of any score.")
    models = sorted((_scores(entry, episodes, key) for entry in entries), key=lambda one: one["label"])
    notes = [caveats.on_ceiling(figures.ceiling(runs), runs), *caveats.on_entries(entries)]
    for one in models:
        if lacking := [task for task, rates in one["tasks"].items() if rates[key] is None]:
            notes.append(f"{one['label']} has no score on {', '.join(lacking)}, and so none for the suite.")
    return {
        "suite": runs[0].rows[0].suite,
        "tasks": sorted(episodes),
        "samples": max(entry.samples for entry in entries),
        "uneven_samples": are_uneven(entries),
        "models": models,
        "notes": notes,
    }


def _scores(entry: Entry, episodes: dict[str, set[int]], key: str) -> Data:
    summary = summarise(entry.rows) if entry.rows else {}
    rates = {
        task: summary["tasks"][task][key] if entry.tasks.get(task, {}).keys() == numbers else None
        for task, numbers in sorted(episodes.items())
    }
    return {
        "model": model_of(entry.run),
        "label": entry.label,
        key: None if None in rates.values() else summary[key],
        "tasks": {task: {key: rate} for task, rate in rates.items()},
    }
