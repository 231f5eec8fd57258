"""What an object can come to rest on, or in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wmbench.core.geometry import Array, apply, invert
from wmbench.core.scene.imported import Hollow
from wmbench.core.scene.scene import Body, Scene
from wmbench.core.scene.shapes import Crate, Vessel
from wmbench.explain.apparent.sight_lines import SightLine
from wmbench.explain.apparent.silhouettes import start_centre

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

    def height(self, now: int) -> float:
        return apply(self.pose, self.middle)[2] + self.travel[now, 2]

    def spans(self, now: int, point: Array, margin: float = 0.0) -> bool:
        """Tell whether `point` (3,) is over or under the surface."""
        return self._reach(self._local(now, point), margin) <= 1

    def within(self, now: int, point: Array) -> Array:
        """Draw `point` (3,) in towards the middle until it is clear of the walls."""
        local = self._local(now, point)
        local[:2] *= INNER / max(self._reach(local, 0.0), INNER)
        return apply(self.pose, local + self.middle) + self.travel[now]

    def _local(self, now: int, point: Array) -> Array:
        return apply(invert(self.pose), point - self.travel[now]) - self.middle

    def _reach(self, local: Array, margin: float) -> float:
        return float(np.linalg.norm(local[:2] / (self.half + margin), ord=2 if self.round else np.inf))


class Rest(NamedTuple):
    """A place where an object stands."""

    centre: Array  # (3,) m, of the object
    container: Support | None = None  # the hollow that it is in


@dataclass(frozen=True, eq=False)
class Supports:
    """The surfaces of all objects but one, which is to rest on them. `now` is a frame's index."""

    surfaces: list[Support]
    half_height: float  # m, of that one

    @classmethod
    def of(cls, scene: Scene, centres: Mapping[str, Array], item: str, frames: int) -> Supports:
        """Collect the supports for `item`. Objects without `centres` (N, 3) are taken to stand still."""
        found = []
        for name, body in scene.bodies.items():
            if name != item:
                travel = centres[name] - start_centre(body) if name in centres else np.zeros((frames, 3))
                found += list(_hollows(body, travel)) or [_top(body, travel)]
        return cls(found, float(np.ptp(scene.bodies[item].model.bounds()[:, 2])) / 2)

    def drop_in(self, now: int, centre: Array, fall: float = np.inf) -> Rest | None:
        """Find a container under `centre` (3,) that the object reaches into after a `fall` of at most so many m."""
        for support in self.surfaces:
            floor = support.height(now)
            reaches = centre[2] - self.half_height < floor + support.depth + fall
            if support.depth > self.half_height and reaches and support.spans(now, centre, MARGIN):
                return Rest(np.append(support.within(now, centre)[:2], floor + self.half_height), support)
        return None

    def stand_on(self, now: int, sight: SightLine, near: Array | None = None, tolerance: float = np.inf) -> Rest | None:
        """Find the highest surface that the object is seen against, or that is under an estimate `near` (3,).

        With an estimate, only surfaces within `tolerance` m of its height count.
        """
        for support in sorted(self.surfaces, key=lambda support: -support.height(now)):
            height = support.height(now) + self.half_height
            if near is None or abs(height - near[2]) < tolerance:
                for point in (sight.at_height(height), None if near is None else np.append(near[:2], height)):
                    if point is not None and support.spans(now, point):
                        return Rest(point, support if support.depth > self.half_height else None)
        return None

    def seen_inside(self, now: int, sight: SightLine, container: Support) -> bool:
        """Tell whether a line of sight passes through a container, at a height where the object could be."""
        heights = container.height(now) + np.linspace(0, container.depth + self.half_height, 8)
        return any(point is not None and container.spans(now, point, MARGIN) for point in map(sight.at_height, heights))


def _hollows(body: Body, travel: Array) -> Iterator[Support]:
    for part in body.model.hollows():
        if isinstance(part, Vessel):
            floor, half = np.add(part.at, (0, 0, part.floor)), np.full(2, part.radii[-1])
            yield Support(body.pose(), travel, floor, half, True, part.height - part.floor)
        elif isinstance(part, Crate) and part.open == "+z":
            floor, half = np.add(part.at, (0, 0, part.wall)), np.divide(part.size[:2], 2)
            yield Support(body.pose(), travel, floor, half, False, part.size[2] - part.wall)
        elif isinstance(part, Hollow) and part.open_above:
            half, under_rim = np.divide(part.size[:2], 2), np.add(part.at, (0, 0, 0.9 * part.size[2]))
            is_round = not part.holds(under_rim + 0.85 * np.append(half, 0))  # which is a corner of its box
            yield Support(body.pose(), travel, np.array(part.at), half, is_round, part.size[2])


def _top(body: Body, travel: Array) -> Support:
    low, high = body.model.bounds()
    return Support(body.pose(), travel, np.append((low + high)[:2] / 2, high[2]), (high - low)[:2] / 2, False, 0.0)
