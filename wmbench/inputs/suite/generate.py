"""New suites that are like another, with episodes from a new seed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from wmbench.core.robot.model import RobotModel
from wmbench.inputs.objects.load import relocate_files
from wmbench.inputs.robots.load import BUILT_IN
from wmbench.inputs.suite.locate import SUITE_FILE, read_header
from wmbench.inputs.suite.schema import FORMAT_VERSION, MOST_DRAWN, Content
from wmbench.inputs.suite.suite import Suite
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text, write_text
from wmbench.utils.yaml_file import find_yaml, read_yaml

FRAMES = "frames"
LONGEST_STEM = 40  # letters of the new suite's name, before its seed


def write_suite(
    suite: Suite, out: Path, seed: int, episodes: int, tasks: Sequence[str] = (), *, hands: bool = True
) -> Path:
    """Write a new suite's files into `out`, and return that. Its first frames are still to be rendered.

    A task without `vary` keeps its own first `episodes`. No file that differs is overwritten.
    Without `hands` in its first frames, no arm says that one is at its tool.
    """
    if seed < 0 or not 1 <= episodes <= MOST_DRAWN:
        raise WmbenchError(f"The seed cannot be negative, and the episodes of a task must be 1 to {MOST_DRAWN}.")
    names = list(dict.fromkeys(episode.task.name for episode in suite.select(tasks)))
    _, source = read_header(suite.file)
    header = {key: value for key, value in _read(source).items() if key != "assets"}
    header = relocate_files(header, source.parent, out)
    header |= {"name": f"{suite.name[:LONGEST_STEM]}-seed{seed}", "description": f"{suite.name}, with seed {seed}."}
    header |= {"extractor": suite.extractor, "actor": suite.actor, "seed": seed, "frames": FRAMES, "tasks": names}
    if not hands and "arms" in header:
        header["arms"] = {name: stand | {"hand_at_tool": False} for name, stand in header["arms"].items()}
    if "robot" in header:
        header["robot"] = name_robot(suite.robot, out)
    if suite.splats:
        header["splats"] = Path(os.path.relpath(suite.splats, out.resolve())).as_posix()
    files = {f"{name}.yaml": _task(suite, _read(find_yaml(source.parent, name)), episodes) for name in names}
    texts = {
        out / name: yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)
        for name, content in (files | {SUITE_FILE: header}).items()
    }
    for path, text in texts.items():
        if path.exists() and read_text(path) != text:
            raise WmbenchError(f"{path} exists with other content. Choose another --out.")
    # Pictures that are there already would be taken for the new scenes' first frames.
    if not (out / SUITE_FILE).exists() and any(path not in texts for path in out.glob("[!.]*")):
        raise WmbenchError(f"{out} is not empty, and does not hold this suite. Choose another --out.")
    for path, text in texts.items():
        if not path.exists():
            write_text(path, text)
    return out


def name_robot(robot: RobotModel, folder: Path) -> str:
    """Name a robot as a suite file in `folder` must."""
    if robot.source in BUILT_IN:
        return robot.source
    return Path(os.path.relpath(Path(robot.source).expanduser(), folder.resolve())).as_posix()


def _read(path: Path) -> dict[str, Any]:
    return read_yaml(path, Content, FORMAT_VERSION).root


def _task(suite: Suite, content: dict[str, Any], episodes: int) -> dict[str, Any]:
    if content.get("vary"):
        return content | {"vary": content["vary"] | {"episodes": episodes}}
    kept = []
    for entry in sorted(content["episodes"], key=lambda entry: int(entry["number"]))[:episodes]:
        kept.append({key: value for key, value in entry.items() if key not in ("first_frame", "prompt_file")})
        if prompt_file := suite.episode(content["name"], int(entry["number"])).prompt_file:
            own = not suite.needs_clone
            kept[-1]["prompt"] = (
                read_text(suite.folder / prompt_file).strip() if own else content.get("description", "")
            )
    return content | {"episodes": kept}
