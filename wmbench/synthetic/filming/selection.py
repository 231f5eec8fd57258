"""Which tasks can be filmed, and which fault an episode is filmed with."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from numpy.random import Generator

from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.synthetic.experts.execution import Performance
from wmbench.synthetic.experts.takes import Take, make_take
from wmbench.utils.errors import WmbenchError


def performed_tasks(suite: Suite, asked: Sequence[str]) -> list[str]:
    """Those asked for, which must have an expert, or else all that have one. In the suite's order."""
    has_expert = {episode.task.name: bool(episode.expert) for episode in suite.select(asked)}
    lacking = [task for task, has in has_expert.items() if not has]
    if lacking and (asked or len(lacking) == len(has_expert)):
        raise WmbenchError(
            f"Nothing can be filmed of {', '.join(lacking)} in {suite.folder}: that needs an `expert` in the task file."
        )
    return [task for task, has in has_expert.items() if has]


def left_out(suite: Suite, asked: Sequence[str], performed: Sequence[str]) -> list[str]:
    """A sentence on the tasks that `performed_tasks` passed over, if it did."""
    lacking = [] if asked else [name for name in suite.tasks if name not in performed]
    return [f"Left out, for lack of an `expert`: {', '.join(lacking)}."] if lacking else []


def spoiled_takes(
    episode: Episode, solved: Performance, kinds: Sequence[str], turn: int, rng: Generator
) -> Iterator[Take]:
    """One of each kind that applies: first that whose turn it is, then the others in any order."""
    due = kinds[turn % len(kinds)]
    for kind in (due, *map(str, rng.permutation([kind for kind in kinds if kind != due]))):
        if take := make_take(episode, kind, rng, solved):
            yield take
