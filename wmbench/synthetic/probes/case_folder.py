"""A folder of cases. Its `answers` hold them as the episodes of a suite, so that videos are scored as any others."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter

from wmbench.core.rollout import Rollout
from wmbench.inputs.suite.assets import Assets
from wmbench.inputs.suite.generate import LONGEST_STEM
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.locate import SUITE_FILE, read_header
from wmbench.inputs.suite.sampling import draw_episodes
from wmbench.inputs.suite.schema import FORMAT_VERSION as SUITE_VERSION
from wmbench.inputs.suite.schema import Content, TaskFile
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.inputs.suite.yaml_file import find_yaml, read_yaml
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import encode_png
from wmbench.scoring.results.motion import motion_from_bytes
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text, replacing, write_json, write_text

FORMAT_VERSION = 1
INPUTS, ANSWERS, CASES, SUITE = "inputs", "answers", "cases.json", "suite"
PROBES, TRANSFER = "probes", "transfer"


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
class Key:
    format_version: int
    kind: str  # PROBES or TRANSFER
    cases: tuple[Case, ...]
    notes: tuple[str, ...] = ()  # on what could not be made


@dataclass(frozen=True, eq=False)
class Cases:
    folder: Path

    @cached_property
    def key(self) -> Key:
        path = self.folder / ANSWERS / CASES
        if not path.is_file():
            way_out = "Give the --out of a finished `wmbench probe make` or `wmbench inputs --transfer`."
            raise WmbenchError(f"{self.folder} has no {ANSWERS}/{CASES}. {way_out}")
        try:
            if (content := json.loads(read_text(path)))["format_version"] > FORMAT_VERSION:
                raise WmbenchError(f"{path} was written by a newer wmbench. Upgrade to read it.")
            return TypeAdapter(Key).validate_python(content)
        except (ValueError, KeyError, TypeError) as error:
            raise WmbenchError(f"{path} is damaged. Run the command that made it again.") from error

    @cached_property
    def suite(self) -> Suite:
        return load_suite(self.folder / ANSWERS / SUITE)

    def episode(self, case: Case) -> Episode:
        return self.suite.episode(case.task, case.number)

    def truth(self, case: Case) -> Rollout:
        """Without contacts."""
        path = truth_file(self.folder / ANSWERS, case)
        try:
            return motion_from_bytes(path.read_bytes(), self.episode(case).scene)
        except (OSError, ValueError, KeyError) as error:
            raise WmbenchError(f"{path} is gone or damaged. Run `wmbench probe make` again, which mends it.") from error


def truth_file(answers: Path, case: Case) -> Path:
    return answers / "motions" / f"{case.stem}.npz"


def write_bytes(path: Path, content: bytes) -> Path:
    with replacing(path) as temporary:
        temporary.write_bytes(content)
    return path


def write_inputs(
    folder: Path, cases: Sequence[Case], assets: Assets, name: str, more: Sequence[Mapping[str, Any]]
) -> None:
    """Each case's first frame and prompt, and the manifest, whose rows get `more`."""
    rows, pictures = [], dict[Path, bytes]()
    for case, own in sorted(zip(cases, more, strict=True), key=lambda pair: pair[0].stem):
        episode = assets.suite.episode(case.task, case.source)
        if (source := assets.first_frame(episode)) not in pictures:
            pictures = {source: encode_png(read_image(source))}
        write_bytes(folder / f"{case.stem}.png", pictures[source])
        write_text(folder / f"{case.stem}.txt", f"{assets.prompt(episode)}\n")
        row = {"format_version": FORMAT_VERSION, "suite": name, "task": case.task, "episode": case.number}
        rows.append(
            row | {"image": f"{case.stem}.png", "prompt": assets.prompt(episode), **own, "video": f"{case.stem}.mp4"}
        )
    write_text(folder / "manifest.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def write_answers(answers: Path, key: Key, assets: Assets) -> str:
    """Returns the name of the cases' suite."""
    suite, folder = assets.suite, answers / SUITE
    header, source = read_header(suite.file)
    tasks, name = list(dict.fromkeys(case.task for case in key.cases)), f"{suite.name[:LONGEST_STEM]}-{key.kind}"
    for task in tasks:
        path = find_yaml(source.parent, task)
        file, episodes = read_yaml(path, TaskFile, SUITE_VERSION), []
        entries = {entry.number: entry for entry in (draw_episodes(header, file) if file.vary else file.episodes)}
        for case in sorted((case for case in key.cases if case.task == task), key=lambda case: case.number):
            entry = entries[case.source].model_dump(
                mode="json", by_alias=True, exclude_unset=True, exclude={"prompt_file"}
            )
            episodes.append(entry | {"number": case.number, "first_frame": f"frames/{task}/{case.source}.png"})
        for number in {case.source for case in key.cases if case.task == task}:
            picture = read_image(assets.first_frame(suite.episode(task, number)))
            write_bytes(folder / f"frames/{task}/{number}.png", encode_png(picture))
        _rewrite(path, folder / f"{task}.yaml", {"episodes": episodes}, without="vary")
    changes = {
        "name": name,
        "description": f"Cases of {suite.name}.",
        "extractor": "idm",
        "actor": "robot",
        "tasks": tasks,
    }
    changes |= {"splats": Path(os.path.relpath(suite.splats, folder.resolve())).as_posix()} if suite.splats else {}
    _rewrite(source, folder / SUITE_FILE, changes, without="assets")
    write_json(answers / CASES, asdict(key))
    return name


def _rewrite(source: Path, path: Path, changes: Mapping[str, Any], without: str) -> None:
    content = {key: value for key, value in read_yaml(source, Content, SUITE_VERSION).root.items() if key != without}
    write_text(
        path, yaml.safe_dump({**content, **changes}, sort_keys=False, default_flow_style=None, allow_unicode=True)
    )
