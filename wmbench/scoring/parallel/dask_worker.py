"""What runs inside a Dask worker. Each of its threads passes items on to a worker process of wmbench's own.

So a crash or a hang costs one file, as it does without a cluster, and no two threads share a model or an arm.
"""

from __future__ import annotations

import multiprocessing
import threading
from pathlib import Path

from wmbench.scoring.parallel.worker import Worker, WorkerLost

LONGEST_IDLE = 120.0  # s after which a process is ended, since a client that was killed cannot say so

_LOCK = threading.Lock()
_WORKERS: dict[tuple[str, int], Worker] = {}  # by session and thread
_TIMERS: dict[tuple[str, int], threading.Timer] = {}


def run_item(session: str, folder: str, item: bytes, timeout: float) -> bytes | WorkerLost:
    """Run a work item in this thread's worker process. Its paths are relative to `folder`."""
    multiprocessing.current_process().daemon = False  # Dask's nanny makes it a daemon, which may start no process
    key = (session, threading.get_ident())
    with _LOCK:
        if timer := _TIMERS.pop(key, None):
            timer.cancel()
        worker = _WORKERS.setdefault(key, Worker(folder if Path(folder).is_dir() else None))
    try:
        return worker.run(item, timeout)
    finally:
        with _LOCK:
            timer = _TIMERS[key] = threading.Timer(LONGEST_IDLE, _expire, [key])
            timer.daemon = True
            timer.start()


def release(session: str) -> None:
    """End the processes of one call."""
    with _LOCK:
        workers = [_WORKERS.pop(key) for key in list(_WORKERS) if key[0] == session]
    for worker in workers:
        worker.close()


def _expire(key: tuple[str, int]) -> None:
    with _LOCK:
        if _TIMERS.get(key) is not threading.current_thread():  # an item came just in time
            return
        del _TIMERS[key]
        worker = _WORKERS.pop(key, None)
    if worker:
        worker.close()
