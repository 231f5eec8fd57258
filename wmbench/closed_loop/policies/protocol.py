"""What a policy is, and how it can fail."""

from __future__ import annotations

from typing import Any, Protocol

from wmbench.closed_loop.observation import Observation
from wmbench.utils.errors import RejectedError, WmbenchError

DECLARED = ("control", "rate", "cameras", "width", "robot")  # the attributes by which a policy states its defaults
BAD_ACTION, HUNG, CRASHED = "bad_action", "policy_hung", "policy_crashed"


class Policy(Protocol):
    """A callable that answers an observation with actions. A plain function is one.

    An observation has `pixels`, `agent_pos` and `tool` as in the environment, the prompt as `task`, and the number of
    steps taken as `step`.

    A policy may have a `reset`, which is called before each episode. It gets those of these keywords that it names:
    `seed`, the `task`'s name, the `episode`'s number, and the `robot`'s model. The attributes `control`, `rate`,
    `cameras` and `width` are the defaults of those options. With the attribute `robot`, it refuses any other robot.
    If wmbench has made the policy, it calls its `close` at the end, if there is one.
    """

    def __call__(self, observation: Observation) -> Any:
        """Return one action, or a chunk (N, size) of them. The policy is called again when they have been taken."""


class PolicyError(RejectedError):
    """A policy hung, crashed, raised or gave no usable action. That costs it one episode."""

    def __init__(self, message: str, mode: str = CRASHED, trace: str | None = None) -> None:
        super().__init__(message, mode)
        self.trace = trace


class UnavailableError(WmbenchError):
    """A policy cannot go on with any episode, as when its server is gone. That stops the run, which can be resumed."""
