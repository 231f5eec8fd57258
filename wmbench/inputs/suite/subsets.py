"""Fixed parts of a suite, on which a score is complete: `lite`, and any list of episodes."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.utils.errors import WmbenchError

LITE = "lite"
LITE_SIZE = 60  # episodes, about. Published scores rest on this and on `lite_episodes`, so neither may change.


@dataclass(frozen=True)
class Subset:
    """Episodes of one suite. The same episodes always have the same name, however they were given."""

    suite: Suite
    name: str | None  # `lite`, or `list-` and a hash; None for the whole suite
    episodes: tuple[Episode, ...]  # in the suite's order

    @classmethod
    def of(cls, suite: Suite, episodes: Iterable[Episode] | None = None) -> Subset:
        """Name these episodes of a suite, or take all. Examples count for nothing, so they do not change a name."""
        chosen = set(suite.episodes if episodes is None else episodes)
        ordered = tuple(episode for episode in suite.episodes if episode in chosen)
        if _scored(ordered) == _scored(suite.episodes):
            return cls(suite, None, suite.episodes)
        if _scored(ordered) == _scored(lite_episodes(suite)):
            return cls(suite, LITE, ordered)
        stems = "\n".join(sorted(episode.stem for episode in _scored(ordered)))
        return cls(suite, f"list-{hashlib.sha256(stems.encode()).hexdigest()[:8]}", ordered)

    def select(self, tasks: Sequence[str] = ()) -> list[Episode]:
        """List its episodes of `tasks`, given by name or alias, or of all tasks."""
        wanted = set(self.suite.select(tasks))
        found = [episode for episode in self.episodes if episode in wanted]
        if lacking := {self.suite.task_name(task) for task in tasks} - {episode.task.name for episode in found}:
            raise WmbenchError(f"The subset has no episode of {min(lacking)}. Add one, or leave that --task out.")
        return found


def lite_episodes(suite: Suite) -> list[Episode]:
    """Take equally many episodes of each task, at even steps, since neighbours often share their objects.

    The variants of a layout stay together, so that every factor and both instructions are there.
    """
    scored = _scored(suite.episodes)
    if len(scored) <= LITE_SIZE:
        return scored
    tasks = [suite.select([name]) for name, task in suite.tasks.items() if not task.example]
    each = max(LITE_SIZE // len(tasks), 1)
    return [episode for episodes in tasks for episode in _take_layouts(episodes, each)]


def _take_layouts(episodes: Sequence[Episode], about: int) -> list[Episode]:
    layouts = list(dict.fromkeys(episode.layout for episode in episodes))
    count = max(about * len(layouts) // len(episodes), 1)
    chosen = {layouts[(2 * step + 1) * len(layouts) // (2 * count)] for step in range(count)}
    return [episode for episode in episodes if episode.layout in chosen]


def _scored(episodes: Iterable[Episode]) -> list[Episode]:
    return [episode for episode in episodes if not episode.task.example]
