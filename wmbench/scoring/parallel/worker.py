"""A worker process, seen from outside. If it dies or hangs, that costs one order, and another takes its place."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from wmbench.scoring.parallel.worker_main import GREETING, LOADED, messages, send
from wmbench.utils.errors import WmbenchError

LONGEST_LOADING = 3600.0  # s; an extractor may have to download its models
POLL = 0.5  # s between looks at a silent worker
# Workers fill the cores between them, and sums that are split between threads may round differently.
_LIBRARIES = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
_ONE_THREAD = (*(f"{name}_NUM_THREADS" for name in _LIBRARIES), "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM")
_PROGRAM = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from wmbench.scoring.parallel.worker_main import serve; serve(int(sys.argv[2]))"
)


@dataclass(frozen=True)
class Lost:
    """Stands for the answer of a worker that died or hung."""

    message: str


class _GoneError(Exception):
    """Its text is the end of a sentence about the worker."""


class Worker:
    """A fresh interpreter: a forked torch or CUDA can hang, and `multiprocessing` would run the user's script again."""

    def __init__(self, folder: str | None = None) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: SimpleQueue[bytes | None] = SimpleQueue()
        self._closed, self._lock = False, threading.Lock()

    def ask(self, order: bytes, timeout: float) -> bytes | Lost:
        """The pickled answer to a pickled order. The clock starts once the parts are loaded."""
        try:
            answer = self._begin(order)
        except _GoneError:  # it may have been killed while it was idle, which is no fault of this order
            try:
                answer = self._begin(order)
            except _GoneError as error:
                raise WmbenchError(f"A worker process {error} before it had loaded. Try fewer --jobs.") from error
        try:
            return self._receive(timeout) if answer == LOADED else answer
        except _GoneError as error:
            return Lost(f"Its worker process {error}. Run the same command again to retry it.")

    def close(self) -> None:
        """Also from another thread, and in the middle of an order."""
        with self._lock:
            self._closed = True
        self._stop()

    def _begin(self, order: bytes) -> bytes:
        with self._lock:
            if self._closed:
                raise _GoneError("was closed")
            process = self._process = self._process or self._start()
        assert process.stdin
        with suppress(OSError, ValueError):  # if it is dead, that shows in the answer
            send(process.stdin, order)
        return self._receive(LONGEST_LOADING)

    def _start(self) -> subprocess.Popen[bytes]:
        paths = [str(Path(path).absolute()) for path in sys.path]
        # A worker is killed, and so cannot remove its own temporary files.
        self._litter = tempfile.TemporaryDirectory(prefix="wmbench-", ignore_cleanup_errors=True)
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, json.dumps(paths), str(_torch_threads())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._folder,
            env=os.environ | dict.fromkeys((*_ONE_THREAD, "PYTHONUNBUFFERED"), "1") | {"TMPDIR": self._litter.name},
            start_new_session=True,  # only the parent answers Ctrl-C
        )
        self._answers = SimpleQueue()
        threading.Thread(target=_collect, args=(process.stdout, self._answers), daemon=True).start()
        return process

    def _receive(self, timeout: float) -> bytes:
        deadline, process = time.monotonic() + timeout, self._process
        while True:
            over = process is None or process.poll() is not None or time.monotonic() > deadline
            with suppress(Empty):  # looked at once more when all is over, since this process may have been suspended
                if (answer := self._answers.get(timeout=POLL)) is not None:
                    return answer
                break
            if over:
                break
        if process and time.monotonic() <= deadline:
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL)
        status = process.poll() if process else 0
        self._stop()
        raise _GoneError(f"gave no answer within the --timeout of {timeout:g} s" if status is None else _end(status))

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process and process.stdin:
            if sys.platform != "win32" and process.returncode is None:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)  # with whatever a part has started
            process.kill()
            with suppress(OSError):
                process.stdin.close()
            with suppress(subprocess.TimeoutExpired):  # one that waits on a dead disk does not even die
                process.wait(10 * POLL)
            self._litter.cleanup()


def _torch_threads() -> int:
    """The user's own choice. It holds for any number of workers, so that results do not depend on that."""
    asked = os.environ.get("OMP_NUM_THREADS", "").strip()
    return max(1, min(int(asked), os.cpu_count() or 1)) if asked.isdecimal() else 1


def _collect(pipe: IO[bytes], answers: SimpleQueue[bytes | None]) -> None:
    with pipe:
        if any(line.endswith(GREETING) for line in pipe):
            for message in messages(pipe):
                answers.put(message)
    answers.put(None)


def _end(status: int) -> str:
    if status >= 0:
        return f"ended with status {status}"
    if status == -signal.SIGKILL:
        return "was killed, perhaps for lack of memory"
    return f"crashed ({signal.strsignal(-status)})"
