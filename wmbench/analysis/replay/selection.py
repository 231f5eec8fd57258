"""From a path, a task and numbers to the episodes that they name."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wmbench.analysis.ranking.find_runs import is_sweep
from wmbench.analysis.replay.episode import Source, Subject
from wmbench.scoring.discovery.file_names import Names
from wmbench.scoring.results.commit import EPISODES, FINISHING, INFO, UNFINISHED
from wmbench.scoring.results.episode_folder import ACTIONS, SETUP, StoredEpisode
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run, load_run
from wmbench.utils.errors import WmbenchError, unknown

Where = Run | Path | str  # a run, its folder, or an episode's folder


def choose(
    where: Where, task: str | None, episode: int | None, sample: int | None, suite: str | Path | None
) -> tuple[Source | None, list[Subject]]:
    """All that match; what is None matches any."""
    if not isinstance(where, Run) and not _is_run(Path(where)):
        source, subject = _in_folder(Path(where), suite)
        if task not in (None, subject.task) or episode not in (None, subject.episode):
            raise WmbenchError(f"{where} holds only {subject.label}. Leave the task and the episode out.")
        if sample not in (None, subject.sample):
            raise WmbenchError(f"{where} holds only sample {subject.sample}. Leave --sample out.")
        return source, [subject]
    source = Source(where if isinstance(where, Run) else load_run(where), suite)
    rows, scope = list(source.run.rows), str(source.run.folder)
    if task is not None:
        task = _task_name(source, task)
        rows, scope = [row for row in rows if row.task == task], f"{task} in {scope}"
    if episode is not None:
        rows, scope = _numbered(rows, "episode", episode, scope), f"episode {episode} of {scope}"
    if sample is not None:
        rows = _numbered(rows, "sample", sample, scope)
    return source, [source.subject(row) for row in rows]


def choose_one(
    where: Where, task: str | None, episode: int | None, sample: int | None, suite: str | Path | None
) -> tuple[Source | None, Subject]:
    """Without `sample`, the first that was scored."""
    source, subjects = choose(where, task, episode, sample, suite)
    subjects = [subject for subject in subjects if subject.stored] or subjects
    if len(tasks := {subject.task for subject in subjects}) > 1:
        raise WmbenchError(f"Name a task and an episode. The tasks are: {', '.join(sorted(tasks))}.")
    if len(numbers := {subject.episode for subject in subjects}) > 1:
        raise WmbenchError(f"Name an episode of {subjects[0].task}. Choose from: {_listed(numbers)}.")
    return source, min(subjects, key=lambda subject: subject.sample)


def enclosing_run(path: Path) -> Path | None:
    """The folder of the run among whose episodes `path` lies."""
    return next((up.parent for up in path.resolve().parents if up.name == EPISODES and _is_run(up.parent)), None)


def _is_run(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (INFO, UNFINISHED, FINISHING))


def _in_folder(folder: Path, suite: str | Path | None) -> tuple[Source | None, Subject]:
    """A folder that still lies in its run is taken with its row."""
    if not folder.is_dir():
        raise WmbenchError(f"{folder} is a file, not a folder." if folder.exists() else f"There is no folder {folder}.")
    if is_sweep(folder):
        raise WmbenchError(f"{folder} is a sweep. Name one of the runs in it.")
    if above := enclosing_run(folder):
        rows: Sequence[Row] = ()
        with suppress(WmbenchError):
            source = Source(load_run(above), suite)
            rows = source.run.rows
        for row in rows:
            if row.actions and (above / row.actions).parent == folder.resolve():
                return source, source.subject(row)
    stored = StoredEpisode(folder)
    if stored.setup:
        return None, Subject(stored.setup.task.name, stored.setup.episode, stored.setup.sample, stored, None)
    if (folder / ACTIONS).exists():
        raise WmbenchError(f"{folder} has no {SETUP}; earlier releases wrote none. Name its run, task and episode.")
    raise WmbenchError(f"{folder} is neither a run, which has a {INFO}, nor an episode's folder, which has an {SETUP}.")


def _task_name(source: Source, name: str) -> str:
    tasks = {row.task for row in source.run.rows}
    if name in tasks:
        return name
    if len(found := Names(tasks, source.aliases()).tasks_called(name) & tasks) == 1:
        return next(iter(found))
    raise unknown(f"task of {source.run.folder} called", name, tasks)


def _numbered(rows: list[Row], kind: str, number: int, scope: str) -> list[Row]:
    if found := [row for row in rows if getattr(row, kind) == number]:
        return found
    valid = _listed({getattr(row, kind) for row in rows})
    raise WmbenchError(f"There is no {kind} {number} of {scope}. Choose from: {valid}.")


def _listed(numbers: set[int]) -> str:
    return ", ".join(map(str, sorted(numbers)))
