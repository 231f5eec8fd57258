"""How many steps an episode may take."""

from __future__ import annotations

import math
from numbers import Integral

from wmbench.inputs.suite.suite import Suite
from wmbench.utils.errors import WmbenchError

PATIENCE = 5  # times as long as a task takes without haste
LONGEST = 600.0  # s of steps; the whole rollout is kept in memory


def count_steps(suite: Suite, task: str, rate: float, given: int | None = None) -> int:
    """Return the steps that an episode of `task` may take at `rate` a second, unless they are `given`."""
    most = math.floor(LONGEST * rate)
    if given is None:
        return min(math.ceil(PATIENCE * suite.durations[task] * rate), most)
    if not isinstance(given, Integral) or not 1 <= given <= most:
        raise WmbenchError(f"An episode may have from 1 to {most} steps at {rate:g} a second, not {given}.")
    return int(given)
