"""The condition that an object has gone from one hand to the other."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import binary_closing

from wmbench.core.geometry import Array
from wmbench.core.judge.condition import RIGID, Condition, members
from wmbench.core.judge.contact import SIDES, Grasped, touching
from wmbench.core.rollout import Rollout
from wmbench.core.scene.scene import Scene
from wmbench.utils.schema import Name

FLICKER = 5  # samples for which a finger may lose its touch, as when the other hand tugs at what it holds


class HandedOver(Condition):
    """One hand holds the object, and took it from the other in the air. It has touched only the arms since the first
    held it alone."""

    kinds = (RIGID,)
    handed_over: Name

    def now(self, rollout: Rollout) -> Array:
        name, scene = self.handed_over, rollout.scene
        touches = np.column_stack(
            [Grasped.model_validate({"grasped": name, "arms": side}).now(rollout) for side in SIDES]
        )
        held = touches | binary_closing(touches, np.ones((FLICKER + 1, 1)))
        return is_passed(held, ~touching(rollout, {name}, members(scene, "anything")))

    def check(self, scene: Scene) -> None:
        super().check(scene)
        if len(scene.robots) != 2:
            raise ValueError("`handed_over` needs a task with two `arms`")

    def __str__(self) -> str:
        return f"{self.handed_over} passed from one hand to the other in the air"


def is_passed(held: Array, aloft: Array) -> Array:
    """Tell whether (T,) one hand alone holds what the other held alone, without a break in `held` (T, 2) or `aloft`."""
    times = np.arange(len(aloft))[:, None]
    alone = held & ~held[:, ::-1] & aloft[:, None]
    last_alone = np.maximum.accumulate(np.where(alone, times, -1))
    last_loose = np.maximum.accumulate(np.where((aloft & held.any(axis=1))[:, None], -1, times))
    return np.any(alone & (last_alone[:, ::-1] > last_loose), axis=1)
