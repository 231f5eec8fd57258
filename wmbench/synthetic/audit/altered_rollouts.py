"""The expert's success, altered in one respect. Few such states could be reached alone, so they are not executed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, replace

import numpy as np

from wmbench.core.geometry import Array, rotation_from_vector, transform
from wmbench.core.judge.condition import members
from wmbench.core.judge.contact import RestingOn
from wmbench.core.judge.placement import Inside
from wmbench.core.rollout import LEFT_FINGER, Contacts, Rollout, arm_part
from wmbench.synthetic.audit.undone_success import later, reset

RAISED = 0.01  # m
NUDGE = (1.0, 0.0, 0.0)  # N of a finger that still touches


def alterations(done: Rollout) -> Iterator[tuple[str, Rollout]]:
    """Yield each with the words for it. All but the first follow the success with a jump."""
    scene, end = done.scene, _ending(done)
    robot, still = members(scene, "robot"), np.zeros(len(done.time), int)
    unarmed = replace(done, joints=done.joints[still], opening=done.opening[still])
    yield "with no arm taking part", _without(unarmed, robot)
    yield "with the arms then touching nothing", reset(done, _without(end, robot), scene.names)
    for name in (*scene.bodies, *scene.cloths):
        yield f"with a finger then on '{name}'", reset(done, _touched(end, name), [name])
    loose = [name for name, body in scene.bodies.items() if body.model.loose]
    poses = {name: transform((0, 0, RAISED)) @ end.world_from_body[name] for name in loose}
    points = {name: end.points[name] + (0, 0, RAISED) for name in scene.liquids}
    raised = replace(_without(end, {"table"}), world_from_body=poses, points=points)
    yield "with all then raised off the table", reset(done, raised, [*poses, *points])
    for name in (name for name in loose if not _bears(end, name)):
        for axis in np.eye(3)[:2]:
            toppled = replace(end, world_from_body={name: _toppled(end, name, axis)})
            yield f"with '{name}' then on its side", reset(done, toppled, [name])


def _ending(done: Rollout) -> Rollout:
    """Cut out the objects and contacts after the last action, which is all that `reset` takes."""
    first = int(np.argmax(done.time >= done.actions_end))
    poses, slides, points = (
        {name: values[first:] for name, values in series.items()}
        for series in (done.world_from_body, done.slides, done.points)
    )
    contacts = later(done.contacts, done.contacts.sample >= first, -first)
    return replace(done, time=done.time[first:], world_from_body=poses, slides=slides, points=points, contacts=contacts)


def _without(rollout: Rollout, names: set[str]) -> Rollout:
    contacts = rollout.contacts
    kept = ~np.isin(contacts.on, list(names)) & ~np.isin(contacts.by, list(names))
    return replace(rollout, contacts=later(contacts, kept, 0))


def _touched(end: Rollout, name: str) -> Rollout:
    count = len(end.time)
    names = np.full(count, name), np.full(count, arm_part(0, LEFT_FINGER))
    more = (np.arange(count), *names, end.centre(name), np.tile(NUDGE, (count, 1)))
    columns = (getattr(end.contacts, key.name) for key in fields(Contacts))
    return replace(end, contacts=Contacts(*map(np.concatenate, zip(columns, more, strict=True))))


def _bears(end: Rollout, name: str) -> bool:
    """Tell whether something lies on top of an object, which would fall off if that toppled."""
    others, hollow = [other for other in end.scene.bodies if other != name], end.scene.bodies[name].model.hollows()
    return any(
        RestingOn(resting_on=(other, name)).now(end)[-1] and not (hollow and Inside(inside=(other, name)).now(end)[-1])
        for other in others
    )


def _toppled(end: Rollout, name: str, axis: Array) -> Array:
    """Turn an object's poses (T, 4, 4) by a right angle about its own `axis` (3,), with its underside as high."""
    bounds, turn = end.scene.bodies[name].model.bounds(), rotation_from_vector(axis * np.pi / 2)
    centre, size = bounds.mean(axis=0), np.ptp(bounds, axis=0)
    rise = (np.abs(turn @ size)[2] - size[2]) / 2
    return end.world_from_body[name] @ transform(np.add(centre, (0, 0, rise)), turn) @ transform(-centre)
