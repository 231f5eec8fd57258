"""Where orders are carried out: in this process, or in several of this machine's."""

from __future__ import annotations

import pickle
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, TypeVar

from wmbench.scoring.parallel.worker import Lost, Worker
from wmbench.scoring.parallel.worker_context import Order, Shop
from wmbench.utils.errors import WmbenchError

T = TypeVar("T")
AHEAD = 2  # orders handed out for each worker, so that none waits while an answer is stored


class Pool(ABC):
    """Starts nothing until it gets an order."""

    size = 1  # the workers that can be made to load at one time
    remote = False

    @abstractmethod
    def answers(self, orders: Iterable[tuple[T, Order]], timeout: float) -> Iterator[tuple[T, Any]]:
        """Each order's label and its answer or a `Lost`, as they finish. Orders are taken only as they are needed."""

    def close(self) -> None:  # noqa: B027 (not every pool holds anything)
        """End all work at once."""


class ThisProcess(Pool):
    def __init__(self) -> None:
        self._shop = Shop()

    def answers(self, orders: Iterable[tuple[T, Order]], timeout: float) -> Iterator[tuple[T, Any]]:
        for label, order in orders:
            self._shop.load(order)
            yield label, order.run(self._shop)


class Processes(Pool):
    """Each worker is looked after by a thread of its own."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._workers = [Worker() for _ in range(size)]
        self._unassigned, self._own = list(self._workers), threading.local()
        self._threads = ThreadPoolExecutor(size)

    def answers(self, orders: Iterable[tuple[T, Order]], timeout: float) -> Iterator[tuple[T, Any]]:
        waiting = iter(orders)
        running: dict[Future[bytes | Lost], T] = {}
        while True:
            for label, order in islice(waiting, AHEAD * self.size - len(running)):
                running[self._threads.submit(self._ask, pickle.dumps(order), timeout)] = label
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), unpacked(future.result())

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def _ask(self, order: bytes, timeout: float) -> bytes | Lost:
        if not hasattr(self._own, "worker"):
            self._own.worker = self._unassigned.pop()
        return self._own.worker.ask(order, timeout)


def unpacked(answer: bytes | Lost) -> Any:
    """Raises what stopped the worker from loading."""
    content = answer if isinstance(answer, Lost) else pickle.loads(answer)
    if isinstance(content, WmbenchError):
        raise content
    return content
