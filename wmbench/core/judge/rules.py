"""Compound conditions, and the whole vocabulary of a task file. A mapping's key says which condition it is."""

from __future__ import annotations

from abc import abstractmethod
from typing import Annotated, Any

import numpy as np
from pydantic import Field, PlainValidator

from wmbench.core.geometry import Array
from wmbench.core.judge import contact, cutting, handling, handover, placement, soft
from wmbench.core.judge.condition import Condition
from wmbench.core.rollout import Rollout
from wmbench.core.scene.scene import Scene


def parse_rule(content: Any) -> Condition:
    kinds = [key for key in VOCABULARY if isinstance(content, dict) and key in content]
    if len(kinds) != 1:
        raise ValueError(f"a condition is a mapping with exactly one of these keys: {', '.join(VOCABULARY)}")
    return VOCABULARY[kinds[0]].model_validate(content)


Rule = Annotated[Condition, PlainValidator(parse_rule)]


class _Compound(Condition):
    @abstractmethod
    def rules(self) -> tuple[Condition, ...]:
        """List the conditions inside this one."""

    def check(self, scene: Scene) -> None:
        for rule in self.rules():
            rule.check(scene)

    @property
    def total_hold(self) -> float:
        return self.hold + max(rule.total_hold for rule in self.rules())


class All(_Compound):
    """Every one of its conditions holds."""

    all: tuple[Rule, ...] = Field(min_length=1)

    def rules(self) -> tuple[Condition, ...]:
        return self.all

    def now(self, rollout: Rollout) -> Array:
        return np.all([rule.held(rollout) for rule in self.all], axis=0)

    def unmet(self, rollout: Rollout, window: Array) -> list[Condition]:
        return [cause for rule in self.all for cause in rule.unmet(rollout, window)] or super().unmet(rollout, window)

    def __str__(self) -> str:
        return " and ".join(map(str, self.all))


class AnyOf(_Compound):
    """At least one of its conditions holds."""

    any: tuple[Rule, ...] = Field(min_length=1)

    def rules(self) -> tuple[Condition, ...]:
        return self.any

    def now(self, rollout: Rollout) -> Array:
        return np.any([rule.held(rollout) for rule in self.any], axis=0)

    def __str__(self) -> str:
        return f"either {' or '.join(map(str, self.any))}"


class Not(_Compound):
    """Its condition does not hold."""

    rule: Rule = Field(alias="not")

    def rules(self) -> tuple[Condition, ...]:
        return (self.rule,)

    def now(self, rollout: Rollout) -> Array:
        return ~self.rule.held(rollout)

    def __str__(self) -> str:
        return f"never ({self.rule.ever})" if isinstance(self.rule, Ever) else f"not {self.rule}"


class Ever(_Compound):
    """True from the first time that its rule holds: for events, such as a press, that leave no state behind."""

    ever: Rule

    def rules(self) -> tuple[Condition, ...]:
        return (self.ever,)

    def now(self, rollout: Rollout) -> Array:
        return np.logical_or.accumulate(self.ever.held(rollout))

    def __str__(self) -> str:
        return f"at some time ({self.ever})"


VOCABULARY: dict[str, type[Condition]] = {
    "touching": contact.Touching,
    "grasped": contact.Grasped,
    "released": contact.Released,
    "resting_on": contact.RestingOn,
    "pressed": contact.Pressed,
    "handled": handling.Handled,
    "handed_over": handover.HandedOver,
    "cut": cutting.Cut,
    "lifted": placement.Lifted,
    "moved": placement.Moved,
    "stayed": placement.Stayed,
    "upright": placement.Upright,
    "near": placement.Near,
    "over": placement.Over,
    "above": placement.Above,
    "inside": placement.Inside,
    "joint": placement.Joint,
    "poured": soft.Poured,
    "folded": soft.Folded,
    "edges_meet": soft.EdgesMeet,
    "all": All,
    "any": AnyOf,
    "not": Not,
    "ever": Ever,
}
