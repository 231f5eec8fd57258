"""What surrounds `score_episode`: stored actions go in, and an explained row or the blame for an error comes out."""

from __future__ import annotations

import traceback
from dataclasses import dataclass, field, replace

from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import Failure
from wmbench.scoring.pipeline.episode_logs import read_episode_log
from wmbench.scoring.pipeline.explanation import explain, pack_setup
from wmbench.scoring.pipeline.extraction import Companions, Files, Reading, pack_actions, pack_video
from wmbench.scoring.pipeline.fragility import Fragility
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.pipeline.score_episode import Stages, score_episode
from wmbench.scoring.results.episode_folder import ACTIONS, MOTION, SETUP
from wmbench.scoring.results.motion import motion_to_bytes
from wmbench.scoring.results.row import Row
from wmbench.utils.errors import CannotFollowError, NothingToFollowError, RejectedError
from wmbench.utils.profiling import Cost, stage
from wmbench.utils.resource_errors import causes, explain_shortage


@dataclass(eq=False)
class Outcome:
    """All that was found out about one file."""

    row: Row
    reading: Reading | None = None
    files: Files = field(default_factory=dict)
    companions: Companions = field(default_factory=dict)
    extracted: bool = False  # whether the actions are new
    trace: str | None = None  # of an error
    lasting: bool = True  # whether the same inputs would always give it
    cost: Cost = field(default_factory=Cost)

    @classmethod
    def lost(cls, job: Job, message: str) -> Outcome:
        """Make the outcome of a file whose worker died or hung."""
        return cls(job.failed("error", "error", message), trace=f"{message}\n", lasting=False)


def score_file(
    job: Job, pipeline: Pipeline, fragility: Fragility, content: str | None, stored: tuple[Reading, Files] | None
) -> Outcome:
    """Score one video or log, whose sha256 is `content`, from its `stored` actions if any. An error becomes its row."""
    outcome = Outcome(job.row, *stored) if stored else Outcome(job.row, extracted=True)
    stages = Stages(companions=outcome.companions)
    try:
        if not stored and pipeline.extractor_name is None:
            with stage("extract"):
                logged = read_episode_log(job.path, job.episode, job.poses, job.fps)
            outcome.reading, outcome.files = pack_actions(logged)
        _run_stages(job, pipeline, stages, outcome)
        assert outcome.reading
        row = explain(job, stages, outcome.reading, outcome.files)
        if fragility.repeats and stages.actions and stages.rollout:
            with stage("fragility"):
                row = fragility.mark(row, stages.actions, job.episode, pipeline.engine)
        elif fragility.repeats:
            row = replace(row, fragile=False)
        motion = {MOTION: motion_to_bytes(stages.rollout)} if stages.rollout else {}
        setup = pack_setup(job, row, pipeline.engine_name, content, executed=bool(stages.rollout))
        outcome.row = replace(row, warnings=tuple(map(job.shareable, row.warnings)))
        outcome.files = outcome.files | motion | {SETUP: setup}
    except Exception as error:  # noqa: BLE001 (whatever goes wrong with one file, the others are still scored)
        outcome.row, outcome.trace = _blame(job, error)
        if outcome.row.status == "rejected":
            outcome.lasting = not any(isinstance(cause, OSError) for cause in causes(error))
    return outcome


def _run_stages(job: Job, pipeline: Pipeline, stages: Stages, outcome: Outcome) -> None:
    """Call `score_episode`, and keep in `outcome` the actions that it extracts, even if a later stage fails."""
    if outcome.reading:
        stages.actions = Actions.from_bytes(outcome.files[ACTIONS])
        if not outcome.reading.nothing:
            score_episode(job, pipeline, stages)
        return
    nothing = None
    try:
        score_episode(job, pipeline, stages)
    except NothingToFollowError as error:
        assert stages.clip
        stages.actions = Actions.still(job.episode.scene.robots, stages.clip.time[-1])
        nothing = Failure(error.mode, None, None, str(error))
    finally:
        if stages.clip and stages.actions:
            outcome.reading, outcome.files = pack_video(job, stages.clip, stages.actions, nothing)


def _blame(job: Job, error: Exception) -> tuple[Row, str | None]:
    """Make the row of a file whose scoring raised `error`, with the text of its `error.txt` if the fault is ours."""
    trace = job.shareable("".join(traceback.format_exception(error)))
    if shortage := explain_shortage(error):
        return job.failed("error", "shortage", shortage), trace
    if isinstance(error, RejectedError):
        return job.failed("rejected", error.mode, str(error)), None
    if isinstance(error, CannotFollowError):
        return job.failed("error", "cannot_follow", str(error)), job.shareable(f"{error}\n")
    message = f"{type(error).__name__}: {error}. See {job.folder}/error.txt in the run."
    return job.failed("error", "error", message), trace
