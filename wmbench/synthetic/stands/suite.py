"""Writing a suite with another robot. It is an ordinary suite, with a name, a hash and first frames of its own."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from wmbench.core.robot.model import RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.inputs.objects.load import relocate_files
from wmbench.inputs.robots.load import BUILT_IN, load_robot
from wmbench.inputs.suite.generate import LONGEST_STEM, name_robot
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.locate import FRAMES, SUITE_FILE, built_in_suites, read_header
from wmbench.inputs.suite.schema import FORMAT_VERSION, Content
from wmbench.inputs.suite.suite import Suite
from wmbench.utils.cache import code_digest
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import make_folder, write_text
from wmbench.utils.yaml_file import find_yaml, read_yaml

SHIPPED = Path(__file__).with_name("shipped")  # what the search found for the built-in robots, by suite
LONGEST_NAME = 23  # letters of a robot's name within its suite's
Progress = Callable[[int, int], None]


def with_robot(suite: str | Path, robot: str | Path, *, progress: Progress | None = None) -> Path:
    """Return the path of a suite with another robot in the same scenes. Give it to any call that takes a suite.

    It is written once, into the user's cache, and lacks the tasks that the robot cannot do: see `Suite.left_out`.
    Finding where a robot of your own stands takes a minute or two.

    Args:
        suite: A rendered suite, whose tasks have `vary` and an `expert`.
        robot: A built-in robot, or the path of a description.
        progress: Called with the number of tasks that have been searched, and the number in all.
    """
    source, model = load_suite(suite), load_robot(robot)
    if model == source.robot:
        return source.file
    if source.needs_clone or source.splats or set(source.varied) != set(source.tasks):
        cause = f"The episodes of {source.name} are fixed pictures, made for the robot {source.robot.name}."
        raise WmbenchError(f"{cause} Another robot needs a rendered suite whose tasks have `vary`, such as sim-robot.")
    if source.follows_arms:
        cause = f"The scenes of {source.name} are drawn to suit its arms, so another robot would not get the same ones."
        raise WmbenchError(f"{cause} Set `robot` and `arms` in a copy, or use `wmbench generate --robot R --vary F`.")
    _, scenes = read_header(source.file)
    shipped = SHIPPED / scenes.parent.name / f"{model.source}.yaml"
    built_in = scenes.parent.resolve() in [folder.resolve() for folder in built_in_suites().values()]
    known = model.source in BUILT_IN and built_in and shipped.is_file()
    experts = {episode.task.name: episode.expert for episode in source.episodes}
    key = digest(source.sha256, scenes.resolve(), experts, model, model.source, code_digest(Path(__file__).parent))[:12]
    name = f"{source.name[:LONGEST_STEM]}-{model.name[:LONGEST_NAME]}"
    folder = platformdirs.user_cache_path("wmbench") / "suites" / f"{name}-{key}"
    if not (folder / SUITE_FILE).is_file():
        stands = _read(shipped) if known else search_suite(source, model, progress)
        _write(folder, _make_files(source, scenes, folder, name, name_robot(model, folder), stands))
    return folder


def search_suite(suite: Suite, model: RobotModel, progress: Progress | None = None) -> dict[str, Any]:
    """Find each task's `arms`, as a suite file lists them, or else why the task is `left_out`."""
    from wmbench.synthetic.stands.search import UnfitError, find_stands

    found: dict[str, Any] = {"format": FORMAT_VERSION, "arms": {}, "left_out": dict(suite.left_out)}
    for done, task in enumerate(suite.tasks, 1):
        try:
            found["arms"][task] = [_arm_entry(robot) for robot in find_stands(suite.select([task]), model)]
        except UnfitError as error:
            found["left_out"][task] = str(error)
        if progress:
            progress(done, len(suite.tasks))
    if not found["arms"]:
        task, reason = next(iter(found["left_out"].items()))
        raise WmbenchError(f"{model.name} can do no task of {suite.name}. For {task}, {reason}. Check its description.")
    return found


def to_yaml(content: dict[str, Any]) -> str:
    return yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)


def _arm_entry(robot: Robot) -> dict[str, Any]:
    base = robot.world_from_base
    place = {"at": (base[:3, 3].round(4) + 0.0).tolist(), "yaw": round(math.atan2(base[1, 0], base[0, 0]), 4)}
    return place | {"joints": robot.joints.tolist()}


def _read(path: Path) -> dict[str, Any]:
    return read_yaml(path, Content, FORMAT_VERSION).root


def _make_files(
    suite: Suite, scenes: Path, folder: Path, name: str, robot: str, stands: dict[str, Any]
) -> dict[str, str]:
    """Make the texts of the new suite's files. Each task gets arms of its own, and is otherwise as it was."""
    header, arms, files = relocate_files(_read(scenes), scenes.parent, folder), dict[str, Any](), {}
    for task, entries in stands["arms"].items():
        content = _read(find_yaml(scenes.parent, task))
        own = {f"{task[:LONGEST_STEM]}-{arm[:LONGEST_NAME]}": header["arms"][arm] for arm in content["arms"]}
        arms |= {arm: own[arm] | entry for arm, entry in zip(own, entries, strict=True)}
        files[f"{task}.yaml"] = to_yaml(content | {"arms": list(own)})
    header |= {"name": name, "description": f"The scenes of {suite.name}, with another robot.", "frames": FRAMES}
    header |= {"extractor": suite.extractor, "actor": suite.actor, "robot": robot, "arms": arms}
    return files | {SUITE_FILE: to_yaml(header | {"tasks": list(stands["arms"]), "left_out": stands["left_out"]})}


def _write(folder: Path, files: dict[str, str]) -> None:
    """Write the folder whole or not at all. Another process may be writing the same."""
    make_folder(folder.parent)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as work:
        for name, text in files.items():
            write_text(Path(work, "suite", name), text)
        with suppress(OSError):
            Path(work, "suite").rename(folder)
    if not (folder / SUITE_FILE).is_file():
        raise WmbenchError(f"{folder} is damaged: it has no {SUITE_FILE}. Delete it.")
