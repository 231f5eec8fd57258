"""Hunting for false passes with actions that any video could give."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from wmbench.actions import Actions
from wmbench.audit import twisted, wild
from wmbench.audit.bench import RANDOM_JOINTS, Bench
from wmbench.audit.flaw import Flaw, Trial
from wmbench.experts.perform import actions_of
from wmbench.experts.script import Plan
from wmbench.suite.suite import Episode

HUNTS: dict[str, Callable[[Bench, Generator], Iterator[tuple[str, Plan | Actions]]]] = {
    "flailing": wild.flailing,
    "sweeping": wild.sweeping,
    "throwing": wild.throwing,
    "never_releasing": twisted.never_releasing,
    "wrong_object": twisted.wrong_object,
    "wrong_place": twisted.wrong_place,
    "opposite": twisted.opposite,
    "instant": twisted.instant,
    "half_done": twisted.half_done,
    "spoiling": wild.spoiling,
    "carrying": twisted.carrying,
    RANDOM_JOINTS: wild.random_joints,
    "restless": wild.restless,
}


def hunt(bench: Bench, name: str) -> Iterator[tuple[Flaw | None, Trial]]:
    """Each trial, and if it is a false pass, why. Nothing is tried where doing nothing passes."""
    if bench.idle.verdict.success:
        return
    rng = np.random.default_rng([zlib.crc32(f"{bench.task.name}/{name}".encode()), bench.episode.number])
    for words, plan in HUNTS[name](bench, rng):
        trial = bench.run(plan if isinstance(plan, Actions) else actions_of(bench.scene, plan))
        yield next(bench.false_pass(name, words, trial.rollout), None) if trial.verdict.success else None, trial


def spread(episodes: Sequence[Episode], each: int | None) -> dict[Episode, list[str]]:
    """The hunts of one task's episodes. A hunt gets `each` of them, far apart, and the next hunt their neighbours."""
    count = len(episodes)
    each = count if each is None else min(each, count)
    chosen: dict[Episode, list[str]] = {episode: [] for episode in episodes}
    for first, name in enumerate(HUNTS):
        for turn in range(each):
            chosen[episodes[(first + turn * count // each) % count]].append(name)
    return chosen
