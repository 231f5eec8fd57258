"""The room of each track, and the suite that is written for it. Rules and cameras come from the built-in suites."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.locate import built_in_suites
from wmbench.inputs.suite.suite import Episode

SIZE = (640, 360)
FAR = "_far"  # ends the name of a task whose arm stands beside the table, so that part of it is out of reach
BORROWED_MODELS = ("towel", "button", "tray", "spatula", "pan")
RULES_FROM = {
    "pick": "demo",
    "put_on_plate": "demo",
    "discard_trash": "demo",
    "push_button": "robowm-robot",
    "close_drawer": "robowm-robot",
    "fold_towel": "robowm-human",
    "lift_box": "robowm-human",
    "cook": "robowm-human",
}


@cache
def _built_in(suite: str, name: str = "suite") -> dict[str, Any]:
    return yaml.safe_load((built_in_suites()[suite] / f"{name}.yaml").read_text())


def _camera(suite: str, name: str, headroom: float = 0.0) -> dict[str, Any]:
    """At the size of the clips, showing `headroom` more pixels at the top and so many fewer at the bottom."""
    entry = _built_in(suite)["cameras"][name]
    scale = SIZE[0] / entry["size"][0]
    focal, centre = [scale * f for f in entry["focal"]], [scale * (c + 0.5) - 0.5 for c in entry["centre"]]
    return entry | {"size": list(SIZE), "focal": focal, "centre": [centre[0], centre[1] + headroom]}


@dataclass(frozen=True, eq=False)
class Stage:
    track: str
    extractor: str
    fps: int
    table: dict[str, Any]
    cameras: dict[str, Any]
    arms: dict[str, Any]
    area: tuple[tuple[float, float], tuple[float, float]]  # m, the lowest and highest x and y at which objects stand
    across: tuple[float, float, float]  # the direction of pushes, which runs across the picture

    @property
    def hand(self) -> bool:
        return self.track == "hand"

    def rules(self, task: str) -> dict[str, Any]:
        if task == "push":
            moved = {"moved": "item", "along": list(self.across), "by": 0.05}
            steps = [{"contact": {"touching": ["gripper", "item"]}}, {"move": moved}]
            return {"steps": steps, "goal": {"all": [moved, {"touching": ["item", "table"]}], "hold": 0.5}}
        kind = task.removesuffix(FAR)
        return {key: _built_in(RULES_FROM[kind], kind)[key] for key in ("steps", "goal")}

    def stands(self, task: str) -> list[str]:
        if not self.hand:
            return ["compliant"] if task == "fold_towel" else []
        return ["left", "right"] if task in ("lift_box", "cook") else ["far" if task.endswith(FAR) else "single"]

    def write_suite(self, folder: Path, episodes: Mapping[str, list[dict[str, Any]]]) -> None:
        """`episodes` holds the entries of each task."""
        header = {"format": 1, "name": f"planted-{self.track}", "extractor": self.extractor, "tasks": list(episodes)}
        files = {"suite": header | {"table": self.table, "cameras": self.cameras, "arms": self.arms, "models": MODELS}}
        for task, entries in episodes.items():
            files[task] = {"format": 1, "name": task, "camera": next(iter(self.cameras)), "episodes": entries}
            files[task] |= self.rules(task) | ({"arms": self.stands(task)} if self.stands(task) else {})
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / f"{name}.yaml").write_text(yaml.safe_dump(content, sort_keys=False, default_flow_style=None))

    def episode(self, task: str, entry: dict[str, Any]) -> Episode:
        with TemporaryDirectory() as folder:
            self.write_suite(Path(folder), {task: [{"number": 0} | entry]})
            return load_suite(Path(folder)).episodes[0]


_HUMAN = _built_in("robowm-human")
MODELS = yaml.safe_load(Path(__file__).with_name("models.yaml").read_text())
MODELS |= {name: _HUMAN["models"][name] for name in BORROWED_MODELS}

ROBOT = Stage(
    track="robot",
    extractor="idm",
    fps=10,
    table=_built_in("demo")["table"],
    cameras={"side": _camera("demo", "side"), "behind": _camera("robowm-robot", "first")},
    arms={"compliant": {"compliant": True}},
    area=((0.4, -0.04), (0.68, 0.3)),
    across=(1, 0, 0),
)
HAND = Stage(
    track="hand",
    extractor="retarget",
    fps=15,
    table=_HUMAN["table"] | {"colour": [0.55, 0.56, 0.58]},
    cameras={"front": _camera("robowm-human", "front", headroom=45)},
    arms=_HUMAN["arms"] | {"far": _HUMAN["arms"]["single"] | {"at": [0.55, 0.45, 0], "yaw": -1.5708}},
    area=((0.36, -0.62), (0.54, -0.2)),
    across=(0, -1, 0),
)
STAGES = (ROBOT, HAND)
