"""Executing a run's episodes again, to check their verdicts."""

from __future__ import annotations

from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from wmbench.analysis.replay.check import Check, check, check_unlisted
from wmbench.analysis.replay.episode import Selected
from wmbench.analysis.replay.execution import count_workers
from wmbench.analysis.replay.selection import Where, select
from wmbench.scoring.batch import TIMEOUT, Progress
from wmbench.scoring.parallel.pools import local_pool
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext, WorkItem
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.utils.errors import WmbenchError


def verify(
    run: Where,
    task: str | None = None,
    episode: int | None = None,
    *,
    sample: int | None = None,
    suite: str | Path | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> list[Check]:
    """Execute stored actions again, and return a check for each row, in the run's order. It needs no video or assets.

    A check has `task`, `episode`, `sample`, `outcome` and `problems`, which is empty if it passed.

    Args:
        run: A run, its folder, or one episode's folder.
        task, episode, sample: Which rows to check. None stands for all.
        suite: Your own suite, if `task` is one of its aliases.
        jobs: The number of worker processes.
        progress: Called with the rows done and their total.
    """
    chosen = select(run, task, episode, sample, suite)
    items = {}
    for index, one in enumerate(chosen):
        with suppress(WmbenchError):  # its check says why it has nothing to execute
            if one.setup.executed:
                items[index] = _CheckEpisode(pipeline=Pipeline(one.setup.engine), selected=replace(one, run=None))
    workers = count_workers({chosen[index].setup.engine for index in items}, min(jobs, len(items)))
    checks: dict[int, Check] = {}
    with closing(local_pool(workers)) as pool:
        others = ((index, check(one)) for index, one in enumerate(chosen) if index not in items)
        for index, result in chain(others, pool.run(items.items(), TIMEOUT)):
            one, checks[index] = chosen[index], result
            if isinstance(result, WorkerLost):
                checks[index] = Check(one.task, one.episode, one.sample, "error", problems=(result.message,))
            if progress:
                progress(len(checks), len(chosen))
    whole = chosen[0].run
    unlisted = check_unlisted(whole) if whole and len(chosen) == len(whole.rows) else []
    return [*(checks[index] for index in sorted(checks)), *unlisted]


@dataclass(frozen=True, eq=False, kw_only=True)
class _CheckEpisode(WorkItem):
    selected: Selected

    def run(self, context: WorkerContext) -> Check:
        return check(self.selected)
