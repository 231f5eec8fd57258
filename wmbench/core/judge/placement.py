"""Conditions on where objects are. An object's position is its `Rollout.centre`."""

from __future__ import annotations

from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from wmbench.core.geometry import Array, apply, invert
from wmbench.core.judge.condition import RIGID, Condition, model_of, require_part
from wmbench.core.rollout import Rollout
from wmbench.core.scene.scene import Scene
from wmbench.utils.schema import Name, Positive, Vector


def _travel(rollout: Rollout, name: str) -> Array:
    centre = rollout.centre(name)
    return centre - centre[0]


def _seen_from(rollout: Rollout, item: str, other: str, part: str | None = None) -> Array:
    centre = rollout.centre(item)
    if part:
        centre = apply(rollout.world_from_body[item], model_of(rollout.scene, item).bounds(part).mean(axis=0))
    return apply(invert(rollout.world_from_body[other]), centre)


def is_over(rollout: Rollout, item: str, other: str, part: str | None = None) -> Array:
    """Tell whether `item`, or its `part`, is within the footprint of the bounding box of `other`, at any height."""
    local, (low, high) = _seen_from(rollout, item, other, part), model_of(rollout.scene, other).bounds()
    return np.all((local > low)[:, :2] & (local < high)[:, :2], axis=1)


class Lifted(Condition):
    """The object is that much above its start. For a cloth, any point of it is enough."""

    lifted: Name
    by: Positive  # m

    def now(self, rollout: Rollout) -> Array:
        if self.lifted in rollout.points:
            heights = rollout.points[self.lifted][..., 2]
            return (heights - heights[0]).max(axis=(1, 2)) > self.by
        return _travel(rollout, self.lifted)[:, 2] > self.by

    def __str__(self) -> str:
        return f"{self.lifted} lifted by {100 * self.by:g} cm"


class Moved(Condition):
    """The object has gone further than `by` in a direction of the world, and less far than that to the side."""

    moved: Name
    along: Vector
    by: Positive  # m

    @model_validator(mode="after")
    def _has_direction(self) -> Self:
        if not any(self.along):
            raise ValueError("`along` cannot be zero")
        return self

    def now(self, rollout: Rollout) -> Array:
        travel, direction = _travel(rollout, self.moved), np.divide(self.along, np.linalg.norm(self.along))
        forward = travel @ direction
        return (forward > self.by) & (np.linalg.norm(np.cross(travel, direction), axis=1) < forward)

    def __str__(self) -> str:
        return f"{self.moved} moved {100 * self.by:g} cm along ({', '.join(f'{value:g}' for value in self.along)})"


class Stayed(Condition):
    """The object is near where it started, counting only the world's `axes`."""

    stayed: Name
    within: Positive  # m
    axes: Literal["x", "y", "z", "xy", "xyz"] = "xyz"

    def now(self, rollout: Rollout) -> Array:
        travel = _travel(rollout, self.stayed)[:, ["xyz".index(axis) for axis in self.axes]]
        return np.linalg.norm(travel, axis=1) <= self.within

    def __str__(self) -> str:
        return f"{self.stayed} within {100 * self.within:g} cm of its start in {self.axes}"


class Upright(Condition):
    """The object is tilted by less than `within`."""

    kinds = (RIGID,)

    upright: Name
    within: Positive  # rad

    @model_validator(mode="after")
    def _in_radians(self) -> Self:
        if self.within > np.pi:
            raise ValueError("`within` is in radians, and at most pi")
        return self

    def now(self, rollout: Rollout) -> Array:
        return rollout.world_from_body[self.upright][:, 2, 2] > np.cos(self.within)

    def __str__(self) -> str:
        return f"{self.upright} upright"


class Near(Condition):
    """Two objects differ by at most `within` in x, and in y."""

    near: tuple[Name, Name]
    within: Positive  # m

    def now(self, rollout: Rollout) -> Array:
        first, second = (rollout.centre(name) for name in self.near)
        return np.abs(first - second)[:, :2].max(axis=1) <= self.within

    def __str__(self) -> str:
        return "{} near {}".format(*self.near)


class Over(Condition):
    """The first object is within the footprint of the box around the second."""

    over: tuple[Name, Name]
    part: Name | None = None  # of the first, whose centre counts instead of the whole object's
    hollow: bool = False  # whether it must be in a hollow of the second, or straight above one

    def now(self, rollout: Rollout) -> Array:
        if not self.hollow:
            return is_over(rollout, *self.over, self.part)
        local = _seen_from(rollout, *self.over, self.part)
        return np.any([part.is_under(local) for part in model_of(rollout.scene, self.over[1]).hollows()], axis=0)

    def check(self, scene: Scene) -> None:
        super().check(scene)
        if self.part:
            require_part(scene, self.over[0], self.part)
        if self.hollow and not model_of(scene, self.over[1]).hollows():
            raise ValueError(f"'{self.over[1]}' has no hollow: no vessel or crate, nor a mesh with one")

    def __str__(self) -> str:
        return (f"the {self.part} of " if self.part else "") + "{} over {}".format(*self.over)


class Above(Condition):
    """The first object is over the second, and higher than its top."""

    above: tuple[Name, Name]

    def now(self, rollout: Rollout) -> Array:
        top = model_of(rollout.scene, self.above[1]).bounds()[1, 2]
        return is_over(rollout, *self.above) & (_seen_from(rollout, *self.above)[:, 2] > top)

    def __str__(self) -> str:
        return "{} above {}".format(*self.above)


class Inside(Condition):
    """The first object is in a hollow of the second."""

    inside: tuple[Name, Name]

    def now(self, rollout: Rollout) -> Array:
        local = _seen_from(rollout, *self.inside)
        return np.any([part.holds(local) for part in model_of(rollout.scene, self.inside[1]).hollows()], axis=0)

    def check(self, scene: Scene) -> None:
        super().check(scene)
        if not model_of(scene, self.inside[1]).hollows():
            raise ValueError(f"nothing can be inside '{self.inside[1]}': it has no vessel or crate, nor a hollow mesh")

    def __str__(self) -> str:
        return "{} inside {}".format(*self.inside)


class Joint(Condition):
    """An object on a slide or hinge is within a stretch of it."""

    joint: Name
    within: tuple[float, float]  # m or rad

    def now(self, rollout: Rollout) -> Array:
        joint = rollout.scene.bodies[self.joint].model.joint
        assert joint
        value = rollout.slides[self.joint].clip(*joint.range)  # An engine lets a joint sink a little into its stop.
        return (value >= min(self.within)) & (value <= max(self.within))

    def check(self, scene: Scene) -> None:
        if not model_of(scene, self.joint).joint:
            raise ValueError(f"'{self.joint}' is not on a slide or hinge")

    def __str__(self) -> str:
        return "{} between {:g} and {:g} on its joint".format(self.joint, *self.within)
