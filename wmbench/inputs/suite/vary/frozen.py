"""The drawn scenes that a built-in suite ships, in `drawn/TASK.json`.

Drawing them solves inverse kinematics, which takes seconds, and may round otherwise on another processor.
`python -m wmbench.inputs.suite.freeze` writes the files.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from wmbench.core.scene.cloth import ClothModel
from wmbench.core.scene.scene import Model
from wmbench.inputs.suite.factors import Factors
from wmbench.inputs.suite.schema import EpisodeEntry
from wmbench.inputs.suite.vary.draws import rounded
from wmbench.inputs.suite.vary.stage import Stage
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_text
from wmbench.utils.formats import read_versioned_json

FORMAT_VERSION = 1
FOLDER = "drawn"
_DAMAGED = "is damaged. Restore it, or delete it to draw its scenes again."
_SCENES = TypeAdapter(list[EpisodeEntry])


def frozen_path(folder: Path, stage: Stage) -> Path:
    return folder / FOLDER / f"{stage.file.name}.json"


def read_frozen(path: Path, stage: Stage) -> list[EpisodeEntry]:
    """Read a task's scenes, each numbered as its layout. There are none if what they were drawn from has changed."""
    if not path.is_file():
        return []
    content = read_versioned_json(path, FORMAT_VERSION, _DAMAGED)
    try:
        scenes = _SCENES.validate_python(content.get("scenes"))
    except ValidationError as error:
        raise WmbenchError(f"{path} {_DAMAGED}") from error
    return scenes if content.get("key") == _make_key(stage, scenes) else []


def write_frozen(path: Path, stage: Stage, scenes: Sequence[EpisodeEntry]) -> None:
    """Write a task's scenes, one on each line."""
    lines = ",\n".join(scene.model_dump_json(by_alias=True, exclude_unset=True) for scene in scenes)
    head = json.dumps({"format_version": FORMAT_VERSION, "key": _make_key(stage, scenes)})
    write_text(path, f'{head[:-1]}, "scenes": [\n{lines}\n]}}\n')


def _make_key(stage: Stage, scenes: Sequence[EpisodeEntry]) -> str:
    """Hash what places the objects, arms and camera. Colours, finishes, rooms and other tasks' models do not."""
    header, file = stage.header, stage.file
    looks = dict.fromkeys(Factors.model_fields.keys() - {"one_at_a_time", "distractors", "start", "camera"}, True)
    shared: dict[str, Any] = {"arms": dict.fromkeys(file.arms, True), "cameras": {file.camera: True}, "vary": True}
    shared |= {"seed": True, "robot": True, "table": {"height": True, "x": True, "y": True}}
    own = dict.fromkeys(("arms", "camera", "objects", "vary"), True)
    ranges = [
        part.model_dump(mode="json", include=fields, exclude={"vary": looks}, exclude_unset=True)
        for part, fields in ((header, shared), (file, own))
    ]
    used = sorted({one.model for scene in scenes for one in (file.objects | scene.objects).values()})
    return digest(json.dumps(ranges, sort_keys=True), [_measure(header.models.get(name)) for name in used])[:16]


def _measure(model: object) -> tuple[float, ...]:
    if isinstance(model, Model):
        return rounded(model.bounds().flat)
    return model.cloth.size if isinstance(model, ClothModel) else ()
