"""Measures by simulation how often the intervals hold the truth, and prints the tables of analysis.md."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

import numpy as np

from wmbench.utils.stats.bootstrap import suite_interval
from wmbench.utils.stats.paired import lower_ends
from wmbench.utils.stats.rates import Interval, Tally, rate, task_interval, weigh_equally, wilson

TRIALS = 1000
DRAWS = 4000  # of each bootstrap, where the commands take 20,000
EPISODES = {"robot": [10, 10, 10, 10, 5, 3, 10, 10], "human": [10, 10, 10, 10, 10, 10, 11, 10, 11, 12]}
SCORES = [  # the suite, the true rates' name and values, and the samples an episode
    ("robot", "all 1%", [0.01] * 8, 1),
    ("robot", "all 5%", [0.05] * 8, 1),
    ("robot", "all 20%", [0.2] * 8, 1),
    ("robot", "all 50%", [0.5] * 8, 1),
    ("robot", "all 50%", [0.5] * 8, 3),
    ("robot", "all 98%", [0.98] * 8, 3),
    ("robot", "2% and 98% in turn", [0.02, 0.98] * 4, 3),
    ("robot", "0%, but 40% on the task of 3 episodes", [0, 0, 0, 0, 0, 0.4, 0, 0], 1),
    ("human", "all 2%", [0.02] * 10, 3),
    ("human", "5% to 95%", list(np.linspace(0.05, 0.95, 10)), 1),
    ("human", "5% to 95%", list(np.linspace(0.05, 0.95, 10)), 3),
]
PAIRS = [  # the suite, each model's true rate, and the samples an episode
    ("robot", [0.05, 0.05], 1),
    ("robot", [0.5, 0.5], 1),
    ("robot", [0.5, 0.5], 3),
    ("human", [0.5, 0.5], 3),
    ("robot", [0.5] * 5, 1),
    ("robot", [0.55, 0.45], 3),
    ("robot", [0.6, 0.4], 3),
    ("robot", [0.65, 0.35], 3),
    ("human", [0.6, 0.4], 3),
]
random = np.random.default_rng(0)


def episodes(chance: float, count: int, samples: int, likeness: float = 0.5) -> list[Tally]:
    """Each episode has its own chance, so that two of its samples have the correlation `likeness`."""
    spread = (1 - likeness) / likeness
    chances = random.beta(chance * spread, (1 - chance) * spread, count) if 0 < chance < 1 else [chance] * count
    return [(int(successes), samples) for successes in random.binomial(samples, chances)]


def holds(intervals: Sequence[Interval], truth: float) -> float:
    return fmean(low - 1e-9 <= truth <= high + 1e-9 for low, high in intervals)


def percentile_bootstrap(tasks: Sequence[Sequence[Tally]]) -> Interval:
    rates = [np.array([rate([episode]) for episode in task]) for task in tasks]
    means = np.mean([random.choice(task, (1000, len(task))).mean(axis=1) for task in rates], axis=0)
    return float(np.quantile(means, 0.025)), float(np.quantile(means, 0.975))


def line(*cells: object) -> None:
    print("| " + " | ".join(f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in cells) + " |")


def header(*names: str) -> None:
    print()
    line(*names)
    print("|---" * len(names) + "|")


def one_task() -> None:
    header("Episodes", "Samples", "Correlation", "Mean", "Lowest", "Mean, taking samples as independent")
    for count, samples, likeness in [(n, *rest) for n in (3, 10) for rest in ((1, 0.5), (3, 0.2), (3, 0.8), (10, 0.5))]:
        ours, naive = [], []
        for chance in (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5):
            tasks = [episodes(chance, count, samples, likeness) for _ in range(TRIALS)]
            ours.append(holds([task_interval(task) for task in tasks], chance))
            naive.append(holds([wilson(rate(task), count * samples) for task in tasks], chance))
        line(count, samples, f"{likeness:g}" if samples > 1 else "-", fmean(ours), min(ours), fmean(naive))


def scores() -> None:
    header("Suite", "True rates", "Samples", "Coverage", "Mean width", "Percentile bootstrap")
    for suite, name, chances, samples in SCORES:
        sizes = list(zip(chances, EPISODES[suite], strict=True))
        runs = [[episodes(chance, count, samples) for chance, count in sizes] for _ in range(TRIALS)]
        ours, plain = [suite_interval(run, draws=DRAWS) for run in runs], [percentile_bootstrap(run) for run in runs]
        width = fmean(high - low for low, high in ours)
        line(suite, name, samples, holds(ours, fmean(chances)), width, holds(plain, fmean(chances)))


def comparisons() -> None:
    header("Suite", "True rates", "Samples", "Any pair told apart", "All intervals hold")
    for suite, chances, samples in PAIRS:
        couples, apart, held = list(combinations(range(len(chances)), 2)), [], []
        for _ in range(TRIALS if len(couples) == 1 else TRIALS // 5):
            runs = [[episodes(chance, count, samples) for count in EPISODES[suite]] for chance in chances]
            rates = [tuple(tuple(rate([episode]) for episode in task) for task in run) for run in runs]
            ends = lower_ends(
                [(rates[a], rates[b]) for pair in couples for a, b in (pair, pair[::-1])], len(couples), DRAWS
            )
            found = [(low, -negated) for low, negated in zip(ends[::2], ends[1::2], strict=True)]
            apart.append(holds(found, 0) < 1)
            held.append(holds(found, chances[0] - chances[1]) == 1)
        line(suite, ", ".join(f"{chance:.0%}" for chance in chances), samples, fmean(apart), fmean(held))


def uneven() -> None:
    header("True rates", "A task's coverage", "The score's coverage")
    for chance in (0.05, 0.2, 0.5):
        runs = [
            [
                weigh_equally([episodes(chance, 1, int(samples))[0] for samples in random.choice([1, 3, 10], count)])
                for count in EPISODES["robot"]
            ]
            for _ in range(TRIALS)
        ]
        of_tasks, of_suites = [task_interval(run[0]) for run in runs], [suite_interval(run, DRAWS) for run in runs]
        line(f"all {chance:.0%}", holds(of_tasks, chance), holds(of_suites, chance))


if __name__ == "__main__":
    one_task()
    scores()
    comparisons()
    uneven()
