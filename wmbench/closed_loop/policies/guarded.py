"""A policy whose hang, crash or bad action costs one episode."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from queue import Empty, SimpleQueue
from typing import Any

from wmbench.closed_loop.controls import Control
from wmbench.closed_loop.observation import Observation
from wmbench.closed_loop.policies.hosted import Hosted, Loaded, call_in_worker
from wmbench.closed_loop.policies.names import is_server, name_policy
from wmbench.closed_loop.policies.protocol import HUNG, PolicyError
from wmbench.core.geometry import Array
from wmbench.scoring.parallel.worker import LONGEST_LOADING, GoneError, Worker
from wmbench.utils.errors import WmbenchError

TIMEOUT = 120.0  # s for one answer; the first may have to compile the model
CLOSING = 5.0  # s that a policy has to close


class GuardedPolicy(AbstractContextManager["GuardedPolicy"]):
    """A loaded policy. Its methods raise `PolicyError` for what costs an episode, and `WmbenchError` for the rest.

    One that is given by its name runs in a process of its own, which is replaced after a hang or a crash. One that is
    given as an object stays in this process, and a call that hangs is left behind in its thread.
    """

    def __init__(
        self, spec: str | Callable[..., Any], options: Mapping[str, Any] | None = None, timeout: float = TIMEOUT
    ) -> None:
        if not 0 < timeout < math.inf:
            raise WmbenchError(f"The timeout must be a number of seconds above 0, not {timeout:g}.")
        self.name, self.options = name_policy(spec), dict(options or {})
        self._spec, self._timeout, self._gone = spec, min(timeout, threading.TIMEOUT_MAX), True
        self._host = Worker(alone=True) if isinstance(spec, str) else Hosted(alone=False)
        # A server or an object can be given other weights, and its hash would stay the same.
        self.is_known_by_revision = isinstance(spec, str) and not is_server(spec)
        try:
            self.loaded = self._load()
        except BaseException:
            self.__exit__()
            raise

    def reset(self, **offered: Any) -> None:
        """Begin an episode. The policy's `reset` gets those of the keywords that it names; `seed` must be one."""
        if self._gone and self._load().revision != self.loaded.revision and self.is_known_by_revision:
            raise WmbenchError(f"The policy {self.name} changed during the run. Run the same command again.")
        self._call(self._timeout, "reset", offered)

    def ask(self, observation: Observation, control: Control) -> Array:
        """Return the policy's finite actions (N, size)."""
        return self._call(self._timeout, "ask", observation, control)

    def __exit__(self, error: type[BaseException] | None = None, *_: object) -> None:
        if not (self._gone or error is KeyboardInterrupt or error is SystemExit):
            with suppress(WmbenchError):  # every episode has been played
                self._call(CLOSING, "close")
        if isinstance(self._host, Worker):
            self._host.close()

    def _load(self) -> Loaded:
        try:
            loaded = self._call(LONGEST_LOADING, "load", self._spec, self.options)
        except PolicyError as error:
            raise WmbenchError(f"Cannot load {self.name}. {error}") from error
        self._gone = False
        return loaded

    def _call(self, timeout: float, *call: Any) -> Any:
        try:
            if isinstance(self._host, Worker):
                answer = self._host.call(timeout, call_in_worker, *call)
            else:
                answer = _call_in_thread(timeout, self._host.call, *call)
        except (GoneError, Empty) as error:
            self._gone = isinstance(error, GoneError)
            if isinstance(error, Empty) or error.timed_out:
                raise PolicyError(f"The policy gave no answer within the --timeout of {timeout:g} s.", HUNG) from None
            raise PolicyError(f"The policy's process {error}.") from None
        if isinstance(answer, WmbenchError):
            raise answer
        return answer


def _call_in_thread(timeout: float, function: Callable[..., Any], *arguments: Any) -> Any:
    answers = SimpleQueue[Any]()
    threading.Thread(target=lambda: answers.put(function(*arguments)), daemon=True).start()
    return answers.get(timeout=timeout)
