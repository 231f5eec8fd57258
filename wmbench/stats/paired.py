"""The difference between two models on the same episodes."""

from __future__ import annotations

from collections.abc import Sequence

from wmbench.stats.bootstrap import DRAWS, suite_interval
from wmbench.stats.rates import LEVEL, Interval, Tally


def differences(one: Sequence[Tally], other: Sequence[Tally]) -> list[Tally]:
    """Each episode's rate in `one` less that in `other`. Samples are not paired: two models' seeds are unrelated."""
    return [((a * m - b * n) / (n * m), 1) for (a, n), (b, m) in zip(one, other, strict=True)]


def shared_level(comparisons: int) -> float:
    """The level at which all of so many intervals hold together in 95% of cases (Bonferroni)."""
    return 1 - (1 - LEVEL) / comparisons


def paired_interval(tasks: Sequence[Sequence[Tally]], comparisons: int = 1, draws: int = DRAWS) -> Interval:
    """For the mean over tasks of `differences`. For one task and one sample, it leaves out 0 as the sign test does."""
    return suite_interval(tasks, shared_level(comparisons), worst=-1.0, draws=draws)
