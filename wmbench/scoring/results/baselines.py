"""The kinds of baseline, and how a run is known for one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:  # the command line imports this module before it knows the command
    from collections.abc import Sequence

    from wmbench.scoring.results.run_folder import Run

Baseline = Literal["blind", "still", "random", "expert"]
BLIND = "blind"
MEANINGS = {
    BLIND: "one episode's expert motion, executed unchanged on other episodes of its task",
    "still": "an arm that does not move",
    "random": "an arm that takes random joint angles",
    "expert": "the scripted expert, which knows the true scene",
}


def baseline_of(run: Run) -> str | None:
    """Return the kind of baseline that a run is, or None for a model's."""
    return run.info["settings"].get("baseline")


def without_baselines(runs: Sequence[Run]) -> Sequence[Run]:
    """Return the models' runs, or all if there are only baselines."""
    return [run for run in runs if not baseline_of(run)] or runs


def describe_baselines(runs: Sequence[Run]) -> list[str]:
    """Say in a sentence each what the baselines among the runs are."""
    kinds = set(map(baseline_of, runs))
    return [f"The {kind} baseline is not a model. It is {text}." for kind, text in MEANINGS.items() if kind in kinds]
