"""The differences between models on the same episodes, by the bootstrap of `bootstrap.py`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from wmbench.utils.stats.bootstrap import DRAWS, SEED, unseen_weight
from wmbench.utils.stats.rates import LEVEL

DRAWS_IN_A_TAIL = 100  # at least, for the higher levels that many comparisons need
MOST_DRAWS = 400_000
BLOCK = 20_000  # draws that are made at once, which bounds the memory

Rates = tuple[tuple[float, ...], ...]  # a model's, by task and episode


def shared_level(comparisons: int) -> float:
    """Return the level at which all of so many intervals hold together in 95% of cases (Bonferroni)."""
    return 1 - (1 - LEVEL) / comparisons


def lower_ends(pairs: Sequence[tuple[Rates, Rates]], comparisons: int = 1, draws: int = DRAWS) -> list[float]:
    """Return for each pair the lower end of the interval around the first's mean over tasks less the second's.

    All are of the same episodes, so each draw's weights serve every model, and a pair costs one subtraction. The upper
    end is the reversed pair's, negated. For one task and one sample, the interval leaves out 0 as the sign test does.
    """
    tail = (1 - shared_level(comparisons)) / 2
    draws = min(max(draws, round(DRAWS_IN_A_TAIL / tail)), MOST_DRAWS)
    models = list(dict.fromkeys(model for pair in pairs for model in pair))
    *scores, unseen = _draw_scores(models, draws)
    drawn, place = dict(zip(models, scores, strict=True)), int(tail * draws)
    return [float(np.partition(drawn[one] - drawn[other] - unseen, place)[place]) for one, other in pairs]


def _draw_scores(models: Sequence[Rates], draws: int) -> np.ndarray:
    """Return (models + 1, draws): each model's score in each draw, and last the weight of the unseen episodes."""
    random, tasks = np.random.default_rng(SEED), len(models[0])
    scores = np.zeros((len(models) + 1, draws), np.float32)
    for task in zip(*models, strict=True):
        rates = np.array(task, np.float32)  # (models, episodes)
        episodes = rates.shape[1]
        for block in np.split(scores, range(BLOCK, draws, BLOCK), axis=1):
            weights = random.standard_exponential((episodes, block.shape[1]), np.float32)
            unseen = random.standard_gamma(unseen_weight(tasks, episodes), block.shape[1], np.float32)
            total = tasks * (weights.sum(axis=0) + unseen)
            block[:-1] += rates @ (weights / total)
            block[-1] += unseen / total
    return scores
