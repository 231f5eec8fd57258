"""Writing a twin as a suite, whose first frame is its photo."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from real2sim.photo.folder import write_folder
from real2sim.photo.goals import build_task
from real2sim.photo.hints import PhotoHints, format_hints, read_hints
from real2sim.photo.overlay import draw_marks, draw_overlay
from real2sim.photo.picture import Photo
from real2sim.photo.segment import outline_marks
from real2sim.photo.twin import Twin
from wmbench.core.scene.scene import Body, Model
from wmbench.inputs.suite.locate import SUITE_FILE
from wmbench.inputs.suite.schema import CameraEntry
from wmbench.inputs.video.encode import encode_png
from wmbench.utils.errors import WmbenchError

FRAME, OVERLAY, HINTS, PROPOSED = "first_frame.png", "overlay.png", "hints.yaml", "proposed.yaml"
CAMERA, ARM = "photo", "arm"
_HEAD = f"# Written by `wmbench real2sim photo`. To change it, edit {HINTS} and run that again with --hints.\n"
_PROPOSALS = "# Name the objects that matter, remove the rest, state a size, and give this file as --hints.\n"
_TOUCH = {"touching": ["gripper", "table"]}
_NO_TASK: dict[str, Any] = {
    "name": "touch",
    "description": "Touch the table. It stands in for a task until objects are marked.",
    "prompt": "The {actor} touches the table. The camera does not move.",
    "steps": [{"contact": dict(_TOUCH)}],
    "goal": _TOUCH,
}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def write_suite(photo: Photo, twin: Twin, out: Path) -> list[Path]:
    """Write the suite, its task and first frame, the overlay, and the hints that reproduce them. Return their paths.

    Nothing is written if that would replace a file that was edited, or that this function did not write.
    """
    task = build_task(twin.hints.goal, twin.scene, twin.camera) if twin.objects or twin.hints.goal else _NO_TASK
    if task["name"].lower() == Path(PROPOSED).stem:
        raise WmbenchError(f"A task cannot be called '{task['name']}', which names another file of its folder.")
    files = {
        SUITE_FILE: _format(_describe_suite(twin, out, task["name"])),
        f"{task['name']}.yaml": _format(_describe_task(twin, task)),
        FRAME: encode_png(photo.picture),
        OVERLAY: encode_png(draw_overlay(photo, twin)),
    }
    given = twin.hints.model_copy(update={"objects": {}}) if twin.proposed else twin.hints
    if twin.proposed and twin.objects:
        files[PROPOSED] = (_PROPOSALS + _format_hints(twin.hints, out)).encode()
    if not _says_the_same(out / HINTS, given):
        files[HINTS] = _format_hints(given, out).encode()
    return write_folder(out, files, kept=[HINTS, PROPOSED])


def write_proposals(photo: Photo, hints: PhotoHints, out: Path) -> list[Path]:
    """Write proposed objects and a picture of them, for a photo whose scale is not known yet."""
    if (out / SUITE_FILE).exists():
        return []
    overlay = encode_png(draw_marks(photo, outline_marks(photo, hints)))
    return write_folder(out, {PROPOSED: (_PROPOSALS + _format_hints(hints, out)).encode(), OVERLAY: overlay})


def _says_the_same(path: Path, hints: PhotoHints) -> bool:
    with suppress(WmbenchError):
        return read_hints(path) == hints
    return False


def _name_file(name: str, out: Path) -> str:
    """Name a file as seen from `out`. A built-in robot's name stays."""
    return Path(os.path.relpath(name, out.resolve())).as_posix() if Path(name).is_file() else name


def _format_hints(hints: PhotoHints, out: Path) -> str:
    return format_hints(hints.model_copy(update={key: _name_file(name, out) for key, name in hints.files.items()}))


def _format(content: dict[str, Any]) -> bytes:
    options: dict[str, Any] = {"sort_keys": False, "default_flow_style": None, "width": 120, "allow_unicode": True}
    return (_HEAD + yaml.dump(content, Dumper=_Dumper, **options)).encode()


def _describe_suite(twin: Twin, out: Path, task: str) -> dict[str, Any]:
    return {
        "format": 1,
        "name": re.sub(r"[^A-Za-z0-9]+", "-", out.resolve().name).strip("-")[:64] or "photo",
        "extractor": "idm" if twin.camera_source == "robot" else "retarget",
        **({"robot": _name_file(twin.hints.robot, out)} if twin.hints.robot else {}),
        "tasks": [task],
        "table": twin.scene.table.model_dump(mode="json", exclude_defaults=True),
        "arms": {ARM: twin.arm.model_dump(mode="json", exclude_defaults=True)},
        "cameras": {CAMERA: CameraEntry.of(twin.camera).model_dump(mode="json")},
        "models": {name: _describe_model(body.model) for name, body in twin.scene.bodies.items()},
    }


def _describe_model(model: Model) -> dict[str, Any]:
    parts = [{"shape": part.shape, **part.model_dump(mode="json", exclude_defaults=True)} for part in model.parts]
    return model.model_dump(mode="json", exclude_defaults=True, exclude={"parts"}) | {"parts": parts}


def _describe_task(twin: Twin, task: dict[str, Any]) -> dict[str, Any]:
    (robot,), height = twin.scene.robots, twin.scene.table.height
    episode = {"number": 0, "first_frame": FRAME}
    if robot.opening < robot.model.gripper.max_opening:
        episode["opening"] = np.floor(robot.opening * 1e4).item() / 1e4
    objects = {name: _describe_placement(name, body, height) for name, body in twin.scene.bodies.items()}
    return {"format": 1, **task, "camera": CAMERA, "arms": [ARM], "objects": objects, "episodes": [episode]}


def _describe_placement(name: str, body: Body, table: float) -> dict[str, Any]:
    (cosine, _, _, x), (sine, _, _, y), (*_, z) = body.world_from_body[:3]
    figures = {"yaw": np.arctan2(sine, cosine), "raised": z - table, "joint": body.joint}
    rounded = {key: round(float(value), 4) for key, value in figures.items() if abs(value) >= 1e-4}
    return {"model": name, "at": np.round([x, y], 4).tolist(), **rounded}
