"""A mean over tasks, and its interval by a bootstrap of each task's episodes.

Resampling a few episodes that all failed gives failures for ever, and so an interval of no width. This bootstrap
weighs the episodes at random instead (Rubin's Bayesian bootstrap), together with what might have been seen and was
not: the worst outcome for the lower end, and the best for the upper end. For one task with one sample an episode, that
is Clopper and Pearson's exact interval.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from wmbench.utils.stats.rates import LEVEL, Interval, Tally, Z, rate

SEED = 0
DRAWS = 20_000  # the ends then vary by about 0.1 points with the seed


def mean_over_tasks(tasks: Sequence[Sequence[Tally]]) -> float:
    return fmean(rate(episodes) for episodes in tasks)


def suite_interval(tasks: Sequence[Sequence[Tally]], draws: int = DRAWS) -> Interval:
    """Return the interval around `mean_over_tasks`. No order of the input matters."""
    tail, random = (1 - LEVEL) / 2, np.random.default_rng(SEED)
    lower, upper = np.zeros(draws), np.zeros(draws)
    for episodes in sorted(sorted(episodes) for episodes in tasks):
        kinds = Counter(episodes)  # equal episodes share one draw, of the sum of their weights
        weights = random.standard_gamma(list(kinds.values()), (draws, len(kinds)))
        successes, samples = (weights @ np.array(list(kinds), dtype=float)).T
        unseen = random.standard_gamma(unseen_weight(len(tasks), len(episodes)), draws)
        unseen *= fmean(size for _, size in episodes)
        lower += successes / (samples + unseen)
        upper += (successes + unseen) / (samples + unseen)
    mean = mean_over_tasks(tasks)
    low, high = np.quantile(lower, tail) / len(tasks), np.quantile(upper, 1 - tail) / len(tasks)
    return min(float(low), mean), max(float(high), mean)


def unseen_weight(tasks: int, episodes: int) -> float:
    """Weigh the unseen outcome in one task, in episodes. The suite gets at least one episode, and a task at most.

    A bootstrap of n episodes falls short of their spread by about 1/n. At a rate of a half, this weight makes that up.
    """
    return min(max(Z / math.sqrt(tasks * episodes), 1 / tasks), 1.0)
