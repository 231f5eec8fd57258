"""One task's success rate: its Wilson interval, and pass@k."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, harmonic_mean

LEVEL = 0.95
Z = NormalDist().inv_cdf((1 + LEVEL) / 2)
# A few episodes say little about how alike their samples are, so the estimate starts from this many whose samples all
# agree. results/analysis.md has the coverage that results.
ALIKE_EPISODES = 2

Tally = tuple[float, float]  # an episode's successes, and its samples
Interval = tuple[float, float]


def rate(episodes: Sequence[Tally]) -> float:
    return math.fsum(successes for successes, _ in episodes) / math.fsum(samples for _, samples in episodes)


def weigh_equally(episodes: Sequence[Tally]) -> list[Tally]:
    """Give every episode one number of samples, and keep its rate.

    That number is the harmonic mean, with which the mean of the episodes' rates keeps its variance.
    """
    sizes = [samples for _, samples in episodes]
    size = sizes[0] if len(set(sizes)) == 1 else harmonic_mean(sizes)
    return [(successes / samples * size, size) for successes, samples in episodes]


def wilson(share: float, trials: float) -> Interval:
    """Return Wilson's score interval for a `share` of successes among independent `trials`."""
    pull = Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return 0.0 if share == 0 else centre - half, 1.0 if share == 1 else centre + half


def effective_trials(episodes: Sequence[Tally]) -> float:
    """Estimate how many independent trials the samples are worth: from one an episode, up to one each."""
    share, samples = rate(episodes), sum(samples for _, samples in episodes)
    squares = sum(samples**2 for _, samples in episodes)
    fewest = samples**2 / squares  # the number of episodes, if they have equally many samples
    if share in (0, 1):
        return fewest
    scatter = math.fsum((successes - share * samples) ** 2 for successes, samples in episodes)
    seen = len(episodes) * scatter / (squares * share * (1 - share))
    likeness = (seen + ALIKE_EPISODES) / (len(episodes) - 1 + ALIKE_EPISODES)
    return min(max(fewest / likeness, fewest), samples)


def task_interval(episodes: Sequence[Tally]) -> Interval:
    """Return Wilson's interval on the effective number of trials. With one sample an episode, that is the plain one."""
    return wilson(rate(episodes), effective_trials(episodes))


def difference_interval(one: float, around_one: Interval, other: float, around_other: Interval) -> Interval:
    """Return the interval of `one - other`, two independent rates, from their own (Newcombe's method)."""
    below = math.hypot(one - around_one[0], around_other[1] - other)
    above = math.hypot(around_one[1] - one, other - around_other[0])
    return one - other - below, one - other + above


def pass_at(k: int, episodes: Sequence[Tally]) -> float | None:
    """Estimate without bias the chance that one of `k` samples succeeds.

    It is None if an episode has fewer, since those that were given more may be the easy ones.
    """
    counts = [(round(successes), round(samples)) for successes, samples in episodes]
    if any(samples < k for _, samples in counts):
        return None
    return fmean(1 - math.comb(samples - successes, k) / math.comb(samples, k) for successes, samples in counts)
