"""Matching the files in a folder to a suite's episodes, by name and never by order."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path

from wmbench.errors import WmbenchError
from wmbench.files import list_files
from wmbench.suite.suite import Episode, Suite

_NAME = re.compile(r"episode_([0-9]+)(?:_seed([0-9]+))?", re.IGNORECASE)
_NOT_EPISODES = ("pose.jsonl", "manifest.jsonl")  # RoboWM-Bench's object poses, and what `wmbench inputs` writes


@dataclass(frozen=True, eq=False)
class Slot:
    """One row of a run: a sample of an episode, and its file if there is one."""

    episode: Episode
    sample: int
    path: Path | None


@dataclass(frozen=True)
class Discovery:
    slots: list[Slot]
    unmatched: list[Path]  # files of the right type that belong to no episode


def discover(folder: Path, suite: Suite, tasks: Sequence[str], suffixes: Collection[str]) -> Discovery:
    """Find `<task>/episode_000003[_seed2]<suffix>` in `folder`, for the episodes of `tasks` or of all."""
    episodes = suite.select(tasks)
    by_key = {(episode.task.name, episode.number): episode for episode in suite.episodes}
    found: dict[Episode, dict[int, Path]] = {episode: {} for episode in suite.episodes}
    unmatched = []
    for path in list_files(folder, suffixes):
        if path.name in _NOT_EPISODES:
            continue
        match, parent = _NAME.fullmatch(path.stem), path.absolute().parent.name
        episode = by_key.get((suite.aliases.get(parent, parent), int(match[1]))) if match else None
        # A deeper file may well be another model's.
        if match is None or episode is None or len(path.relative_to(folder).parts) > 2:
            unmatched.append(path)
            continue
        other = found[episode].setdefault(int(match[2] or 0), path)
        if other != path:
            raise WmbenchError(
                f"{other} and {path} are the same sample of one episode. Move one away, or number them _seed1, _seed2."
            )
    # Every episode owes as many samples as the fullest has, so that leaving out a bad one never helps.
    fullest = max((found[episode] for episode in episodes), key=len)
    if not fullest:
        example = f"{episodes[0].stem}{next(iter(suffixes))}"
        others = f", unlike {unmatched[0]}" if unmatched else ""
        raise WmbenchError(f"{folder} holds nothing to score for {suite.name}. Name files like {example}{others}.")
    slots = []
    for episode in episodes:
        samples = found[episode]
        unused = (n for n in chain(sorted(fullest), count(max(fullest) + 1)) if n not in samples)
        owed = [*samples, *islice(unused, len(fullest) - len(samples))]
        slots += [Slot(episode, sample, samples.get(sample)) for sample in sorted(owed)]
    return Discovery(slots, unmatched)
