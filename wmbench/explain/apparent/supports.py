"""What an object can come to rest on, or in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from wmbench.core.geometry import Array, apply, invert
from wmbench.core.scene.scene import Body, Scene
from wmbench.core.scene.shapes import Crate, Vessel
from wmbench.explain.apparent.silhouettes import start_centre, start_pose

MARGIN = 0.02  # m by which an object's estimated place may miss an opening that it goes into
INNER = 0.6  # of the way from a hollow's middle to its rim, within which an object is put; walls may taper


@dataclass(frozen=True, eq=False)
class Support:
    """A level surface: the floor of a hollow, or the top of a solid object."""

    pose: Array  # (4, 4) of the object that it belongs to, at the start
    travel: Array  # (N, 3) m of that object from its start
    middle: Array  # (3,) m in the object's frame
    half: Array  # (2,) m across it, or across the hollow's opening
    round: bool
    depth: float  # m up to the rim

    def at(self, now: int) -> Array:
        return apply(self.pose, self.middle) + self.travel[now]

    def spans(self, now: int, point: Array, margin: float = 0.0) -> bool:
        """Whether `point` (3,) is over or under it."""
        return self._reach(self._local(now, point), margin) <= 1

    def within(self, now: int, point: Array) -> Array:
        """`point` (3,), drawn in towards the middle until it is clear of the walls."""
        local = self._local(now, point)
        local[:2] *= INNER / max(self._reach(local, 0.0), INNER)
        return apply(self.pose, local + self.middle) + self.travel[now]

    def _local(self, now: int, point: Array) -> Array:
        return apply(invert(self.pose), point - self.travel[now]) - self.middle

    def _reach(self, local: Array, margin: float) -> float:
        return float(np.linalg.norm(local[:2] / (self.half + margin), ord=2 if self.round else np.inf))


def supports(scene: Scene, centres: Mapping[str, Array], item: str, frames: int) -> list[Support]:
    """Those of all objects but `item`. The ones without `centres` (N, 3) are taken to stand still."""
    found = []
    for name, body in scene.bodies.items():
        if name != item:
            travel = centres[name] - start_centre(body) if name in centres else np.zeros((frames, 3))
            found += [Support(start_pose(body), travel, *surface) for surface in _surfaces(body)]
    return found


def _surfaces(body: Body) -> list[tuple[Array, Array, bool, float]]:
    found = []
    for part in body.model.parts:
        if isinstance(part, Vessel):
            found.append(
                (np.add(part.at, (0, 0, part.floor)), np.full(2, part.radii[-1]), True, part.height - part.floor)
            )
        elif isinstance(part, Crate) and part.open == "+z":
            found.append(
                (np.add(part.at, (0, 0, part.wall)), np.divide(part.size[:2], 2), False, part.size[2] - part.wall)
            )
    low, high = body.model.bounds()
    return found or [(np.append((low + high)[:2] / 2, high[2]), (high - low)[:2] / 2, False, 0.0)]
