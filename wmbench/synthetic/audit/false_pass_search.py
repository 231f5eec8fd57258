"""The hunts for false passes, with actions that any video could give."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from wmbench.core.actions import Actions
from wmbench.inputs.suite.suite import Episode
from wmbench.synthetic.audit import perturbed_experts, random_motions
from wmbench.synthetic.audit.flaw import Flaw
from wmbench.synthetic.audit.trials import RANDOM_JOINTS, EpisodeAudit
from wmbench.synthetic.experts.execution import Execution, plan_to_actions
from wmbench.synthetic.experts.script import Plan

HUNTS: dict[str, Callable[[EpisodeAudit, Generator], Iterator[tuple[str, Plan | Actions]]]] = {
    "flailing": random_motions.flailing,
    "sweeping": random_motions.sweeping,
    "throwing": random_motions.throwing,
    "never_releasing": perturbed_experts.never_releasing,
    "wrong_object": perturbed_experts.wrong_object,
    "wrong_place": perturbed_experts.wrong_place,
    "opposite": perturbed_experts.opposite,
    "instant": perturbed_experts.instant,
    "half_done": perturbed_experts.half_done,
    "spoiling": random_motions.spoiling,
    "carrying": perturbed_experts.carrying,
    RANDOM_JOINTS: random_motions.random_joints,
    "restless": random_motions.restless,
}


def hunt(audit: EpisodeAudit, name: str) -> Iterator[tuple[Flaw | None, Execution]]:
    """Yield each trial of a hunt, and if it is a false pass, why. Nothing is tried where doing nothing passes."""
    if audit.idle.verdict.success:
        return
    rng = np.random.default_rng([zlib.crc32(f"{audit.task.name}/{name}".encode()), audit.episode.number])
    for words, plan in HUNTS[name](audit, rng):
        trial = audit.run(plan if isinstance(plan, Actions) else plan_to_actions(audit.scene, plan))
        yield next(audit.false_pass(name, words, trial.rollout), None) if trial.verdict.success else None, trial


def assign_hunts(episodes: Sequence[Episode], each: int | None) -> dict[Episode, list[str]]:
    """Share out one task's episodes: a hunt gets `each` of them, far apart, and the next hunt their neighbours."""
    count = len(episodes)
    each = count if each is None else min(each, count)
    chosen: dict[Episode, list[str]] = {episode: [] for episode in episodes}
    for first, name in enumerate(HUNTS):
        for turn in range(each):
            chosen[episodes[(first + turn * count // each) % count]].append(name)
    return chosen
