"""What a worker does for one episode."""

from __future__ import annotations

import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field

from wmbench.inputs.suite.suite import Episode
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext
from wmbench.scoring.results.episode_folder import ACTIONS, MOTION, SETUP
from wmbench.scoring.results.episode_setup import Setup
from wmbench.scoring.results.motion import motion_to_bytes
from wmbench.scoring.results.run_folder import package_versions
from wmbench.synthetic.audit.checks import check_episode
from wmbench.synthetic.audit.false_pass_search import hunt
from wmbench.synthetic.audit.flaw import Flaw
from wmbench.synthetic.audit.trials import EpisodeAudit, SimulationError
from wmbench.synthetic.experts.execution import Execution
from wmbench.synthetic.work_items import ENGINE, EpisodeItem

CHECKS, CAMERA = "checks", "camera"


@dataclass
class Outcome:
    """The outcome of one part of an episode's audit: its `CHECKS`, or one hunt."""

    tried: int = 0  # a hunt's motions
    passed: int = 0  # those of them that pass, rightly or not
    flaws: list[tuple[Flaw, dict[str, bytes]]] = field(default_factory=list)  # each with its folder's files


@dataclass(frozen=True, eq=False, kw_only=True)
class AuditItem(EpisodeItem):
    parts: tuple[str, ...]

    def run(self, context: WorkerContext) -> dict[str, Outcome] | WorkerLost:
        audit = EpisodeAudit(self.episode)
        try:
            return {part: _outcome(audit, part) for part in self.parts}
        except Exception as error:  # noqa: BLE001 (one episode must not cost the audit of all the others)
            place = traceback.extract_tb(error.__traceback__)[-1]
            return WorkerLost(f"This is a fault of wmbench: {error!r} at {place.filename}:{place.lineno}.")


def _outcome(audit: EpisodeAudit, part: str) -> Outcome:
    outcome = Outcome()
    trials: Iterable[tuple[Flaw | None, Execution]] = check_episode(audit) if part == CHECKS else hunt(audit, part)
    try:
        for flaw, trial in trials:
            if part != CHECKS:
                outcome.tried, outcome.passed = outcome.tried + 1, outcome.passed + trial.verdict.success
            if flaw:
                outcome.flaws.append((flaw, _files(audit.episode, trial)))
    except SimulationError as error:
        remedy = "Look for objects that overlap, or are very light, thin or small."
        flaw = Flaw("invalid", f"It cannot be simulated: {error}.", remedy)
        outcome.flaws.append((flaw, {ACTIONS: error.actions.to_bytes()}))
    return outcome


def idle_files(episode: Episode) -> dict[str, bytes]:
    """Make the files of a finding that shows the scene as it starts."""
    try:
        return _files(episode, EpisodeAudit(episode).idle)
    except SimulationError as error:
        return {ACTIONS: error.actions.to_bytes()}


def _files(episode: Episode, trial: Execution) -> dict[str, bytes]:
    """Make the files of a scored episode's folder, so that `wmbench replay` takes a finding."""
    setup = Setup(
        episode=episode.number,
        sample=0,
        task=episode.task,
        scene=episode.scene,
        camera=episode.camera,
        engine=ENGINE,
        versions=package_versions(),
        source_sha256=None,
        fps=None,
        executed=True,
        verdict=trial.verdict,
    )
    return {ACTIONS: trial.actions.to_bytes(), SETUP: setup.to_bytes(), MOTION: motion_to_bytes(trial.rollout)}
