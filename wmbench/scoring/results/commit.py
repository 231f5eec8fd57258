"""Replacing a run's files all together.

A run writes only below `.unfinished`. Renaming that folder is the one step that makes it the result. Its content is
then moved into place, and if the run is killed meanwhile, whoever opens the folder next moves the rest.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import time
from collections.abc import Mapping
from pathlib import Path

from wmbench.scoring.results.call_log import CALLS
from wmbench.scoring.results.episode_folder import ACTIONS, EVIDENCE, MOTION, RECORD, SETUP, TRACE, VIDEO
from wmbench.scoring.results.lock import BusyError, locked
from wmbench.scoring.results.stale_outputs import withdraw
from wmbench.utils.errors import WmbenchError

INFO, RESULTS, SUMMARY = "run.json", "results.jsonl", "summary.json"
EPISODES = "episodes"
UNFINISHED, FINISHING, _REPLACED = ".unfinished", ".finishing", ".replaced"
BEGUN = "begun.json"  # the settings of an unfinished run
POLL = 0.05  # s
_EPISODE_FOLDER = re.compile(r"episode_\d{6,}_seed\d+")
_EPISODE_FILES = (ACTIONS, SETUP, EVIDENCE, MOTION, RECORD, TRACE, CALLS, VIDEO)


def episode_folder(task: str, episode: int, sample: int) -> str:
    """Name the folder of one sample, relative to its run."""
    return f"{EPISODES}/{task}/episode_{episode:06d}_seed{sample}"


def commit(folder: Path, texts: Mapping[str, str]) -> None:
    """Make the unfinished episodes, with these files, the run. The caller holds the lock."""
    (folder / UNFINISHED / EPISODES).mkdir(exist_ok=True)
    for name, text in texts.items():
        with (folder / UNFINISHED / name).open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())  # some disks only now tell that they are full
    (folder / UNFINISHED).rename(folder / FINISHING)
    complete(folder)


def complete(folder: Path) -> None:
    """Do what is left of a commit, if anything. The caller holds the lock."""
    new = folder / FINISHING
    if new.is_dir():
        if (new / RESULTS).exists() and any(_text(folder / name) != _text(new / name) for name in (RESULTS, SUMMARY)):
            withdraw(folder, _text(folder / RESULTS), _text(new / RESULTS))
        if (new / EPISODES).exists() and os.path.lexists(folder / EPISODES):
            if _is_plain_folder(folder / EPISODES):
                _carry_over(folder / EPISODES, new / EPISODES)
            (folder / EPISODES).rename(new / _REPLACED)
        for name in (EPISODES, RESULTS, SUMMARY, INFO):
            if (new / name).exists():
                (new / name).replace(folder / name)
        shutil.rmtree(folder / _REPLACED, ignore_errors=True)
        new.rename(folder / _REPLACED)
    shutil.rmtree(folder / _REPLACED, ignore_errors=True)


def _carry_over(old: Path, new: Path, depth: int = 0) -> None:
    """Move whatever wmbench did not write, such as a user's notes, from the old episodes to the new."""
    own = (*_EPISODE_FILES, *_recorded_files(old)) if depth == 2 else ()
    for path in list(old.iterdir()):
        if _is_plain_folder(path) and (depth == 0 or (depth == 1 and _EPISODE_FOLDER.fullmatch(path.name))):
            _carry_over(path, new / path.name, depth + 1)
        elif path.name not in own and not (path.is_symlink() and (new / path.name).exists()):
            new.mkdir(parents=True, exist_ok=True)
            path.rename(new / path.name)


def _recorded_files(episode: Path) -> list[str]:
    """List the files that an episode's record names. One that was played in a loop may have more than the usual."""
    try:
        return list(json.loads(_text(episode / RECORD))["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return []


def _is_plain_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def is_half_moved(folder: Path) -> bool:
    return os.path.lexists(folder / FINISHING / INFO)


def settle(folder: Path) -> None:
    """Complete a commit for a reader, and wait if the run itself is still at it."""
    try:
        while is_half_moved(folder):
            try:
                with locked(folder):
                    complete(folder)
            except BusyError:
                time.sleep(POLL)
    except OSError as error:
        cause = f"was stopped while it finished, and cannot be completed: {error.strerror}"
        raise WmbenchError(f"{folder} {cause}. Copy it to where it can be written.") from error
