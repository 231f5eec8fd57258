"""The Viterbi algorithm: the cheapest sequence of states."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from wmbench.core.geometry import Array


def viterbi(costs: Array, transitions: Iterable[Array], start: int, end: int | None = None) -> Array:
    """Find the states (T + 1,) from `start` to `end`, or to the best end, that cost least over T steps.

    `costs` (T, S) are those of the state after each step, and each of the T `transitions` (S, S) is indexed [to, from].
    """
    total, origins = np.where(np.arange(costs.shape[1]) == start, 0.0, np.inf), []
    for cost, transition in zip(costs, transitions, strict=True):
        arriving = total + transition
        origins.append(arriving.argmin(axis=1))
        total = arriving.min(axis=1) + cost
    path = [int(total.argmin()) if end is None else end]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return np.array(path[::-1])
