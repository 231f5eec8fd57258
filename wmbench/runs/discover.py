"""Matching the files in a folder to a suite's episodes, by name and never by order."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path

from wmbench.errors import WmbenchError
from wmbench.files import list_files
from wmbench.runs.names import is_by_product, read_name
from wmbench.suite.suite import Episode, Suite


@dataclass(frozen=True, eq=False)
class Slot:
    """One row of a run: a sample of an episode, and its file if there is one."""

    episode: Episode
    sample: int
    path: Path | None
    model: str | None = None  # if the file's name tells it


@dataclass(frozen=True)
class Discovery:
    slots: list[Slot]
    unmatched: list[Path]  # files of the right type that belong to no episode
    other_models: list[str] = field(default_factory=list)  # whose files were passed over


def discover(
    folder: Path, suite: Suite, tasks: Sequence[str], suffixes: Collection[str], model: str | None = None
) -> Discovery:
    """Find the files in `folder` for the episodes of `tasks`, or of all. Names that tell a model must tell `model`."""
    episodes = suite.select(tasks)
    files, unmatched = _match(folder, suite, suffixes)
    files = [file for file in files if file.episode in episodes]
    if not files:
        example = f"{episodes[0].stem}{next(iter(suffixes))}"
        others = f", unlike {unmatched[0]}" if unmatched else ""
        raise WmbenchError(f"{folder} holds nothing to score for {suite.name}. Name files like {example}{others}.")
    chosen = _of_model(files, model, folder)
    found: dict[Episode, dict[int, Slot]] = {episode: {} for episode in episodes}
    for file in chosen:
        other = found[file.episode].setdefault(file.sample, file)
        if other is not file:
            way_out = "Move one away" + ("" if file.model or other.model else ", or number them _seed1, _seed2")
            raise WmbenchError(f"{other.path} and {file.path} are the same sample of one episode. {way_out}.")
    return Discovery(_with_missing(found), unmatched, sorted(_models(files) - _models(chosen)))


def _match(folder: Path, suite: Suite, suffixes: Collection[str]) -> tuple[list[Slot], list[Path]]:
    by_key = {(episode.task.name, episode.number): episode for episode in suite.episodes}
    files, unmatched = [], []
    for path in list_files(folder, suffixes):
        if is_by_product(path):
            continue
        name = read_name(path, folder)
        episode = by_key.get((suite.aliases.get(name.task, name.task), name.episode)) if name else None
        if name and episode:
            files.append(Slot(episode, name.sample, path, name.model))
        else:
            unmatched.append(path)
    return files, unmatched


def _models(files: Sequence[Slot]) -> set[str]:
    return {file.model for file in files if file.model}


def _of_model(files: list[Slot], model: str | None, folder: Path) -> list[Slot]:
    """The files to score. Plain names tell no model, so they are those of whichever is named."""
    models = ", ".join(sorted(_models(files)))
    if model is None:
        makers: dict[Episode, str | None] = {}
        if any(makers.setdefault(file.episode, file.model) != file.model for file in files):
            plain = "" if all(file.model for file in files) else ", or any other name for the episode_* files"
            raise WmbenchError(f"{folder} holds several models' videos of an episode. Give --model: {models}{plain}.")
        return files
    chosen = [file for file in files if file.model in (model, None)]
    if not chosen:
        raise WmbenchError(f"{folder} holds no videos to score of the model '{model}'. Choose from: {models}.")
    return chosen


def _with_missing(found: Mapping[Episode, Mapping[int, Slot]]) -> list[Slot]:
    """Every episode owes as many samples as the fullest has, so that leaving out a bad one never helps."""
    counted = [sorted(samples) for episode, samples in found.items() if not episode.task.example]
    fullest = max(counted, key=len, default=[]) or [0]
    slots = []
    for episode, samples in found.items():
        unused = (n for n in chain(fullest, count(fullest[-1] + 1)) if n not in samples)
        owed = [*samples, *islice(unused, 0 if episode.task.example else len(fullest) - len(samples))]
        slots += [samples.get(sample) or Slot(episode, sample, None) for sample in sorted(owed)]
    return slots
