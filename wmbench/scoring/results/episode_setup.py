"""`episode.json`: all that it takes to execute an episode's actions again, and the verdict that they had."""

from __future__ import annotations

import json
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, TypeAdapter

from wmbench.core.camera import Camera
from wmbench.core.judge.handover import HandedOver
from wmbench.core.judge.rules import parse_rule
from wmbench.core.judge.verdict import Task, Verdict
from wmbench.core.robot.model import FRANKA, RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.cloth import Cloth, ClothModel
from wmbench.core.scene.liquid import Liquid, LiquidModel
from wmbench.core.scene.scene import Body, Model, Scene, Table
from wmbench.inputs.objects.copies import with_looks
from wmbench.inputs.robots.copies import with_path, without_path
from wmbench.inputs.suite.instructions import simple_rules
from wmbench.utils.formats import check_format

# 2 adds the `model` of an arm, 3 objects from files, and 4 the `_ADDED` keys and `handed_over`.
# The lowest that will do is written.
FORMAT_VERSION = 4
_ADDED = {"stream": None, "blade": None, "cuttable": False, "cut": False, "joined": None, "shape": "rectangle"}
_ARRAYS = ("world_from_body", "world_from_base", "world_from_camera", "joints", "points")
_VERDICT = TypeAdapter(Verdict)


@dataclass(frozen=True, eq=False)
class Setup:
    episode: int
    sample: int
    task: Task
    scene: Scene
    camera: Camera  # the scene's; a video's own is in its evidence
    engine: str
    versions: dict[str, str]  # of Python and the packages
    source_sha256: str | None  # of the video or log
    fps: float | None  # if the video or log was read at a given rate
    executed: bool  # False if the video showed nothing to follow
    verdict: Verdict  # with the row's failure

    def to_bytes(self) -> bytes:
        """Write the setup as JSON, in which every number reads back to the last bit."""
        version = _lowest_version(self.scene, self.task)
        return json.dumps({"format_version": version, **_plain(self)}, default=_plain).encode() + b"\n"

    @classmethod
    def from_bytes(cls, content: bytes, folder: Path = Path()) -> Setup:
        """Read a setup. The copies of a user's robot and meshes are looked for in and above the episode's `folder`."""
        found = json.loads(content)
        check_format("episode.json", found.pop("format_version"), FORMAT_VERSION)
        scene, task = _scene(found["scene"], folder), _task(found["task"])
        for rule in (*task.steps.values(), task.goal):
            rule.check(scene)
        parts = {"scene": scene, "task": task, "camera": Camera(**_with_arrays(found["camera"]))}
        return cls(**found | parts | {"verdict": _VERDICT.validate_python(found["verdict"])})


def _lowest_version(scene: Scene, task: Task) -> int:
    models = [body.model for body in scene.bodies.values()]
    parts = [part for model in models for part in model.parts]
    rules = [one for rule in (*task.steps.values(), task.goal, task.reference) if rule for one in simple_rules(rule)]
    if (
        any(model.stream or model.blade for model in models)
        or any(part.shape == "capsules" and part.cut for part in parts)
        or any(cloth.is_shirt for cloth in scene.cloths.values())
        or any(isinstance(rule, HandedOver) for rule in rules)
    ):
        return 4
    return 3 if any(part.shape == "imported" for part in parts) else 1 if scene.robot_model == FRANKA else 2


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        keys = type(value).model_fields
        return {keys[name].alias or name: one for name, one in value if not _is_default(name, one)}
    if is_dataclass(value):
        value = without_path(value) if isinstance(value, RobotModel) else value
        named = {field.name: getattr(value, field.name) for field in fields(value)}
        return {name: one for name, one in named.items() if not _is_default(name, one)}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else dict(value)


def _is_default(key: str, value: Any) -> bool:
    return value == FRANKA if isinstance(value, RobotModel) else key in _ADDED and value == _ADDED[key]


def _robot(entry: dict[str, Any], folder: Path) -> Robot:
    model = with_path(RobotModel.from_plain(entry["model"]), folder) if "model" in entry else FRANKA
    return Robot(**_with_arrays(entry | {"model": model}))


def _with_arrays(entry: dict[str, Any]) -> dict[str, Any]:
    return entry | {name: np.array(entry[name], float) for name in _ARRAYS if name in entry}


def _objects(kind: Any, model: type[BaseModel], entries: dict[str, Any]) -> dict[str, Any]:
    return {
        name: kind(**_with_arrays(entry) | {"model": model.model_validate(entry["model"])})
        for name, entry in entries.items()
    }


def _scene(found: dict[str, Any], folder: Path) -> Scene:
    bodies = _objects(Body, Model, found["bodies"])
    return Scene(
        Table.model_validate(found["table"]),
        {name: replace(body, model=with_looks(body.model, folder)) for name, body in bodies.items()},
        tuple(_robot(entry, folder) for entry in found["robots"]),
        _objects(Cloth, ClothModel, found["cloths"]),
        _objects(Liquid, LiquidModel, found["liquids"]),
    )


def _task(found: dict[str, Any]) -> Task:
    steps = {name: parse_rule(rule) for name, rule in found["steps"].items()}
    reference = found["reference"] and parse_rule(found["reference"])
    other = parse_rule(found["other"]) if found.get("other") else None
    return Task(found["name"], steps, parse_rule(found["goal"]), reference, found["example"], other)
