"""Conditions on cloth and liquid."""

from __future__ import annotations

from typing import Annotated

import numpy as np
from pydantic import Field

from wmbench.geometry import Array, apply, invert
from wmbench.judge.condition import CLOTH, LIQUID, Condition, model_of, require
from wmbench.rollout import Rollout
from wmbench.scene.scene import Scene
from wmbench.schema import Name, Positive

FOLDED_LENGTH = (0.35, 0.65)
FOLDED_WIDTH = 0.8
FOLDED_HEIGHT = 0.25


class Poured(Condition):
    """At least `share` of the liquid's particles are in a hollow of the object."""

    poured: tuple[Name, Name]
    share: Annotated[float, Field(gt=0, le=1)]

    def shares(self, rollout: Rollout) -> Array:
        """The share (T,) that is in it."""
        liquid, target = self.poured
        local = apply(invert(rollout.world_from_body[target])[:, None], rollout.points[liquid])
        return np.any([part.holds(local) for part in model_of(rollout.scene, target).hollows()], axis=0).mean(axis=1)

    def now(self, rollout: Rollout) -> Array:
        return self.shares(rollout) >= self.share

    def check(self, scene: Scene) -> None:
        liquid, target = self.poured
        require(scene, liquid, [LIQUID])
        if not model_of(scene, target).hollows():
            raise ValueError(f"nothing can be poured into '{target}': it has no vessel or crate")

    def __str__(self) -> str:
        return f"{100 * self.share:g}% of {self.poured[0]} in {self.poured[1]}"


class EdgesMeet(Condition):
    """Each point of one short edge of the cloth is near its counterpart on the other, whatever the rest does."""

    edges_meet: Name
    within: Positive  # m

    def now(self, rollout: Rollout) -> Array:
        return edge_gaps(rollout.points[self.edges_meet]).max(axis=-1) <= self.within

    def check(self, scene: Scene) -> None:
        require(scene, self.edges_meet, [CLOTH])

    def __str__(self) -> str:
        return f"the short edges of {self.edges_meet} within {100 * self.within:g} cm of each other"


class Folded(Condition):
    folded: Name
    within: Positive  # m

    def now(self, rollout: Rollout) -> Array:
        return edge_gaps(rollout.points[self.folded]).max(axis=-1) <= self.within

    def check(self, scene: Scene) -> None:
        require(scene, self.folded, [CLOTH])

    def __str__(self) -> str:
        return f"{self.folded} folded in half"


def edge_gaps(points: Array) -> Array:
    """The distances (..., across) between the short edges of a cloth's points (..., along, across, 3)."""
    return np.linalg.norm(points[..., 0, :, :] - points[..., -1, :, :], axis=-1)
