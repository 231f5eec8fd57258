"""The objects that a goal is about, and the same goal for other objects."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from wmbench.core.judge.condition import RESERVED_NAMES, Condition
from wmbench.core.judge.verdict import Task


def simple_rules(rule: Condition) -> Iterator[Condition]:
    """Yield the conditions in a rule that are about objects, and not about other conditions."""
    inner = [one for one in _subjects(rule) if isinstance(one, Condition)]
    yield from [found for one in inner for found in simple_rules(one)] or [rule]


def named_objects(rule: Condition) -> list[str]:
    """List the objects that a rule names, in its order."""
    names = (name for one in simple_rules(rule) for name in _subjects(one))
    return [name for name in dict.fromkeys(names) if name not in RESERVED_NAMES]


def owner_of(name: str, objects: Collection[str]) -> str:
    """Return the placed object that a name is of: itself, or for `cabinet_door` the `cabinet` that has that joint."""
    return max((one for one in objects if f"{name}_".startswith(f"{one}_")), key=len, default=name)


def rename_rule(rule: Condition, names: Mapping[str, str]) -> Condition:
    """Put other objects in the place of those that `names` maps."""
    return _rename(rule, names)


def rename_task(task: Task, names: Mapping[str, str]) -> Task:
    steps = {step: rename_rule(rule, names) for step, rule in task.steps.items()}
    return replace(task, steps=steps, goal=rename_rule(task.goal, names), reference=None, other=None)


def exchange(pair: tuple[str, str]) -> dict[str, str]:
    """Map each of two names to the other."""
    return dict(zip(pair, pair[::-1], strict=True))


def _key(rule: Condition) -> str:
    return next(key for key in type(rule).model_fields if key != "hold")


def _subjects(rule: Condition) -> tuple[Any, ...]:
    value = getattr(rule, _key(rule))
    return value if isinstance(value, tuple) else (value,)


def _rename(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, Condition):
        return value.model_copy(update={_key(value): _rename(getattr(value, _key(value)), names)})
    return tuple(_rename(one, names) for one in value) if isinstance(value, tuple) else names.get(value, value)
