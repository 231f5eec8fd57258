"""Where work items are run: in this process, or in several of this machine's."""

from __future__ import annotations

import pickle
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from queue import LifoQueue
from typing import Any, TypeVar

from wmbench.scoring.parallel.worker import Worker, WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext, WorkItem
from wmbench.utils.errors import WmbenchError

T = TypeVar("T")
AHEAD = 2  # items handed out for each worker, so that none waits while a result is stored


class Pool(ABC):
    """Workers, of which none is started until there is an item for it."""

    size = 1  # the workers that can be made to load at one time
    remote = False

    @abstractmethod
    def run(self, items: Iterable[tuple[T, WorkItem]], timeout: float) -> Iterator[tuple[T, Any]]:
        """Yield each item's label and its result or a `WorkerLost`, as they finish. Items are taken as needed."""

    def close(self) -> None:  # noqa: B027 (not every pool holds anything)
        """End all work at once."""


class InProcess(Pool):
    """No workers: items run in the calling process, and without a time limit."""

    def __init__(self) -> None:
        self._context = WorkerContext()

    def run(self, items: Iterable[tuple[T, WorkItem]], timeout: float) -> Iterator[tuple[T, Any]]:
        for label, item in items:
            self._context.load(item)
            yield label, item.run(self._context)


class ProcessPool(Pool):
    """Worker processes on this machine. Each has an executor of its own, so that its death spares the others."""

    def __init__(self, size: int) -> None:
        self.size, self._threads = size, ThreadPoolExecutor(size)
        # Last in, first out: a worker that has loaded is used again before another is started.
        self._workers, self._idle = [Worker() for _ in range(size)], LifoQueue[Worker]()
        for worker in self._workers:
            self._idle.put(worker)

    def run(self, items: Iterable[tuple[T, WorkItem]], timeout: float) -> Iterator[tuple[T, Any]]:
        waiting = iter(items)
        running: dict[Future[bytes | WorkerLost], T] = {}
        while True:
            for label, item in islice(waiting, AHEAD * self.size - len(running)):
                running[self._threads.submit(self._run_one, pickle.dumps(item), timeout)] = label
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), unpickle_result(future.result())

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _run_one(self, item: bytes, timeout: float) -> bytes | WorkerLost:
        worker = self._idle.get()
        try:
            return worker.run(item, timeout)
        finally:
            self._idle.put(worker)


def local_pool(workers: int) -> Pool:
    """Return a pool of this many processes, or for one the calling process itself."""
    return ProcessPool(workers) if workers > 1 else InProcess()


def unpickle_result(result: bytes | WorkerLost) -> Any:
    """Unpickle what a worker returned, and raise it if it is an error."""
    content = result if isinstance(result, WorkerLost) else pickle.loads(result)
    if isinstance(content, WmbenchError):
        raise content
    return content
