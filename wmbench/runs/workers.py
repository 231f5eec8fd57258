"""Running jobs in this process, or in several."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import cache
from pathlib import Path

from wmbench.runs.pipeline import Job, Pipeline
from wmbench.runs.row import Row


def run_jobs(pipeline: Pipeline, jobs: Sequence[Job], folder: Path, workers: int) -> Iterator[Row]:
    """Each job's row, in the order in which they finish."""
    workers = min(workers, len(jobs))
    if workers <= 1:
        yield from (pipeline.run(job, folder) for job in jobs)
        return
    # Spawned, not forked: a forked torch or CUDA can hang. Only the parent answers Ctrl-C.
    context, quiet = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(workers, context, initializer=signal.signal, initargs=quiet)
    try:
        futures = {pool.submit(_run, replace(pipeline), job, folder): job for job in jobs}
        for future in as_completed(futures):
            try:
                yield future.result()
            except BrokenProcessPool:
                message = "A worker process died, perhaps for lack of memory. Run again with fewer --jobs."
                yield futures[future].failed("error", "error", message)
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _first_equal(pipeline: Pipeline) -> Pipeline:
    """The copy that this process has already loaded its parts into."""
    return pipeline


def _run(pipeline: Pipeline, job: Job, folder: Path) -> Row:
    return _first_equal(pipeline).run(job, folder)
