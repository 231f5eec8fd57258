"""An episode that was played in a loop, as a row of an ordinary run."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wmbench.closed_loop.policies.protocol import BAD_ACTION, PolicyError
from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import Failure
from wmbench.generation.secrets import redact
from wmbench.inputs.suite.subsets import Subset
from wmbench.scoring.motion_run import MotionRun, score_actions
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.outcome import Outcome
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.results.episode_folder import SETUP
from wmbench.scoring.results.run_folder import POLICY
from wmbench.utils.cache import code_digest
from wmbench.utils.digests import digest


@dataclass(frozen=True, eq=False)
class Played:
    """What a player made of one episode."""

    actions: Actions
    notes: Mapping[str, float] = field(default_factory=dict)  # for the row
    files: Mapping[str, bytes] = field(default_factory=dict)  # for the episode's folder, by name
    explain: Callable[[Failure], Failure] | None = None  # adds to the diagnosis of a failure how the episode ended


def open_run(
    subset: Subset,
    tasks: Sequence[str] = (),
    *,
    out: Path | str | None,
    model: str,
    key: str,
    settings: Mapping[str, Any],
    details: Mapping[str, Any] | None = None,
    samples: int = 1,
    keep_finished: bool = True,
) -> MotionRun:
    """Begin or resume a run of closed-loop episodes, which is never ranked beside one of videos or logs.

    The arguments are those of `MotionRun`. The `settings` and the code of the loop enter the `key` by themselves.
    """
    key, settings = digest(key, settings, code_digest(Path(__file__).parent)), {"command": POLICY, **settings}
    about: dict[str, Any] = {"settings": settings, "details": details, "samples": samples}
    return MotionRun(subset, tasks, out=out, model=model, key=key, keep_finished=keep_finished, **about)


def score_played(job: Job, played: Played, pipeline: Pipeline) -> Outcome:
    """Execute, judge and diagnose an episode's actions afresh, so that its verdict is that of scoring."""
    outcome = score_actions(job, replace(played.actions, notes={**played.actions.notes, **played.notes}), pipeline)
    outcome.files = {**played.files, **outcome.files}
    if played.explain and outcome.row.status == "scored" and (own := outcome.row.failure):
        failure, setup = played.explain(own), json.loads(outcome.files[SETUP])
        setup["verdict"]["failure"] = vars(failure)
        outcome.row, outcome.files[SETUP] = replace(outcome.row, failure=failure), json.dumps(setup).encode() + b"\n"
    return outcome


def forfeit(job: Job, error: PolicyError) -> Outcome:
    """Make the outcome of an episode whose policy failed. A hang or a crash is tried again when the run is resumed."""
    row = job.failed("rejected", error.mode, redact(f"{job.episode.stem}: {error}"))
    return Outcome(row, trace=error.trace and job.shareable(redact(error.trace)), lasting=error.mode == BAD_ACTION)
