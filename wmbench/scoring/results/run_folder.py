"""The run folder: `run.json`, `results.jsonl`, `summary.json` and each episode's actions.

An episode's files are in `episodes/<task>/episode_000003_seed0/`. Its `record.json` holds its row and what that was
made from. `robot-<hash>/` has the model and meshes of a robot of your own, and `looks/` the surfaces and
textures of objects from files. A finished run needs no hidden file.
`run.json` is of format version 2 (1 had absolute paths), and has:

    settings: The call. A run is replaced only by one with the same, apart from `samples`, `fragility` and `panel`.
        Its `subset` is `lite`, `list-` with a hash of the episodes, or null for the whole suite.
        A run of `wmbench baseline` names its kind in `baseline`. One of `wmbench policy` has the `command` policy,
        with `policy`, `policy_options`, `control`, `rate`, `cameras`, `width`, `max_steps` and `chunk`. So has
        one of `agent`, with its `budget` and `coach`, and one of `plan`, whose `budget` is `videos`.
    policy_revision: Only for a policy: the hash of its code, options and weights.
    suite_sha256, scenes_sha256: The hash of the suite, and of the one that it is `like`.
    extractor, engine, models_sha256, versions: What both say of themselves, a third party's files, and the packages.
    calibration, labelled: The rendered and the labelled ceilings that fit, with counts as [count, out of].
    fragility: Null, or the `repeats`, and the offsets' size in metres `across` and `along` the line of sight.
    aliases, archived: The aliases of its paths; the files that are gone, and whose results were kept.
    unmatched, ambiguous, other_models, omitted_tasks, omitted_episodes, refused_tasks: What was left out.
    robot, left_out: Only for another robot than `franka`: its name, and the tasks that it cannot do, with reasons.
    generation: Only for `evaluate`: the `model`, its `revision` and `settings`, and what its `videos` were given.
    cases, cases_sha256, splats, reexecuted: Only for probes, a captured scene, and `reexecute`'s first run.
"""

from __future__ import annotations

import json
import os
import platform
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from wmbench.inputs.plugins import STANDARD_OPTIONS
from wmbench.scoring.results.commit import (
    BEGUN,
    EPISODES,
    FINISHING,
    INFO,
    RESULTS,
    SUMMARY,
    UNFINISHED,
    commit,
    is_half_moved,
    settle,
)
from wmbench.scoring.results.portable_paths import with_paths, without_paths
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.stale_outputs import REPLAYS, SELECTED
from wmbench.scoring.results.summary import summarise
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text
from wmbench.utils.formats import check_format

FORMAT_VERSION = 2  # of run.json, whose paths were absolute in 1
SUMMARY_VERSION = 1
REPORT_MARK = "wmbench-report.txt"  # in the folder of a report's files
POLICY = "policy"  # the `command` of a run whose episodes were played in a loop
OF_THE_LOOP = ("max_steps", "world", "coach", "budget")  # its settings that are not the player's own choice
_PACKAGES = (
    "wmbench",
    "av",
    "franky-sim",
    "mujoco",
    "numpy",
    "onnxruntime",
    "opencv-python-headless",
    "scipy",
    "torch",
)
_PLUGINS = ("engine", "extractor", *STANDARD_OPTIONS, "options")
# The settings that make a command. One that a run lacks is None.
_IDENTITY = (
    *("command", "input", "model", "suite", "subset", "tasks", "episode", "fps", "baseline", *_PLUGINS),
    *("policy", "policy_options", "control", "rate", "cameras", "width", "chunk", "suite_sha256", *OF_THE_LOOP),
)


@dataclass(frozen=True)
class Run:
    """A finished run: its `folder`, the `info` of its run.json, a row for each sample, and their `summary`."""

    folder: Path
    info: dict[str, Any]  # the content of run.json, with its paths made absolute
    rows: tuple[Row, ...]

    @property
    def counted_rows(self) -> list[Row]:
        """The rows that its rates are of.

        Unless `samples` is stated, an episode that has a file owes no other but those which a manifest lists. Release
        3a75079 stored `missing` rows up to the fullest episode's number.
        """
        stated = self.info["settings"].get("samples")
        filled = {(row.task, row.episode) for row in self.rows if row.status != "missing" and not stated}
        return [
            row for row in self.rows if row.status != "missing" or row.source or (row.task, row.episode) not in filled
        ]

    @property
    def has_videos(self) -> bool:
        """Whether its motions were read from videos, or are shown in those of a world model."""
        settings = self.info["settings"]
        return settings.get("command") not in ("execute", POLICY) or bool(settings.get("world"))

    @property
    def is_of_policy(self) -> bool:
        """Whether its episodes were played in a loop."""
        return bool(self.info["settings"].get("command") == POLICY)

    @property
    def summary(self) -> dict[str, Any]:
        """The content of summary.json."""
        summary = summarise(self.counted_rows, self.info["settings"].get("model"))
        summary["partial"] |= any(self.info.get(key) for key in ("omitted_tasks", "omitted_episodes", "refused_tasks"))
        heading = {"subset": self.info["settings"].get("subset"), "omitted_tasks": self.info["omitted_tasks"]}
        return {"format_version": SUMMARY_VERSION, **heading, **summary}


@cache
def package_versions() -> dict[str, str]:
    found = {name: package.version for name in _PACKAGES for package in distributions(name=name)}
    return {"python": platform.python_version(), **found}


def difference(earlier: Mapping[str, Any], settings: Mapping[str, Any]) -> str | None:
    """Name the first of `settings`, which may be only some, that makes it another command than the `earlier`."""
    return next((key for key in _IDENTITY if key in settings and earlier.get(key) != settings[key]), None)


def is_run_of(folder: Path, name: Path | str, settings: Mapping[str, Any]) -> bool:
    """Tell whether the file `name` in a run's folder describes a command with these settings."""
    try:
        earlier = with_paths(json.loads((folder / name).read_bytes()), folder, settings)
        return difference(earlier["settings"], settings) is None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False


def check_replaceable(out: Path, settings: dict[str, Any]) -> None:
    """Raise if a run with these settings, which may be only some, would destroy anything else in `out`."""
    if is_half_moved(out) or (out / INFO).exists():
        earlier = _read_info(out, settings, FINISHING if is_half_moved(out) else "")["settings"]
        if key := difference(earlier, settings):
            raise WmbenchError(f"{out} holds a run with another {key} ({earlier.get(key)}). Choose another --out.")
    elif any((out / UNFINISHED / EPISODES).glob("*/*")) and _has_other_input(out, settings):
        raise WmbenchError(f"{out} holds an unfinished run with another input. Choose another --out.")
    elif taken := [name for name in (RESULTS, SUMMARY, EPISODES) if (out / name).exists()]:
        raise WmbenchError(f"{out} is not a run folder, and its {taken[0]} would be lost. Choose another --out.")
    elif blocking := next((path for path in (out, *out.parents) if path.is_file()), None):
        raise WmbenchError(f"Cannot create the folder {out}: {blocking} is a file.")


def _has_other_input(out: Path, settings: Mapping[str, Any]) -> bool:
    begun = Path(UNFINISHED, BEGUN)
    return (out / begun).is_file() and not is_run_of(out, begun, {"input": settings["input"]})


def is_output(path: Path, source: Path) -> bool:
    """Tell whether a file below the folder `source` belongs to a run or a report that was written there."""
    if (path.parent / REPORT_MARK).is_file():
        return True
    relative = path.relative_to(source)
    own = relative.parts[0] in (INFO, RESULTS, SUMMARY, EPISODES, REPLAYS, SELECTED)
    folders = [source / above for above in relative.parents if above.parts or own]
    return any((folder / INFO).is_file() and (folder / RESULTS).is_file() for folder in folders)


def commit_run(folder: Path, details: dict[str, Any], rows: Sequence[Row]) -> Run:
    """Put the unfinished episodes and their `rows` in the place of whatever run is in `folder`."""
    run = _run(folder, datetime.now(UTC).isoformat(timespec="seconds"), details, rows)
    commit(folder, _texts(run))
    return run


def unchanged_run(folder: Path, details: dict[str, Any], rows: Sequence[Row]) -> Run | None:
    """Return the run in `folder`, if writing this one would change nothing but its date."""
    with suppress(WmbenchError):
        run = _run(folder, _read_info(folder).get("created"), details, rows)
        if all(read_text(folder / name) == text for name, text in _texts(run).items()):
            return run
    return None


def _run(folder: Path, created: str | None, details: dict[str, Any], rows: Sequence[Row]) -> Run:
    info = {"format_version": FORMAT_VERSION, "created": created, **details, "versions": dict(package_versions())}
    return Run(folder, info, tuple(rows))


def _texts(run: Run) -> dict[str, str]:
    results = "".join(json.dumps(vars(row), default=vars) + "\n" for row in run.rows)
    return {
        INFO: json.dumps(without_paths(run.info, run.folder), indent=2) + "\n",
        RESULTS: results,
        SUMMARY: json.dumps(run.summary, indent=2) + "\n",
    }


def load_run(folder: Path | str) -> Run:
    """Open a finished run, or raise `WmbenchError`.

    Args:
        folder: What `score`, `execute`, `reexecute` or `demo` wrote. It may have been moved since.
    """
    folder = Path(folder)
    settle(folder)
    if os.path.lexists(folder / UNFINISHED) and not os.path.lexists(folder / INFO):
        raise WmbenchError(f"The run in {folder} is not finished. If it was stopped, run its command again.")
    info, parser, rows = _read_info(folder), TypeAdapter(Row), []
    for number, line in enumerate(read_text(folder / RESULTS).splitlines(), 1):
        try:
            rows += [parser.validate_python(json.loads(line))] if line.strip() else []
        except ValueError as error:
            raise WmbenchError(f"{folder / RESULTS}, line {number}, is not a row of results.") from error
    if not rows:
        raise WmbenchError(f"{folder / RESULTS} is empty.")
    return Run(folder, info, tuple(rows))


def _read_info(folder: Path, settings: Mapping[str, Any] | None = None, part: str = "") -> dict[str, Any]:
    try:
        info = json.loads(read_text(folder / part / INFO))
        check_format(folder, info["format_version"], FORMAT_VERSION)
        return with_paths({**info, "settings": dict(info["settings"])}, folder, settings or {})
    except (ValueError, KeyError, TypeError) as error:
        raise WmbenchError(f"{folder / INFO} does not describe a wmbench run.") from error
