"""The functions that run inside a worker process. They import little, so that `start` runs early."""

from __future__ import annotations

import ctypes
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from functools import wraps
from types import SimpleNamespace
from typing import Any

from wmbench.utils.errors import WmbenchError

POLL = 0.5  # s between looks at the parent
_PR_SET_PDEATHSIG = 1
_STATE = SimpleNamespace(torch_threads=1, context=None, item=None)


def end_with_parent() -> None:
    """Have Linux kill this process when its parent ends, in whatever way."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def start(parent: int, folder: str | None, torch_threads: int) -> None:
    """Set up a new worker process, whose paths are relative to `folder` if that is given."""
    if sys.platform != "win32":
        os.setsid()  # only the parent answers Ctrl-C
    os.dup2(2, 1)  # what a plugin prints must not reach the output of --json
    os.chdir(folder or ".")
    end_with_parent()  # the watcher cannot act while compiled code holds the interpreter
    threading.Thread(target=_watch, args=(parent,), daemon=True).start()
    _STATE.torch_threads = torch_threads


def _watch(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(POLL)
    os._exit(0)


def _guarded(function: Callable[..., bytes | None]) -> Callable[..., bytes | None]:
    """Send a `WmbenchError` back as the result. Any other error ends the worker, and so costs one item."""

    @wraps(function)
    def call(*arguments: Any) -> bytes | None:
        try:
            return function(*arguments)
        except WmbenchError as error:
            return pickle.dumps(WmbenchError(str(error)))
        except BaseException:  # noqa: BLE001 (loky would raise even a plugin's sys.exit in the parent)
            traceback.print_exc()
            os._exit(1)

    return call


@_guarded
def load(item: bytes) -> None:
    """Unpickle a work item and load what it needs."""
    from wmbench.scoring.parallel.worker_context import WorkerContext

    try:
        _STATE.item = pickle.loads(item)
    except (ImportError, AttributeError, TypeError) as error:
        raise WmbenchError(f"A worker has other wmbench code than this command: {error}.") from error
    _STATE.context = _STATE.context or WorkerContext()
    _STATE.context.load(_STATE.item)
    if _STATE.torch_threads > 1 and (torch := sys.modules.get("torch")):
        torch.set_num_threads(_STATE.torch_threads)


@_guarded
def run() -> bytes:
    """Run the work item that was loaded last, and pickle its result."""
    return pickle.dumps(_STATE.item.run(_STATE.context))
