"""Conditions on what touches what."""

from __future__ import annotations

from typing import Literal

import numpy as np
from pydantic import Field

from wmbench.core.geometry import Array, apply, invert
from wmbench.core.judge.condition import CLOTH, LIQUID, RIGID, Condition, members, model_of, require_part
from wmbench.core.judge.placement import is_over
from wmbench.core.rollout import HAND, LEFT_FINGER, RIGHT_FINGER, Rollout, arm_part
from wmbench.core.scene.scene import Scene
from wmbench.utils.schema import Name, NonNegative, Positive

PART_MARGIN = 0.002  # m; a contact point lies slightly off the surfaces that make it
RESTING_SPEED = 0.02  # m/s
SIDES = ("left", "right")  # of the image, in the order of a task's arms


def touching(rollout: Rollout, first: set[str], second: set[str], force: float = 0.0) -> Array:
    """Tell whether (T,) the contacts between two groups of names in `Contacts` exceed `force` together."""
    contacts = rollout.contacts
    return rollout.total(contacts.between(first, second), np.linalg.norm(contacts.force, axis=1)) > force


class Touching(Condition):
    """The two press on each other: objects, `gripper`, `robot`, `table`, `floor` or `anything`."""

    touching: tuple[Name, Name]
    force: NonNegative = 0.0  # N that the contacts must exceed together

    def now(self, rollout: Rollout) -> Array:
        first, second = (members(rollout.scene, name) for name in self.touching)
        return touching(rollout, first, second, self.force)

    def check(self, scene: Scene) -> None:
        for name in self.touching:
            members(scene, name)

    def __str__(self) -> str:
        return "{} touching {}".format(*self.touching)


class Grasped(Condition):
    """Both fingers of a hand touch the object: of at least `arms` hands, or of the one on that side of the image."""

    grasped: Name
    arms: Literal[1, 2, "left", "right"] = 1

    def now(self, rollout: Rollout) -> Array:
        touches = [
            [touching(rollout, {self.grasped}, {arm_part(index, finger)}) for finger in (LEFT_FINGER, RIGHT_FINGER)]
            for index in range(len(rollout.scene.robots))
        ]
        holding = np.all(touches, axis=1)
        return holding[SIDES.index(self.arms)] if isinstance(self.arms, str) else holding.sum(axis=0) >= self.arms

    def check(self, scene: Scene) -> None:
        super().check(scene)
        if self.arms != 1 and len(scene.robots) != 2:
            raise ValueError(f"`arms: {self.arms}` in `grasped` needs a task with two `arms`")

    def __str__(self) -> str:
        holder = "both fingers" if self.arms == 1 else "both hands" if self.arms == 2 else f"the {self.arms} hand"
        return f"{self.grasped} held by {holder}"


class Released(Condition):
    """No part of any arm touches the object."""

    kinds = (RIGID, CLOTH, LIQUID)
    released: Name

    def now(self, rollout: Rollout) -> Array:
        return ~touching(rollout, {self.released}, members(rollout.scene, "robot"))

    def __str__(self) -> str:
        return f"{self.released} released"


class RestingOn(Condition):
    """The first object is still, has its centre over the second, touches it, and is off the table."""

    kinds = (RIGID,)
    resting_on: tuple[Name, Name]

    def now(self, rollout: Rollout) -> Array:
        item, support = self.resting_on
        speed = np.linalg.norm(np.gradient(rollout.centre(item), rollout.time, axis=0), axis=1)
        supported = touching(rollout, {item}, {support}) & ~touching(rollout, {item}, {"table"})
        return supported & is_over(rollout, item, support) & (speed < RESTING_SPEED)

    def __str__(self) -> str:
        return "{} resting on {}".format(*self.resting_on)


class Pressed(Condition):
    """The gripper pushes down on the object, or on its parts named `part`, along the object's own z axis."""

    pressed: Name
    force: Positive  # N
    part: Name | None = None
    presser: Literal["gripper", "fingers"] = Field("gripper", alias="with")

    def now(self, rollout: Rollout) -> Array:
        return self.forces(rollout) > self.force

    def forces(self, rollout: Rollout) -> Array:
        """Return the newtons (T,) with which it is pressed."""
        contacts, scene = rollout.contacts, rollout.scene
        poses = rollout.world_from_body[self.pressed][contacts.sample]
        model = model_of(scene, self.pressed)
        low, high = model.bounds(self.part)
        if model.spring and self.part in (None, model.spring.part):
            low[2], high[2] = low[2] + model.spring.travel[0], high[2] + model.spring.travel[1]
        local = apply(invert(poses), contacts.position)
        on_part = np.all((local > low - PART_MARGIN) & (local < high + PART_MARGIN), axis=1)
        bodies = {arm_part(index, HAND) for index in range(len(scene.robots)) if self.presser == "fingers"}
        chosen = on_part & contacts.between({self.pressed}, members(scene, "gripper") - bodies)
        return rollout.total(chosen, -np.sum(contacts.force * poses[:, :3, 2], axis=1))

    def check(self, scene: Scene) -> None:
        require_part(scene, self.pressed, self.part)

    def __str__(self) -> str:
        return f"{self.pressed} pressed down with {self.force:g} N"
