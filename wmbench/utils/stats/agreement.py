"""How well two lists of scores for the same models agree."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import correlation, fmean

from wmbench.utils.stats.rates import Interval, Z

FEWEST_POINTS = 3  # two points always lie on a line


def pearson(ours: Sequence[float], theirs: Sequence[float]) -> float | None:
    """Return Pearson's correlation, or None for too few points or a constant list."""
    if len(ours) < FEWEST_POINTS or len(set(ours)) == 1 or len(set(theirs)) == 1:
        return None
    return min(max(correlation(ours, theirs), -1.0), 1.0)


def pearson_interval(value: float | None, points: int) -> Interval | None:
    """Return a correlation's interval by Fisher's transformation, which needs four points that are not on a line."""
    if value is None or points <= FEWEST_POINTS or math.isclose(abs(value), 1):
        return None
    centre, half = math.atanh(value), Z / math.sqrt(points - 3)
    return math.tanh(centre - half), math.tanh(centre + half)


def spearman(ours: Sequence[float], theirs: Sequence[float]) -> float | None:
    return pearson(_ranks(ours), _ranks(theirs))


def mean_maximum_rank_violation(*, simulated: Sequence[float], real: Sequence[float]) -> float:
    """Return SimplerEnv's MMRV: the mean over models of the widest `real` margin that `simulated` orders otherwise.

    As there, a pair that ties only in `simulated` counts against the one that is really better.
    """
    points = list(zip(simulated, real, strict=True))
    return fmean(max(abs(y - v) if (x > u) != (y > v) else 0.0 for u, v in points) for x, y in points)


def _ranks(values: Sequence[float]) -> list[float]:
    """Rank values. Equal ones share the mean of their ranks."""
    return [sum(other < value for other in values) + (values.count(value) + 1) / 2 for value in values]
