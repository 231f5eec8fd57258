"""A worker process, seen from outside. If it dies or hangs, that costs one work item, and another takes its place."""

from __future__ import annotations

import os
import re
import signal
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from wmbench.scoring.parallel import worker_main
from wmbench.utils.errors import WmbenchError

LONGEST_LOADING = 3600.0  # s; an extractor may have to download its models
# Workers fill the cores between them, and sums that are split between threads may round differently.
_LIBRARIES = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
_ONE_THREAD = (*(f"{name}_NUM_THREADS" for name in _LIBRARIES), "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM")
_ENVIRONMENT = {
    **dict.fromkeys(_ONE_THREAD, "1"),
    # glibc then reuses one clip's memory for the next. Taking it from the system anew costs as much as decoding.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(2**30),
    "PYTHONUNBUFFERED": "1",
    "PYTHONSAFEPATH": "1",  # a file in the working folder must not stand in for a module
    "PYTHONFAULTHANDLER": os.environ.get("PYTHONFAULTHANDLER", ""),  # or loky prints the stack of a crash
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # bytes; or loky takes a loaded model for a leak, and replaces the worker
}


@dataclass(frozen=True)
class WorkerLost:
    """The result of a work item whose worker died or hung."""

    message: str


class GoneError(Exception):
    """The end of a worker. Its text completes a sentence that begins "The worker"."""

    def __init__(self, ending: str, timed_out: bool = False) -> None:
        super().__init__(ending)
        self.timed_out = timed_out


class Worker:
    """One loky process. A forked torch or CUDA can hang, and `multiprocessing` would run the user's script again."""

    def __init__(self, folder: str | None = None, longest_idle: float | None = None, alone: bool = False) -> None:
        """Start nothing yet. A worker that is `alone` on the machine may use all its cores."""
        self._folder, self._longest_idle = folder, longest_idle
        self._environment = {name: value for name, value in _ENVIRONMENT.items() if not (alone and name in _ONE_THREAD)}
        self._closed, self._lock = False, threading.Lock()
        self._executor: Any = None
        self._cleanup = ExitStack()

    def run(self, item: bytes, timeout: float) -> bytes | WorkerLost:
        """Return the pickled result of a pickled work item. The clock starts once its plugins are loaded."""
        try:
            refusal = self.call(LONGEST_LOADING, worker_main.load, item)
        except GoneError:  # it may have been killed while it was idle, which is no fault of this item
            try:
                refusal = self.call(LONGEST_LOADING, worker_main.load, item)
            except GoneError as error:
                raise WmbenchError(f"A worker process {error} before it had loaded. Try fewer --jobs.") from error
        try:
            return refusal or self.call(timeout, worker_main.run)
        except GoneError as error:
            return WorkerLost(f"Its worker process {error}. Run the same command again to retry it.")

    def close(self) -> None:
        """End the process for good, also from another thread and in the middle of an item."""
        self._closed = True
        self._stop()

    def call(self, timeout: float, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function in the process. After a `GoneError`, the next call starts another."""
        try:
            with self._lock:
                if self._closed:
                    raise GoneError("was closed")
                self._executor = self._executor or self._start()
                future = self._executor.submit(function, *arguments)
            return future.result(timeout)
        except TimeoutError:
            gone = GoneError(f"gave no answer within the --timeout of {timeout:g} s", timed_out=True)
        except RuntimeError as error:  # loky's errors for a dead or closed process
            gone = GoneError(_describe_death(error))
        self._stop()
        raise gone

    def _start(self) -> Any:
        from loky import ProcessPoolExecutor

        # A worker is killed, and so cannot remove its own temporary files.
        scratch = self._cleanup.enter_context(tempfile.TemporaryDirectory("", "wmbench-", ignore_cleanup_errors=True))
        executor = ProcessPoolExecutor(
            max_workers=1,
            timeout=self._longest_idle,
            initializer=worker_main.start,
            initargs=(os.getpid(), self._folder, _torch_threads()),
            env=self._environment | {"TMPDIR": scratch},
        )
        self._cleanup.callback(executor.shutdown, kill_workers=True)  # with whatever a plugin has started
        return executor

    def _stop(self) -> None:
        with self._lock:
            self._executor = None
            self._cleanup.close()


def _torch_threads() -> int:
    """Return the user's own choice. It holds for any number of workers, so that results do not depend on that."""
    asked = os.environ.get("OMP_NUM_THREADS", "").strip()
    return max(1, min(int(asked), os.cpu_count() or 1)) if asked.isdecimal() else 1


def _describe_death(error: RuntimeError) -> str:
    found = re.search(r"\{\w+\((-?\d+)\)", str(error))  # loky gives the status only as text, such as {SIGKILL(-9)}
    status = int(found[1]) if found else 1
    if status == -signal.SIGKILL:
        return "was killed, perhaps for lack of memory"
    return f"ended with status {status}" if status >= 0 else f"crashed ({signal.strsignal(-status)})"
