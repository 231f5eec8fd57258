"""What runs inside a Dask worker. Each of its threads passes items on to a worker process of wmbench's own.

So a crash or a hang costs one file, as it does without a cluster, and no two threads share a model or an arm.
"""

from __future__ import annotations

import multiprocessing
import threading
from pathlib import Path

from wmbench.scoring.parallel.worker import Worker, WorkerLost

LONGEST_IDLE = 120.0  # s after which a process is ended, since a client that was killed cannot say so

_WORKERS: dict[str, dict[int, Worker]] = {}  # by session and thread


def run_item(session: str, folder: str, item: bytes, timeout: float) -> bytes | WorkerLost:
    """Run a work item in this thread's worker process. Its paths are relative to `folder`."""
    multiprocessing.current_process().daemon = False  # Dask's nanny makes it a daemon, which may start no process
    new = Worker(folder if Path(folder).is_dir() else None, LONGEST_IDLE)
    return _WORKERS.setdefault(session, {}).setdefault(threading.get_ident(), new).run(item, timeout)


def release(session: str) -> None:
    """End the processes of one call."""
    for worker in list(_WORKERS.pop(session, {}).values()):
        worker.close()
