"""Videos of known outcome with their verdicts, and the rates at which the two differ."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from wmbench.scoring.results.row import Status
from wmbench.utils.stats.rates import task_interval


@dataclass(frozen=True)
class Trial:
    task: str
    episode: int
    sample: int
    kind: str  # of its take
    truth: bool  # whether the motion that was filmed does the task
    status: Status
    success: bool  # the verdict from the video; False if that was rejected
    cause: str | None = None  # of a disagreement, the sentence of the side that says "failure"

    @property
    def disagrees(self) -> bool:
        return self.status != "error" and self.success != self.truth


def figures(trials: Sequence[Trial]) -> dict[str, Any]:
    """Count false fails among the true successes, false passes among the true failures, and agreement among both.

    Errors have no verdict, and are only counted.
    """
    judged = [trial for trial in trials if trial.status != "error"]
    return {
        "videos": len(trials),
        "rejected": sum(trial.status == "rejected" for trial in trials),
        "errors": len(trials) - len(judged),
        "false_fails": _rate((trial, trial.disagrees) for trial in judged if trial.truth),
        "false_passes": _rate((trial, trial.disagrees) for trial in judged if not trial.truth),
        "agreement": _rate((trial, not trial.disagrees) for trial in judged),
    }


def figures_by(trials: Sequence[Trial], field: str) -> dict[str, dict[str, Any]]:
    groups: dict[str, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(getattr(trial, field), []).append(trial)
    return {name: figures(group) for name, group in groups.items()}


def _rate(events: Iterable[tuple[Trial, bool]]) -> dict[str, Any]:
    return rate_of(((trial.task, trial.episode), happened) for trial, happened in events)


def rate_of(events: Iterable[tuple[Hashable, bool]]) -> dict[str, Any]:
    """Count how often something happened, given each video's episode. Those of one do not count as independent."""
    episodes: dict[Hashable, list[bool]] = {}
    for episode, happened in events:
        episodes.setdefault(episode, []).append(happened)
    tallies = [(sum(flags), len(flags)) for flags in episodes.values()]
    count, among = sum(count for count, _ in tallies), sum(among for _, among in tallies)
    interval = list(task_interval(tallies)) if among else None
    return {"count": count, "of": among, "rate": count / among if among else None, "interval": interval}
