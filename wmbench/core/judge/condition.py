"""What all conditions share: a hold time, and the names that they may speak of."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection
from typing import ClassVar

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.rollout import HAND, LEFT_FINGER, LINKS, RIGHT_FINGER, Rollout, arm_part
from wmbench.core.scene.scene import Model, Scene
from wmbench.utils.schema import NonNegative, Strict

_ARM_GROUPS = {"gripper": (LEFT_FINGER, RIGHT_FINGER, HAND), "robot": (LEFT_FINGER, RIGHT_FINGER, HAND, LINKS)}
RESERVED_NAMES = (*_ARM_GROUPS, "table", "floor", "anything", "world")
RIGID, CLOTH, LIQUID = "a rigid object", "a cloth", "a liquid"


class Condition(Strict):
    """Something that is true or false at each time of a rollout.

    To add one, subclass this with `now` and `__str__`, and list it in `rules.VOCABULARY`. Its first field is its key
    in a task file, and names one object or a pair.
    """

    kinds: ClassVar[tuple[str, ...]] = (RIGID, CLOTH)  # of its object; the second of a pair is always rigid

    hold: NonNegative = 0.0  # s for which it must have been true without a break

    @abstractmethod
    def now(self, rollout: Rollout) -> Array:
        """Tell whether (T,) the condition is true at each instant."""

    @abstractmethod
    def __str__(self) -> str:
        """Put the condition into words."""

    def check(self, scene: Scene) -> None:
        """Raise `ValueError` if it speaks of something that the scene lacks."""
        subject = next(value for key, value in self if key != "hold")
        first, *others = [subject] if isinstance(subject, str) else subject
        require(scene, first, self.kinds)
        for name in others:
            model_of(scene, name)

    @property
    def total_hold(self) -> float:
        """The seconds that it needs to become true, with the hold times of the conditions inside it."""
        return self.hold

    def held(self, rollout: Rollout) -> Array:
        """Tell whether it has been true (T,) for its hold time."""
        true = self.now(rollout)
        began = np.where(true & ~np.concatenate([[False], true[:-1]]), rollout.time, -np.inf)
        return true & (rollout.time - np.maximum.accumulate(began) >= self.hold - 1e-9)

    def unmet(self, rollout: Rollout, window: Array) -> list[Condition]:
        """Return the most specific conditions that are false at some time of `window` (T,)."""
        return [] if self.now(rollout)[window].all() else [self]


def members(scene: Scene, name: str) -> set[str]:
    """Return the names in `Contacts` that a name in a task file stands for."""
    if name in _ARM_GROUPS:
        return {arm_part(index, part) for index in range(len(scene.robots)) for part in _ARM_GROUPS[name]}
    if name == "anything":
        return {*scene.bodies, *scene.cloths, "table", "floor"}
    if name not in ("table", "floor"):
        require(scene, name)
    return {name}


def require(scene: Scene, name: str, kinds: Collection[str] = (RIGID, CLOTH, LIQUID)) -> None:
    """Raise `ValueError` unless the scene has an object of this name, and of one of `kinds`."""
    if name not in scene.names:
        raise ValueError(f"'{name}' is not one of its objects ({', '.join(scene.names) or 'it has none'})")
    kind = CLOTH if name in scene.cloths else LIQUID if name in scene.liquids else RIGID
    if kind not in kinds:
        raise ValueError(f"'{name}' is {kind}, and a condition on it needs {' or '.join(kinds)}")


def model_of(scene: Scene, name: str) -> Model:
    require(scene, name, [RIGID])
    return scene.bodies[name].model


def require_part(scene: Scene, name: str, part: str | None) -> None:
    """Raise `ValueError` unless the scene has this rigid object, with a part of this name if one is given."""
    parts = model_of(scene, name).parts
    if part and all(other.name != part for other in parts):
        raise ValueError(f"'{name}' has no part named '{part}'")
