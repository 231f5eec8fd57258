"""What is wrong with one episode."""

from __future__ import annotations

from dataclasses import dataclass

from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import Verdict
from wmbench.core.rollout import Rollout


@dataclass(frozen=True)
class Flaw:
    check: str
    message: str  # what happened
    remedy: str  # what to change; the same in every episode with this cause
    time: float | None = None  # s on the actions' clock


@dataclass(frozen=True, eq=False)
class Trial:
    """Actions, and what came of them."""

    actions: Actions
    rollout: Rollout
    verdict: Verdict
