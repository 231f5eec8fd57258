"""The run folder: `run.json`, `results.jsonl`, `summary.json` and each episode's actions."""

from __future__ import annotations

import json
import platform
import re
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import distributions
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from wmbench.errors import WmbenchError
from wmbench.files import make_folder, read_text, write_json, write_text
from wmbench.runs.row import Row
from wmbench.runs.summary import summarise

FORMAT_VERSION = 1
INFO, RESULTS, SUMMARY = "run.json", "results.jsonl", "summary.json"
EPISODES = "episodes"
UNFINISHED = ".unfinished"  # a run writes here, so that an interruption leaves an earlier one whole
DEFAULT_PARENT = Path("runs")
_PACKAGES = ("wmbench", "av", "franky-sim", "mujoco", "numpy", "opencv-python-headless", "pin", "scipy", "torch")
_PARTS = ("engine", "extractor", "weights", "hand_tracker", "hand_models")
# A setting that an older run lacks is None.
_IDENTITY = ("command", "input", "model", "suite", "tasks", "episode", "fps", *_PARTS)


@dataclass(frozen=True)
class Run:
    """A finished run."""

    folder: Path
    info: dict[str, Any]  # the content of run.json
    rows: tuple[Row, ...]

    @property
    def summary(self) -> dict[str, Any]:
        """The content of summary.json."""
        summary = summarise(self.rows, self.info["settings"].get("model"))
        summary["partial"] |= bool(self.info.get("omitted_episodes"))  # one episode's rate is not its task's
        return {"format_version": FORMAT_VERSION, "omitted_tasks": self.info["omitted_tasks"], **summary}


def package_versions() -> dict[str, str]:
    found = {name: package.version for name in _PACKAGES for package in distributions(name=name)}
    return {"python": platform.python_version(), **found}


def begin_run(out: Path | None, settings: dict[str, Any]) -> Path:
    """The folder for a run. An earlier run in `out` is replaced only by a repeat of the same command."""
    if out is None:
        return _new_folder(settings)
    check_replaceable(out, settings)
    make_folder(out)
    shutil.rmtree(out / UNFINISHED, ignore_errors=True)
    return out


def check_replaceable(out: Path, settings: dict[str, Any]) -> None:
    """Raise if a run with these settings, which may be only some, would destroy anything else in `out`."""
    if (out / INFO).exists():
        earlier = _read_info(out)["settings"]
        for key in _IDENTITY:
            if key in settings and earlier.get(key) != settings[key]:
                raise WmbenchError(f"{out} holds a run with another {key} ({earlier.get(key)}). Choose another --out.")
    elif taken := [name for name in (RESULTS, SUMMARY, EPISODES) if (out / name).exists()]:
        raise WmbenchError(f"{out} is not a run folder, and its {taken[0]} would be lost. Choose another --out.")
    elif blocking := next((path for path in (out, *out.parents) if path.is_file()), None):
        raise WmbenchError(f"Cannot create the folder {out}: {blocking} is a file.")


def is_output(path: Path, source: Path) -> bool:
    """Whether a file in the folder `source` belongs to a run that was written there, or further down."""
    relative = path.relative_to(source)
    own = relative.parts[0] in (INFO, RESULTS, SUMMARY, EPISODES)
    folders = [source / above for above in relative.parents if above.parts or own]
    return any((folder / INFO).is_file() and (folder / RESULTS).is_file() for folder in folders)


def _new_folder(settings: dict[str, Any]) -> Path:
    label = re.sub(r"[^\w.-]+", "_", f"{settings['model'][:60]}-{settings['suite']}").lstrip(".")
    name = f"{label}-{datetime.now():%Y%m%d-%H%M%S}"
    make_folder(DEFAULT_PARENT)
    for attempt in count(1):
        folder = DEFAULT_PARENT / (name if attempt == 1 else f"{name}-{attempt}")
        try:
            folder.mkdir()
            break
        except FileExistsError:
            continue
    return folder


def finish_run(folder: Path, details: dict[str, Any], rows: Sequence[Row]) -> Run:
    created = datetime.now(UTC).isoformat(timespec="seconds")
    info = {"format_version": FORMAT_VERSION, "created": created, **details, "versions": package_versions()}
    run = Run(folder, info, tuple(rows))
    write_json(folder / INFO, info)
    shutil.rmtree(folder / EPISODES, ignore_errors=True)
    if (folder / UNFINISHED).exists():
        (folder / UNFINISHED / EPISODES).rename(folder / EPISODES)
        (folder / UNFINISHED).rmdir()
    write_text(folder / RESULTS, "".join(json.dumps(asdict(row)) + "\n" for row in rows))
    write_json(folder / SUMMARY, run.summary)
    return run


def load_run(folder: Path | str) -> Run:
    """The run that `score`, `execute` or `demo` wrote to `folder`."""
    folder = Path(folder)
    info, parser, rows = _read_info(folder), TypeAdapter(Row), []
    for number, line in enumerate(read_text(folder / RESULTS).splitlines(), 1):
        try:
            rows += [parser.validate_python(json.loads(line))] if line.strip() else []
        except ValueError as error:
            raise WmbenchError(f"{folder / RESULTS}, line {number}, is not a row of results.") from error
    if not rows:
        raise WmbenchError(f"{folder / RESULTS} is empty.")
    return Run(folder, info, tuple(rows))


def _read_info(folder: Path) -> dict[str, Any]:
    try:
        info = json.loads(read_text(folder / INFO))
        if info["format_version"] > FORMAT_VERSION:
            raise WmbenchError(f"{folder} was written by a newer wmbench. Upgrade to read it.")
        return {**info, "settings": dict(info["settings"])}
    except (ValueError, KeyError, TypeError) as error:
        raise WmbenchError(f"{folder / INFO} does not describe a wmbench run.") from error
