"""The skills that a task file's `expert` is made of. A mapping's key says which one it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, PlainValidator, model_validator

from wmbench.core.judge.condition import CLOTH, model_of, require, require_part
from wmbench.core.judge.cutting import Cut as IsCut
from wmbench.core.scene.scene import Scene
from wmbench.core.scene.shapes import Vessel
from wmbench.utils.schema import Name, Positive, Strict


class Skill(Strict):
    hand: ClassVar[tuple[bool, bool]] = (False, False)  # whether it holds something before, and after

    @property
    def subject(self) -> str:
        """Name the object that the skill acts on, which its first key names."""
        return str(getattr(self, next(iter(type(self).model_fields))))

    def check(self, scene: Scene) -> None:
        """Raise `ValueError` if it speaks of something that the scene lacks."""
        require_part(scene, self.subject, getattr(self, "part", None))


class Grasp(Skill):
    """Pinch the object from above, across something under 72 mm wide or on a rim."""

    hand = (False, True)

    grasp: Name
    part: Name | None = None

    def check(self, scene: Scene) -> None:
        super().check(scene)
        if not model_of(scene, self.grasp).loose:
            raise ValueError(f"'{self.grasp}' cannot be carried: it is fixed, or on a slide or hinge")


class Lift(Skill):
    """Raise the object that is held."""

    hand = (True, True)

    lift: Name
    by: Positive = 0.12  # m


class HoldOver(Skill):
    """Bring the object, or its `part`, just above the middle of another."""

    hand = (True, True)

    hold: Name
    over: Name
    part: Name | None = None

    def check(self, scene: Scene) -> None:
        super().check(scene)
        model_of(scene, self.over)


class Put(Skill):
    """Carry it to another object, lower it as far as it goes, and let go."""

    hand = (True, False)

    put: Name
    to: Name

    def check(self, scene: Scene) -> None:
        super().check(scene)
        model_of(scene, self.to)
        if self.to == self.put:
            raise ValueError(f"'{self.put}' cannot be put on itself")


class PutBack(Skill):
    """Set the held object down where it was taken."""

    hand = (True, False)

    put_back: Name


class _Shift(Skill):
    """A loose object goes `by` a distance over the table, and one on a slide or hinge `to` a value of its joint."""

    def check(self, scene: Scene) -> None:
        super().check(scene)
        model, to = model_of(scene, self.subject), vars(self)["to"]
        if model.fixed:
            raise ValueError(f"'{self.subject}' is fixed, and cannot be moved")
        if (to is None) != model.loose:
            raise ValueError(f"'{self.subject}' is {'loose: give `by`' if model.loose else 'on a joint: give `to`'}")
        if model.joint and not model.joint.range[0] <= to <= model.joint.range[1]:
            raise ValueError(
                "'{}' cannot go to {:g}: its range is {:g} to {:g}".format(self.subject, to, *model.joint.range)
            )

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        by, to = vars(self)["by"], vars(self)["to"]
        if (by is None) == (to is None) or (by is not None and not any(by)):
            raise ValueError("give either `by: [x, y]`, other than zero, or `to`")
        return self


class Push(_Shift):
    """Push it with shut fingers."""

    push: Name
    by: tuple[float, float] | None = None  # m
    to: float | None = None  # m or rad


class Drag(_Shift):
    """Take hold, move it without lifting, and let go."""

    drag: Name
    part: Name | None = None
    by: tuple[float, float] | None = None  # m
    to: float | None = None  # m or rad


class Press(Skill):
    """Press down on the object, or on its `part`."""

    press: Name
    part: Name | None = None


class Pour(Skill):
    """Pick up a vessel, empty it into another, and set it back."""

    pour: Name
    into: Name
    part: Name | None = None  # its handle

    def check(self, scene: Scene) -> None:
        super().check(scene)
        model = model_of(scene, self.pour)
        if not model.loose or not any(isinstance(part, Vessel) for part in model.parts):
            raise ValueError(f"'{self.pour}' cannot be poured from: that needs a loose object with a vessel")
        if not model_of(scene, self.into).hollows():
            raise ValueError(f"nothing can be poured into '{self.into}': it has no vessel or crate")


class Fold(Skill):
    """Pinch a cloth's nearer short edge, or a shirt's hem, and lay it on the other. Two arms take a corner each."""

    fold: Name

    def check(self, scene: Scene) -> None:
        require(scene, self.fold, [CLOTH])


class Cut(Skill):
    """Press the knife that is held through the middle of an object, and raise it again."""

    hand = (True, True)

    cut: Name
    knife: Name = Field(alias="with")

    @property
    def subject(self) -> str:
        return self.knife

    def check(self, scene: Scene) -> None:
        if not model_of(scene, self.knife).blade:
            raise ValueError(f"'{self.knife}' has no `blade`")
        IsCut(cut=self.cut).check(scene)


class HandOver(Skill):
    """The nearer of two arms picks up one end of a long object, and the other takes it from there. It comes last."""

    hand = (False, True)

    hand_over: Name

    def check(self, scene: Scene) -> None:
        Grasp(grasp=self.hand_over).check(scene)


VOCABULARY: dict[str, type[Skill]] = {
    next(iter(kind.model_fields)): kind
    for kind in (Grasp, Lift, HoldOver, Put, PutBack, Push, Drag, Press, Pour, Fold, Cut, HandOver)
}


def _parse_skill(content: Any) -> Skill:
    kinds = [key for key in VOCABULARY if isinstance(content, dict) and key in content]
    if len(kinds) != 1:
        raise ValueError(f"a skill is a mapping with exactly one of these keys: {', '.join(VOCABULARY)}")
    return VOCABULARY[kinds[0]].model_validate(content)


class Sides(Strict):
    """What two arms do at the same time. One that is left out waits."""

    left: Annotated[Skill, PlainValidator(_parse_skill)] | None = None
    right: Annotated[Skill, PlainValidator(_parse_skill)] | None = None

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.left or self.right):
            raise ValueError("`left` or `right` needs a skill")
        return self


def _parse_stage(content: Any) -> Skill | Sides:
    sided = isinstance(content, dict) and ("left" in content or "right" in content)
    return Sides.model_validate(content) if sided else _parse_skill(content)


Stage = Annotated[Skill | Sides, PlainValidator(_parse_stage)]


def by_arm(stage: Skill | Sides, arms: int) -> tuple[Skill | None, ...]:
    """List each arm's skill. One that names no side is done by all."""
    return (stage.left, stage.right) if isinstance(stage, Sides) else (stage,) * arms


def check_expert(expert: Sequence[Skill | Sides], scene: Scene) -> None:
    """Raise `ValueError` unless these skills can follow each other in this scene."""
    held: list[str | None] = [None] * len(scene.robots)
    joints = {name: body.joint for name, body in scene.bodies.items()}
    for number, stage in enumerate(expert, 1):
        skills = by_arm(stage, len(held))
        if len(skills) != len(held):
            raise ValueError("`left` and `right` in `expert` need a task with two `arms`")
        passing = any(isinstance(skill, HandOver) for skill in skills)
        if passing and (isinstance(stage, Sides) or len(held) != 2 or number < len(expert)):
            raise ValueError("`hand_over` in `expert` needs a task with two `arms`, names no side, and comes last")
        for arm, skill in enumerate(skills):
            if skill is None:
                continue
            try:
                skill.check(scene)
            except ValueError as error:
                raise ValueError(f"in skill {number} of `expert`, {error}") from error
            if held[arm] != (skill.subject if skill.hand[0] else None):
                need = f"a `grasp` of '{skill.subject}' before it" if skill.hand[0] else "an empty hand"
                raise ValueError(f"skill {number} of `expert` needs {need}")
            held[arm] = skill.subject if skill.hand[1] else None
        ends = {one.subject: one.to for one in skills if isinstance(one, Push | Drag) and one.to is not None}
        for name, end in ends.items():
            if joints[name] == end:
                raise ValueError(f"'{name}' is already at {end:g}, where skill {number} of `expert` is to take it")
        joints |= ends
