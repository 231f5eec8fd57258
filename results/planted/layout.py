"""A random start of a task: its objects, its camera, and where the arm or the hands begin."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import pdist

from planted.stage import FAR, Stage
from wmbench.core.geometry import Array, rotation_about_z, transform
from wmbench.core.robot.franka import READY_JOINTS
from wmbench.core.robot.ik import solve_ik
from wmbench.core.robot.kinematics import arm
from wmbench.inputs.suite.suite import Episode

DOWN = np.diag([1.0, -1.0, -1.0])  # the tool points down, and its fingers close along y
SMALL = ("cube", "brick", "spool")
TARGETS = {"put_on_plate": "plate", "discard_trash": "bin"}
SPACING = 0.17  # m between objects, and from each to the spare spot
PUSHES = ("push_button", "push", "close_drawer")


@dataclass(frozen=True, eq=False)
class Layout:
    stage: Stage
    task: str
    entry: dict[str, Any]  # the episode, as in a task file
    starts: Array  # (arms, 3) m, of the tool
    yaw: float  # rad, of the tool throughout
    spare: Array  # (3,) m, a bare spot of the table

    @cached_property
    def episode(self) -> Episode:
        return self.stage.episode(self.task, self.entry)

    def foot(self, name: str) -> Array:
        scene = self.episode.scene
        return {**scene.bodies, **scene.cloths}[name].world_from_body[:3, 3]

    def size(self, name: str) -> Array:
        return np.ptp(self.episode.scene.bodies[name].model.bounds(), axis=0)


def draw_layout(rng: Generator, stage: Stage, task: str, item: str | None = None, other: bool = False) -> Layout:
    """`item` names the model of the task's object. With `other` there is always a bystander, else mostly."""
    kind, yaw = task.removesuffix(FAR), 0.0
    *spots, spare = _spots(rng, stage, 4)
    if kind in ("pick", *TARGETS):
        yaw, (first, second, _) = float(rng.uniform(-0.3, 0.3)), rng.permutation(SMALL).tolist()
        if task.endswith(FAR):
            spots = sorted([*spots, spare], key=lambda spot: spot[1])
            spots = [spots[0], spots[1], spots[3]] if kind == "pick" else [spots[3], spots[0], spots[1]]
        objects = {"item": _placed(item or first, spots[0], yaw)}
        objects |= {TARGETS[kind]: _placed(TARGETS[kind], spots[1])} if kind in TARGETS else {}
        objects |= {"other": _placed(second, spots[2], yaw)} if other or rng.random() < 0.6 else {}
    else:
        objects = _furniture(rng, stage, kind, spots[0])
    entry = {"camera": str(rng.choice(list(stage.cameras))), "objects": objects}
    starts = _starts(rng, stage, task)
    if not stage.stands(task):
        joints = solve_ik(transform(starts[0], rotation_about_z(yaw) @ DOWN), READY_JOINTS)
        entry["joints"] = joints.round(4).tolist()
    return Layout(stage, task, entry, starts, yaw, np.append(spare, stage.table["height"]))


def _furniture(rng: Generator, stage: Stage, task: str, spot: Array) -> dict[str, Any]:
    across = np.array(stage.across[:2])
    middle, heading = np.mean(stage.area, axis=0) + rng.uniform(-0.03, 0.03, 2), np.arctan2(*across[::-1])
    cabinet = _placed("cabinet", middle + 0.17 * across, heading)
    return {
        "push_button": {"button": _placed("button", spot)},
        "push": {"item": _placed("block", (middle + spot) / 2)},
        "close_drawer": {
            "cabinet": cabinet,
            "drawer": cabinet | {"model": "drawer", "joint": rng.uniform(-0.15, -0.12)},
        },
        "fold_towel": {"towel": _placed("towel", middle, heading)},
        "lift_box": {"box": _placed("tray", middle)},
        "cook": {
            "spatula": _placed("spatula", np.add(middle, (-0.09, 0.18))),
            "pan": _placed("pan", np.add(middle, (-0.11, -0.15))),
        },
    }[task]


def _placed(model: str, at: Array, yaw: float = 0.0) -> dict[str, Any]:
    return {"model": model, "at": np.round(at, 4).tolist(), "yaw": round(float(yaw), 4)}


def _spots(rng: Generator, stage: Stage, count: int) -> Array:
    while True:
        if pdist(spots := rng.uniform(*stage.area, (count, 2))).min() > SPACING:
            return spots


def _starts(rng: Generator, stage: Stage, task: str) -> Array:
    if not stage.hand:
        return arm().tool_pose(READY_JOINTS)[None, :3, 3] + (0 if stage.stands(task) else rng.uniform(-0.04, 0.04, 3))
    sides = {"left": -0.2, "right": -0.62, "far": -0.2, "single": -0.27 if task in PUSHES else rng.uniform(-0.5, -0.3)}
    return np.array([rng.uniform(-0.02, 0.02, 3) + np.array([0.43, sides[name], 0.16]) for name in stage.stands(task)])
