"""What a task's conditions ask of each object."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wmbench.core.judge.condition import Condition
from wmbench.core.judge.contact import Grasped, Pressed, RestingOn, Touching
from wmbench.core.judge.handover import HandedOver
from wmbench.core.judge.placement import Above, Inside, Joint, Lifted, Moved, Near, Over
from wmbench.core.judge.rules import Not
from wmbench.core.judge.soft import EdgesMeet, Folded, Poured
from wmbench.core.judge.verdict import Task
from wmbench.core.scene.scene import Scene

_PLACING = (RestingOn, Inside, Above, Over, Near, Poured)
CARRYING = (Lifted, Grasped, RestingOn, Inside, Above, Poured, Folded, EdgesMeet, HandedOver)
_ACTING = (*_PLACING, *CARRYING, Moved, Pressed, Joint)


@dataclass(frozen=True)
class Roles:
    conditions: tuple[Condition, ...]  # the innermost ones of the steps and the goal
    handled: tuple[str, ...]  # the objects that an arm is to act on, in the task's order
    carried: frozenset[str]  # those of them that it must take hold of
    pressed: frozenset[str]  # those that it only presses, so that they stay where they are
    targets: dict[str, str]  # where each is to be brought

    @classmethod
    def of(cls, task: Task, scene: Scene) -> Roles:
        conditions = tuple(leaves([*task.steps.values(), task.goal]))
        named = [(rule, names) for rule in conditions if (names := objects_of(rule, scene))]
        jointed = {name for name, body in scene.bodies.items() if body.model.joint}
        return cls(
            conditions,
            tuple(dict.fromkeys(names[0] for rule, names in named if _acts(rule))),
            frozenset(names[0] for rule, names in named if isinstance(rule, CARRYING)) - jointed,
            frozenset(rule.pressed for rule in conditions if isinstance(rule, Pressed)),
            {names[0]: names[1] for rule, names in named if isinstance(rule, _PLACING)},
        )

    def concerned(self, rules: Iterable[Condition], scene: Scene) -> str | None:
        """Find the handled object that `rules` speak of first, or else the task's first."""
        names = (name for rule in leaves(rules) for name in objects_of(rule, scene) if name in self.handled)
        return next(names, self.handled[0] if self.handled else None)


def leaves(rules: Iterable[Condition]) -> Iterator[Condition]:
    """Yield the innermost conditions that are to be made true."""
    for rule in rules:
        inner = getattr(rule, "rules", None)
        if not isinstance(rule, Not):
            yield from leaves(inner()) if inner else [rule]


def misplaced(item: str, unmet: Iterable[Condition], scene: Scene) -> bool:
    """Tell whether one of the `unmet` conditions is that `item` be at another object."""
    return any(isinstance(rule, _PLACING) and objects_of(rule, scene)[0] == item for rule in leaves(unmet))


def objects_of(rule: Condition, scene: Scene) -> list[str]:
    """List the objects that a condition names. A liquid stands for the vessel that it starts in."""
    named = next(value for key, value in rule if key != "hold")
    names = [named] if isinstance(named, str) else named
    names = [scene.liquids[name].container if name in scene.liquids else name for name in names]
    return [name for name in names if name in scene.names]


def _acts(rule: Condition) -> bool:
    return isinstance(rule, _ACTING) or (isinstance(rule, Touching) and bool({"gripper", "robot"} & {*rule.touching}))
