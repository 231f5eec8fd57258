"""Executing a run's episodes again, to check their verdicts."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from wmbench.analysis.replay.check import Check, check, unlisted
from wmbench.analysis.replay.episode import Subject
from wmbench.analysis.replay.selection import Where, choose
from wmbench.inputs import plugins
from wmbench.scoring.cache.fingerprint import take_fingerprint
from wmbench.scoring.parallel.pools import ProcessPool
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext, WorkItem
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.sim.physx.backends import host_of, most_workers
from wmbench.utils.errors import WmbenchError

TIMEOUT = 1800.0  # s for one episode in a worker, as in scoring


def verify(
    run: Where,
    task: str | None = None,
    episode: int | None = None,
    *,
    sample: int | None = None,
    suite: str | Path | None = None,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> list[Check]:
    """One check for each row that matches, in the run's order. `run` may also be one episode's folder.

    It needs no video, assets or suite. Only a run without `episode.json` needs its `suite`, unless that is built in.
    """
    source, subjects = choose(run, task, episode, sample, suite)
    strays = source.strays() if source and len(subjects) == len(source.run.rows) else []
    engines = {index: name for index, subject in enumerate(subjects) if (name := _engine(subject))}
    codes = {name: take_fingerprint(name, None) for name in set(engines.values())}  # raises if one is not installed
    for host in filter(None, map(host_of, codes)):
        host.python()
    jobs = most_workers(codes, jobs)
    shared = {
        index: _Checking(pipeline=Pipeline(name), code=codes[name], subject=subjects[index])
        for index, name in engines.items()
        if min(jobs, len(engines)) > 1 and plugins.find("engine", name).module != "__main__"
    }
    checks: dict[int, Check] = {}

    def keep(index: int, answer: Check | WorkerLost) -> None:
        if isinstance(answer, WorkerLost):
            subject = subjects[index]
            answer = Check(subject.task, subject.episode, subject.sample, "error", problems=(answer.message,))
        checks[index] = answer
        if progress:
            progress(len(checks), len(subjects))

    for index, subject in enumerate(subjects):
        if index not in shared:
            keep(index, check(subject))
    if shared:
        with closing(ProcessPool(min(jobs, len(shared)))) as pool:
            for index, answer in pool.run(shared.items(), TIMEOUT):
                keep(index, answer)
    return [checks[index] for index in range(len(subjects))] + [*map(unlisted, strays)]


def _engine(subject: Subject) -> str | None:
    """None if there is nothing to execute."""
    with suppress(WmbenchError):
        return subject.setup.engine if subject.setup.executed else None
    return None


@dataclass(frozen=True, eq=False, kw_only=True)
class _Checking(WorkItem):
    subject: Subject

    def run(self, context: WorkerContext) -> Check:
        return check(self.subject)
