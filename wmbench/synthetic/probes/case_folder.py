"""A folder of cases. Its `answers` hold them as the episodes of a suite, so that videos are scored as any others.

`inputs/manifest.jsonl` has each case's first frame, prompt, `actions` (an `.npz`) and `video` name.
`answers/cases.json` has its `kind` and outcome. A run's `probes.json` has `scores`, each with `score`, `interval`,
`raw`, `cases` and `kinds`, and under `cases` each video's `measures`. A score that an error could move is null, and has
a `range`.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter

from wmbench.core.robot.model import FRANKA
from wmbench.core.rollout import Rollout
from wmbench.inputs.objects.load import relocate_files
from wmbench.inputs.suite.assets import Assets
from wmbench.inputs.suite.generate import LONGEST_STEM, name_robot
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.locate import SUITE_FILE, read_header
from wmbench.inputs.suite.schema import FORMAT_VERSION as SUITE_VERSION
from wmbench.inputs.suite.schema import Content
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import encode_png
from wmbench.scoring.results.motion import motion_from_bytes
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_bytes, write_json, write_text
from wmbench.utils.formats import read_versioned_json
from wmbench.utils.yaml_file import find_yaml, read_yaml

FORMAT_VERSION = 1
INPUTS, ANSWERS, CASES, SUITE = "inputs", "answers", "cases.json", "suite"
PROBES, TRANSFER = "probes", "transfer"
DAMAGED = "is damaged. Run the command that made it again."


@dataclass(frozen=True)
class Case:
    task: str
    number: int
    source: int  # the episode whose scene it has
    kind: str
    success: bool  # of the task, in the simulator
    subject: str | None = None  # the object whose path is measured
    touches: tuple[tuple[str, tuple[float, float, float]], ...] = ()  # of a demonstration: each object, and the tool

    @property
    def stem(self) -> str:
        return f"{self.task}/episode_{self.number:06d}"


@dataclass(frozen=True)
class AnswerKey:
    format_version: int
    kind: str  # PROBES or TRANSFER
    cases: tuple[Case, ...]
    notes: tuple[str, ...] = ()  # on what could not be made


@dataclass(frozen=True, eq=False)
class CaseFolder:
    folder: Path

    @cached_property
    def key(self) -> AnswerKey:
        path = self.folder / ANSWERS / CASES
        if not path.is_file():
            way_out = "Give the --out of a finished `wmbench probe make` or `wmbench inputs --transfer`."
            raise WmbenchError(f"{self.folder} has no {ANSWERS}/{CASES}. {way_out}")
        try:
            return TypeAdapter(AnswerKey).validate_python(read_versioned_json(path, FORMAT_VERSION, DAMAGED))
        except ValueError as error:
            raise WmbenchError(f"{path} {DAMAGED}") from error

    @cached_property
    def suite(self) -> Suite:
        return load_suite(self.folder / ANSWERS / SUITE)

    def episode(self, case: Case) -> Episode:
        return self.suite.episode(case.task, case.number)

    def truth(self, case: Case) -> Rollout:
        """Load what the simulator did in a case, without contacts."""
        path = truth_file(self.folder / ANSWERS, case)
        try:
            return motion_from_bytes(path.read_bytes(), self.episode(case).scene)
        except (OSError, ValueError, KeyError) as error:
            raise WmbenchError(f"{path} is gone or damaged. Run `wmbench probe make` again, which mends it.") from error


def truth_file(answers: Path, case: Case) -> Path:
    return answers / "motions" / f"{case.stem}.npz"


def write_cases(
    answers: Path, inputs: Path, key: AnswerKey, assets: Assets, extra: Callable[[Case], Mapping[str, Any]]
) -> None:
    """Write the answers, and each case's first frame, prompt and row of the manifest, with its `extra` entries."""
    name, rows = f"{assets.suite.name[:LONGEST_STEM]}-{key.kind}", []
    _write_suite(answers / SUITE, name, key.cases, assets)
    write_json(answers / CASES, asdict(key))
    for case in sorted(key.cases, key=lambda case: case.stem):
        prompt = assets.prompt(assets.suite.episode(case.task, case.source))
        write_bytes(inputs / f"{case.stem}.png", (answers / SUITE / _frame_name(case)).read_bytes())
        write_text(inputs / f"{case.stem}.txt", f"{prompt}\n")
        row = {"format_version": FORMAT_VERSION, "suite": name, "task": case.task, "episode": case.number}
        rows.append(row | {"image": f"{case.stem}.png", "prompt": prompt, **extra(case), "video": f"{case.stem}.mp4"})
    write_text(inputs / "manifest.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def _frame_name(case: Case) -> str:
    return f"frames/{case.task}/{case.source}.png"


def _write_suite(folder: Path, name: str, cases: Sequence[Case], assets: Assets) -> None:
    """Write a suite in which each case is an episode, with the scene and the first frame of its source."""
    suite, tasks = assets.suite, list(dict.fromkeys(case.task for case in cases))
    _, source = read_header(suite.file)
    for task in tasks:
        path, episodes = find_yaml(source.parent, task), []
        entries = {episode.number: episode.entry for episode in suite.select([task]) if episode.entry}
        for case in sorted((case for case in cases if case.task == task), key=lambda case: case.number):
            entry = entries[case.source].model_dump(mode="json", by_alias=True, exclude_unset=True)
            entry.pop("prompt_file", None)
            episodes.append(entry | {"number": case.number, "first_frame": _frame_name(case)})
        _rewrite(path, folder / f"{task}.yaml", {"episodes": episodes}, without=["vary"])
    for frame, episode in {_frame_name(case): suite.episode(case.task, case.source) for case in cases}.items():
        write_bytes(folder / frame, encode_png(read_image(assets.first_frame(episode))))
    changes: dict[str, Any] = {"name": name, "description": f"Cases of {suite.name}."}
    changes |= {"extractor": "idm", "actor": "robot", "tasks": tasks}
    changes |= {"splats": Path(os.path.relpath(suite.splats, folder.resolve())).as_posix()} if suite.splats else {}
    changes |= {"robot": name_robot(suite.robot, folder)} if suite.robot != FRANKA else {}
    _rewrite(source, folder / SUITE_FILE, changes, without=["assets", "vary"])


def _rewrite(source: Path, path: Path, changes: Mapping[str, Any], without: Sequence[str]) -> None:
    content = {
        key: value for key, value in read_yaml(source, Content, SUITE_VERSION).root.items() if key not in without
    }
    content = relocate_files(content, source.parent, path.parent) | dict(changes)
    write_text(path, yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True))
