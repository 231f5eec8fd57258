"""Replacing a run's files all together.

A run writes only below `.unfinished`. Renaming that folder is the one step that makes it the result. Its content is
then moved into place, and if the run is killed meanwhile, whoever opens the folder next moves the rest.
"""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Mapping
from pathlib import Path

from wmbench.errors import WmbenchError
from wmbench.runs.lock import try_lock

INFO, RESULTS, SUMMARY = "run.json", "results.jsonl", "summary.json"
EPISODES = "episodes"
UNFINISHED, FINISHING, _REPLACED = ".unfinished", ".finishing", ".replaced"
POLL = 0.05  # s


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
        if (new / EPISODES).exists() and os.path.lexists(folder / EPISODES):
            (folder / EPISODES).rename(new / _REPLACED)
        for name in (EPISODES, RESULTS, SUMMARY, INFO):
            if (new / name).exists():
                (new / name).replace(folder / name)
        shutil.rmtree(folder / _REPLACED, ignore_errors=True)
        new.rename(folder / _REPLACED)
    shutil.rmtree(folder / _REPLACED, ignore_errors=True)


def is_half_moved(folder: Path) -> bool:
    return os.path.lexists(folder / FINISHING / INFO)


def settle(folder: Path) -> None:
    """The same for a reader, who waits if the run itself is still at it."""
    try:
        while is_half_moved(folder):
            if lock := try_lock(folder):
                with lock:
                    complete(folder)
            else:
                time.sleep(POLL)
    except OSError as error:
        cause = f"was stopped while it finished, and cannot be completed: {error.strerror}"
        raise WmbenchError(f"{folder} {cause}. Copy it to where it can be written.") from error
