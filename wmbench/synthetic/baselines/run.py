"""A baseline as an ordinary run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from wmbench.core.actions import Actions
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.subsets import Subset
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.scoring.batch import TIMEOUT, Progress
from wmbench.scoring.cache.fingerprint import sources_of
from wmbench.scoring.ceilings.floors import shelve_floor
from wmbench.scoring.discovery.episode_list import find_subset
from wmbench.scoring.motion_run import MotionRun, score_actions
from wmbench.scoring.parallel.pools import local_pool
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext, WorkItem
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.outcome import Outcome
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.results.baselines import BLIND, MEANINGS
from wmbench.scoring.results.run_folder import Run
from wmbench.sim.physx.backends import most_workers
from wmbench.synthetic.baselines.motions import BlindMotions, can_borrow, move_at_random, stand_still
from wmbench.synthetic.experts.execution import NoExpertError, solve
from wmbench.synthetic.work_items import ENGINE
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError, unknown

_CODE = ("inputs/suite/skills.py", "synthetic/audit", "synthetic/experts")  # no part of a run's own fingerprint


def baseline(
    kind: str,
    suite: Suite | Path | str,
    *,
    out: Path | str | None = None,
    tasks: Sequence[str] = (),
    subset: Path | str | Sequence[tuple[str, int]] | None = None,
    engine: str = "mujoco",
    jobs: int = 1,
    progress: Progress | None = None,
) -> Run:
    """Score a scripted motion, and return its run. It needs no first frames, and an interrupted call is resumed.

    The score of a blind run is kept, and stands as the floor beside every score of a suite of your own.
    The other arguments are as in `score`.

    Args:
        kind: `blind` replays one episode's expert on the others of its task, and gives that episode the next one's.
            `still` does not move, `random` takes random joint angles, and `expert` solves each episode.
        suite: A built-in suite's name, the path of a suite, or a loaded one.
    """
    if kind not in MEANINGS:
        raise unknown("baseline", kind, MEANINGS)
    loaded = suite if isinstance(suite, Suite) else load_suite(suite)
    chosen, workers = find_subset(loaded, subset), most_workers([engine], jobs)
    names, unfit = _select_tasks(kind, chosen, tasks)
    key = digest(kind, {one.task.name: one.expert for one in loaded.episodes}, sources_of(_CODE))
    model, settings = f"{kind} baseline", {"baseline": kind}
    with MotionRun(chosen, names, out=out, model=model, key=key, engine=engine, settings=settings) as writer:
        writer.details["refused_tasks"] |= unfit
        pending, report = writer.pending, progress or (lambda *_: None)
        report(done := len(writer.jobs) - len(pending), len(writer.jobs))
        with closing(local_pool(min(workers, len(pending)))) as pool:
            for job, answer in pool.run(_work_items(kind, loaded, pending, writer.pipeline), TIMEOUT):
                writer.store(job, Outcome.lost(job, answer.message) if isinstance(answer, WorkerLost) else answer)
                report(done := done + 1, len(writer.jobs))
        run = writer.finish()
    if kind == BLIND:
        shelve_floor(run)
    return run


def _select_tasks(kind: str, subset: Subset, asked: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """Return the tasks that have this baseline, and why the others have none. Raise if one of those is asked for."""
    firsts = {episode.task.name: episode for episode in subset.select(asked)}
    unfit = {name: cause for name, episode in firsts.items() if (cause := _why_unfit(kind, subset.suite, episode))}
    if unfit and (asked or len(unfit) == len(firsts)):
        name, cause = next(iter(unfit.items()))
        raise WmbenchError(f"The task {name} of {subset.suite.name} has no {kind} baseline. {cause}")
    return [name for name in firsts if name not in unfit], unfit


def _why_unfit(kind: str, suite: Suite, episode: Episode) -> str | None:
    if kind in (BLIND, "expert") and not episode.expert:
        return "That needs an `expert` in its task file."
    if kind == BLIND and not can_borrow(suite.episodes, episode):
        return "A blind motion comes from another episode, with its objects placed anew, and there is none."
    return None


@dataclass(frozen=True, eq=False, kw_only=True)
class _ScoreMotion(WorkItem):
    job: Job
    actions: Actions | None  # None for the expert's own, which the worker finds

    def run(self, context: WorkerContext) -> Outcome:
        try:
            actions = self.actions or solve(self.job.episode).actions
        except NoExpertError as error:
            return Outcome.lost(self.job, str(error))
        return score_actions(self.job, actions, context.pipeline(self))


def _work_items(kind: str, suite: Suite, jobs: Sequence[Job], pipeline: Pipeline) -> Iterator[tuple[Job, WorkItem]]:
    """Yield each job's work. Experts plan in the default engine, so that every engine is given the same motions."""
    blind = BlindMotions(suite.episodes, Pipeline(ENGINE).engine)
    move = {BLIND: blind.borrow, "still": stand_still, "random": move_at_random}.get(kind)
    for job in jobs:
        yield job, _ScoreMotion(pipeline=pipeline, job=job, actions=move(job.episode) if move else None)
