"""The two replaceable parts of the pipeline. Both are found by name through entry points, and loaded when used."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING, Any, Protocol

from wmbench.errors import unknown

if TYPE_CHECKING:
    from wmbench.actions import Actions
    from wmbench.robot.franka import Robot
    from wmbench.rollout import Rollout
    from wmbench.scene.scene import Scene
    from wmbench.video.clip import Clip


class Extractor(Protocol):
    """Reads motion out of a video. Entry point group: `wmbench.extractors`."""

    def extract(self, clip: Clip, robots: Sequence[Robot]) -> Actions:
        """The actions shown in `clip`, given only how the arms stand at its start."""

    def describe(self) -> dict[str, Any]:
        """What a run should record: settings, hashes, and a sentence under `ceiling` if one was measured."""


class Engine(Protocol):
    """Executes actions. Entry point group: `wmbench.engines`."""

    def execute(self, scene: Scene, actions: Actions, settle: float) -> Rollout:
        """Perform `actions`, then hold the last targets for `settle` seconds."""


def installed(kind: str) -> dict[str, EntryPoint]:
    """The entry points of one kind: `extractor`, `engine` or `command`."""
    return {point.name: point for point in entry_points(group=f"wmbench.{kind}s")}


def load(kind: str, name: str) -> Any:
    points = installed(kind)
    if name not in points:
        raise unknown(kind, name, points)
    return points[name].load()
