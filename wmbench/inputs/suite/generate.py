"""New suites that are like another, with episodes from a new seed."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from wmbench.core.robot.model import RobotModel
from wmbench.inputs.objects.load import relocate_files
from wmbench.inputs.robots.load import BUILT_IN
from wmbench.inputs.suite.factors import FACTORS, is_on
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.locate import FRAMES, SUITE_FILE, read_header
from wmbench.inputs.suite.schema import FORMAT_VERSION, MOST_DRAWN, Content
from wmbench.inputs.suite.suite import Suite
from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.files import read_text, write_text
from wmbench.utils.yaml_file import find_yaml, read_yaml

LONGEST_STEM = 40  # letters of the new suite's name, before its seed


def write_suite(
    suite: Suite,
    out: Path,
    seed: int,
    episodes: int,
    tasks: Sequence[str] = (),
    *,
    hands: bool = True,
    layouts: bool = False,
    vary: Mapping[str, bool] | None = None,
) -> Path:
    """Write a new suite's files into `out`, and return that. Its first frames are still to be rendered.

    A task without `vary` keeps its own first `episodes`. No file that differs is overwritten.
    Without `hands` in its first frames, no arm says that one is at its tool.
    With `layouts`, so many are drawn as `episodes` says, each in all its variants. `vary` switches factors on.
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
    if vary:
        header["vary"] = _switch_on(header.get("vary") or {}, vary)
    files = {f"{name}.yaml": _task(suite, _read(find_yaml(source.parent, name)), episodes) for name in names}
    for content in (content for content in files.values() if content.get("vary")):
        own, shared = content["vary"], header.get("vary") or {}
        own |= _switch_on(own, {name: True for name in vary or () if name in own})
        if layouts and (own.get("swap") or is_on((shared | own).get("one_at_a_time", False))):
            content["vary"] = {"layouts": own.pop("episodes"), **own}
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
    new = [path for path in texts if not path.exists()]
    for path in new:
        write_text(path, texts[path])
    if vary:
        _check_written(out, new)
    return out


def _switch_on(given: dict[str, Any], vary: Mapping[str, bool]) -> dict[str, Any]:
    """Switch factors on. One that has ranges keeps them."""
    return given | {name: True for name, on in vary.items() if on and not is_on(given.get(name, False))}


def _check_written(out: Path, new: Sequence[Path]) -> None:
    """Take the `new` files back if their factors cannot be drawn, so that another call can use the folder."""
    try:
        load_suite(out)
    except WmbenchError:
        for path in new:
            path.unlink()
        raise


def choose_factors(given: Sequence[str], suite: Suite) -> dict[str, bool]:
    """Read the factors that a user has named, perhaps several in one text, in the order of `FACTORS`."""
    names = [name for text in given for name in text.lower().replace(",", " ").split()]
    if wrong := [name for name in names if name not in FACTORS]:
        raise unknown("factor", wrong[0], FACTORS)
    if "hands" in names and suite.actor != "hand":
        raise WmbenchError(f"{suite.name} shows a robot, so it has no hands to change. Leave that factor out.")
    return {name: True for name in FACTORS if name in names}


def name_robot(robot: RobotModel, folder: Path) -> str:
    """Name a robot as a suite file in `folder` must."""
    if robot.source in BUILT_IN:
        return robot.source
    return Path(os.path.relpath(Path(robot.source).expanduser(), folder.resolve())).as_posix()


def _read(path: Path) -> dict[str, Any]:
    return read_yaml(path, Content, FORMAT_VERSION).root


def _task(suite: Suite, content: dict[str, Any], episodes: int) -> dict[str, Any]:
    if content.get("vary"):
        ranges = {key: value for key, value in content["vary"].items() if key != "layouts"}
        return content | {"vary": ranges | {"episodes": episodes}}
    kept = []
    for entry in sorted(content["episodes"], key=lambda entry: int(entry["number"]))[:episodes]:
        kept.append({key: value for key, value in entry.items() if key not in ("first_frame", "prompt_file")})
        if prompt_file := entry.get("prompt_file"):
            path = suite.folder / prompt_file.replace("\\", "/")
            kept[-1]["prompt"] = content.get("description", "") if suite.needs_clone else read_text(path).strip()
    return content | {"episodes": kept}
