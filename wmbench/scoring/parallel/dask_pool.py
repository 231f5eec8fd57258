"""Running work items on a Dask cluster."""

from __future__ import annotations

import importlib.util
import json
import logging
import pickle
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from wmbench.scoring.parallel.pools import AHEAD, Pool, unpickle_result
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.parallel.worker_context import WorkItem
from wmbench.utils.errors import WmbenchError, install_hint
from wmbench.utils.files import read_text

T = TypeVar("T")
CONNECTING = 10.0  # s
WITHOUT_WORKERS = 60.0  # s for which a cluster may have none: they may be starting, or being replaced
POLL = 1.0  # s between counts of the workers


class DaskPool(Pool):
    remote = True

    def __init__(self, address: str) -> None:
        """Take the scheduler's `address`, or the path of its `--scheduler-file`."""
        if importlib.util.find_spec("distributed") is None:
            raise WmbenchError(f"--cluster needs Dask. {install_hint('cluster')}")
        self._address = _address_in(Path(address)) if address.endswith(".json") else address
        if not self._address.strip():
            raise WmbenchError("--cluster is empty. Give the scheduler's address, such as tls://host:8786.")
        self._session, self._stack = uuid.uuid4().hex, ExitStack()

    def run(self, items: Iterable[tuple[T, WorkItem]], timeout: float) -> Iterator[tuple[T, Any]]:
        from distributed import wait

        waiting, folder = iter(items), str(Path.cwd())
        running: dict[Any, T] = {}
        while True:
            for label, item in islice(waiting, max(0, AHEAD * self._threads() - len(running))):
                call = (_remote_call(), "run_item", self._session, folder, pickle.dumps(item), timeout)
                with self._talking():
                    running[self._client.submit(*call, pure=False)] = label
            if not running:
                return
            with self._talking(), suppress(TimeoutError), self._client.as_current():
                wait(list(running), POLL, return_when="FIRST_COMPLETED")
            for future in [future for future in running if future.done()]:
                if (result := self._result(future)) is not None:
                    yield running.pop(future), unpickle_result(result)

    def close(self) -> None:
        self._stack.close()

    @cached_property
    def _client(self) -> Any:
        from distributed import Client, Security
        from distributed.comm import get_address_host_port

        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            self._stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)  # it would print tracebacks beside our one line
        try:
            # Both are asked first, since a client that fails on either hangs when it is dropped.
            get_address_host_port(self._address)
            if self._address.startswith("tls:") and not Security().get_connection_args("client")["ssl_context"]:
                raise WmbenchError(f"{self._address} needs certificates. Set distributed.comm.tls for Dask.")
            client = Client(self._address, timeout=CONNECTING, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError, AssertionError) as error:
            way_out = "Check that it runs, and the address, such as tls://host:8786."
            raise WmbenchError(f"Cannot reach a Dask scheduler at {self._address}. {way_out}") from error
        self._stack.callback(self._leave, client)
        return client

    def _leave(self, client: Any) -> None:
        with suppress(Exception):  # the cluster may be gone; if not, its idle processes soon end by themselves
            client.run(_remote_call(), "release", self._session, on_error="ignore", callback_timeout=CONNECTING)
        with suppress(Exception):
            client.close()

    def _threads(self) -> int:
        """Count the threads of all workers, waiting a while if there are none."""
        client, deadline = self._client, time.monotonic() + WITHOUT_WORKERS
        while True:
            with self._talking():
                if threads := sum(client.nthreads().values()):
                    return threads
            if time.monotonic() > deadline:
                way_out = "Start some as docs/cluster.md shows, and run the same command again."
                raise WmbenchError(f"The Dask scheduler at {self._address} has no workers. {way_out}")
            time.sleep(POLL)

    def _result(self, future: Any) -> bytes | WorkerLost | None:
        """Fetch a future's result, or None if it was lost with its worker, so that Dask computes it again."""
        from distributed import KilledWorker

        with self._talking():
            try:
                return future.result(timeout=CONNECTING)
            except TimeoutError:
                return None
            except KilledWorker:
                return WorkerLost("Several cluster workers died on it. Run the same command again to retry it.")

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except WmbenchError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:200].rstrip('.:')}"
            way_out = "Check that it runs, in the same environment as this command, and run that again."
            raise WmbenchError(f"The Dask cluster at {self._address} failed ({cause}). {way_out}") from error


def _remote_call() -> Callable[..., Any]:
    """Make a caller of `dask_worker` that is sent by value, since Dask ends a worker that cannot unpickle a task."""

    def call(name: str, *arguments: Any) -> Any:
        from wmbench.scoring.parallel import dask_worker

        return getattr(dask_worker, name)(*arguments)

    return call


def _address_in(path: Path) -> str:
    try:
        return str(json.loads(read_text(path))["address"])
    except (ValueError, KeyError, TypeError) as error:
        raise WmbenchError(f"{path} is not a Dask scheduler's file. Give the one in its --scheduler-file.") from error
