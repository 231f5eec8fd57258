"""Pairing outside scores with wmbench's, by the names of models and tasks."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from wmbench.analysis import Data
from wmbench.analysis.ranking.external_scores import Outside, normalise_name
from wmbench.utils.errors import WmbenchError


def match(path: Path, outside: Outside, suite: Data, key: str) -> tuple[list[Data], dict[str, list[str]]]:
    """Return the points that have both scores, with ours taken from `key`, and the names of what has only one."""
    models = {one["label"]: one for one in suite["models"]}
    points: list[Data] = []
    lines: dict[tuple[str, str | None], int] = {}
    strangers, strange_tasks, blank = set(), set(), []
    for score in outside.scores:
        label = _named(path, score.model, list(models))
        task = None if score.task is None else _named(path, score.task, suite["tasks"])
        if label is None:
            _refuse_namesakes(path, score.model, suite["models"])
            strangers.add(score.model)
        elif task is None and score.task is not None:
            strange_tasks.add(score.task or "(no task)")
        elif (label, task) in lines:
            what = label if task is None else f"{label} on {task}"
            raise WmbenchError(f"{path}, lines {lines[label, task]} and {score.line}, both score {what}. Keep one.")
        else:
            lines[label, task] = score.line
            ours = (models[label] if task is None else models[label]["tasks"][task])[key]
            if ours is None or score.value is None:
                blank.append(label if task is None else f"{label} on {task}")
            else:
                points.append({"model": label, "task": task, "wmbench": ours, "outside": score.value})
    by_task = outside.scores[0].task is not None
    unmatched = {
        "models_only_in_file": sorted(strangers),
        "models_only_in_runs": sorted(models.keys() - {label for label, _ in lines}),
        "tasks_only_in_file": sorted(strange_tasks),
        "tasks_only_in_runs": sorted({*suite["tasks"]} - {task for _, task in lines}) if by_task else [],
        "without_a_score": sorted(blank),
    }
    return sorted(points, key=lambda point: (point["model"], point["task"])), unmatched


def _named(path: Path, name: str, names: Sequence[str]) -> str | None:
    if name in names:
        return name
    alike = [other for other in names if normalise_name(other) == normalise_name(name)]
    if len(alike) > 1:
        raise WmbenchError(f"{path}: '{name}' could be any of {', '.join(alike)}. Spell it as one of them.")
    return alike[0] if alike else None


def _refuse_namesakes(path: Path, name: str, models: Sequence[Data]) -> None:
    if labels := [one["label"] for one in models if normalise_name(one["model"]) == normalise_name(name)]:
        raise WmbenchError(f"{path}: '{name}' names several runs. Give one of them, or write: {', '.join(labels)}.")
