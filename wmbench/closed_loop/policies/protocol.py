"""What a policy is, and how it can fail."""

from __future__ import annotations

from typing import Any, Protocol

from wmbench.closed_loop.observation import Observation
from wmbench.utils.errors import RejectedError

DECLARED = ("control", "rate", "cameras", "width", "robot")  # the attributes by which a policy states its defaults


class Policy(Protocol):
    """A callable that answers an observation with actions. A plain function is one.

    It may have a `reset()`, which is called before each episode and may take a `seed`. Its attributes `control`,
    `rate`, `cameras` and `width` are the defaults of those options. With the attribute `robot`, it refuses any other.
    """

    def __call__(self, observation: Observation) -> Any:
        """Return one action, or a chunk (N, size) of them. The policy is called again when they have been taken."""


class PolicyError(RejectedError):
    """A policy hung, crashed, raised or gave no usable action. That costs it one episode."""

    @property
    def lasting(self) -> bool:
        """Whether a resumed run keeps this result. A hang or a crash may have been the machine's doing."""
        return self.mode == "bad_action"
