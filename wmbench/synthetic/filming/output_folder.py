"""The folder of filmed episodes. It belongs to one call, which may be repeated to go on."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from wmbench.inputs.suite.generate import write_suite
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.schema import MOST_DRAWN
from wmbench.inputs.suite.suite import Suite
from wmbench.scoring.results.lock import LOCK, locked
from wmbench.scoring.results.output_folder import writing
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import make_folder, read_text, write_json

FORMAT_VERSION = 1
CALL, SUITE = "call.json", "suite"


def select_tasks(suite: Suite, asked: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the tasks asked for, or else all that have an expert, and a sentence on those that are left out."""
    has_expert = {episode.task.name: bool(episode.expert) for episode in suite.select(asked)}
    tasks = [task for task, has in has_expert.items() if has]
    lacking = ", ".join(task for task, has in has_expert.items() if not has)
    if lacking and (asked or not tasks):
        raise WmbenchError(
            f"Nothing can be filmed of {lacking} in {suite.folder}: that needs an `expert` in the task file."
        )
    return tasks, [f"Left out, for lack of an `expert`: {lacking}."] if lacking else []


def describe_call(command: str, suite: Suite, seed: int, tasks: Sequence[str]) -> dict[str, Any]:
    """Describe a call for `call.json`. The suite's hash leaves out the experts, which decide what is filmed."""
    experts = digest({episode.task.name: episode.expert for episode in suite.select(tasks)})[:16]
    source = {"suite": suite.name, "suite_sha256": suite.sha256, "seed": seed, "tasks": list(tasks), "expert": experts}
    return {"command": command, **source}


def claim_folder(out: Path, work: Path, call: Mapping[str, Any]) -> AbstractContextManager[None]:
    """Check a call's seed and episodes, and hold its folder as `hold_folder` does."""
    if call["seed"] < 0 or not 1 <= call["episodes"] <= MOST_DRAWN:
        raise WmbenchError(f"The seed cannot be negative, and the episodes of a task must be 1 to {MOST_DRAWN}.")
    return hold_folder(out, work, call)


@contextmanager
def hold_folder(out: Path, work: Path, call: Mapping[str, Any]) -> Iterator[None]:
    """Hold `out` against other processes, and record the `call` in its folder `work`, which may be `out` itself."""
    call = json.loads(json.dumps({"format_version": FORMAT_VERSION, **call}))
    _check(out, work, call)
    make_folder(work)
    with writing(out), locked(work, out):
        _check(out, work, call)
        write_json(work / CALL, call)
        yield


def run_folder(work: Path, options: Mapping[str, Any]) -> tuple[Path, dict[str, Any]]:
    """Return the folder in `work` for a run with these options of `score`, and those of them that are given."""
    given: dict[str, Any] = {name: value for name, value in options.items() if value}
    given |= {name: value.resolve() for name, value in given.items() if isinstance(value, Path)}
    return work / (f"run-{digest(given)[:8]}" if given else "run"), given


def read_call(work: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(read_text(work / CALL)))
    except (ValueError, TypeError) as error:
        raise WmbenchError(f"{work / CALL} does not describe a call of wmbench. Choose another --out.") from error


def draw_suite(
    suite: Suite, work: Path, seed: int, episodes: int, tasks: Sequence[str], *, hands: bool = True
) -> Suite:
    """Draw the episodes to film, as a suite in `work`. It appears whole or not at all."""
    if not (work / SUITE).exists():
        unfinished = work / f".{SUITE}"
        shutil.rmtree(unfinished, ignore_errors=True)
        write_suite(suite, unfinished, seed, episodes, tasks, hands=hands)
        unfinished.rename(work / SUITE)
    return load_suite(work / SUITE)


def _check(out: Path, work: Path, call: Mapping[str, Any]) -> None:
    if (work / CALL).exists():
        earlier = read_call(work)
        if key := next((key for key in call if earlier.get(key) != call[key]), None):
            raise WmbenchError(f"{out} was begun with another {key} ({earlier.get(key)}). Choose another --out.")
    elif out.is_dir() and any(path not in (work, work / LOCK) for path in out.rglob("*")):
        raise WmbenchError(f"{out} is not empty, and wmbench {call['command']} did not write it. Choose another --out.")
