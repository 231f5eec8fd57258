"""The expert's success, altered in one respect. Few such states could be reached alone, so they are not executed."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import fields, replace

import numpy as np

from wmbench.core.geometry import Array, rotation_from_vector, transform
from wmbench.core.judge.condition import members
from wmbench.core.judge.contact import RestingOn
from wmbench.core.judge.placement import Inside
from wmbench.core.rollout import LEFT_FINGER, Contacts, Rollout, arm_part

RAISED = 0.01  # m
NUDGE = (1.0, 0.0, 0.0)  # N of a finger that still touches


def alter_success(done: Rollout) -> Iterator[tuple[str, Rollout]]:
    """Yield each with the words for it. All but the first follow the success with a jump."""
    scene, end = done.scene, _ending(done)
    robot, still = members(scene, "robot"), np.zeros(len(done.time), int)
    unarmed = replace(done, joints=done.joints[still], opening=done.opening[still])
    yield "with no arm taking part", _without(unarmed, robot)
    yield "with the arms then touching nothing", reset_objects(done, _without(end, robot), scene.names)
    for name in (*scene.bodies, *scene.cloths):
        yield f"with a finger then on '{name}'", reset_objects(done, _touched(end, name), [name])
    loose = [name for name, body in scene.bodies.items() if body.model.loose]
    poses = {name: transform((0, 0, RAISED)) @ end.world_from_body[name] for name in loose}
    points = {name: end.points[name] + (0, 0, RAISED) for name in scene.liquids}
    raised = replace(_without(end, {"table"}), world_from_body=poses, points=points)
    yield "with all then raised off the table", reset_objects(done, raised, [*poses, *points])
    for name in (name for name in loose if not _bears(end, name)):
        for axis in np.eye(3)[:2]:
            toppled = replace(end, world_from_body={name: _toppled(end, name, axis)})
            yield f"with '{name}' then on its side", reset_objects(done, toppled, [name])


def _ending(done: Rollout) -> Rollout:
    """Cut out the objects and contacts after the last action, which is all that `reset_objects` takes."""
    first = int(np.argmax(done.time >= done.actions_end))
    poses, slides, points = (
        {name: values[first:] for name, values in series.items()}
        for series in (done.world_from_body, done.slides, done.points)
    )
    contacts = _delay(done.contacts, done.contacts.sample >= first, -first)
    return replace(done, time=done.time[first:], world_from_body=poses, slides=slides, points=points, contacts=contacts)


def _without(rollout: Rollout, names: set[str]) -> Rollout:
    return replace(rollout, contacts=_delay(rollout.contacts, ~_involving(rollout.contacts, names), 0))


def _touched(end: Rollout, name: str) -> Rollout:
    count = len(end.time)
    names = np.full(count, name), np.full(count, arm_part(0, LEFT_FINGER))
    more = Contacts(np.arange(count), *names, end.centre(name), np.tile(NUDGE, (count, 1)))
    return replace(end, contacts=_join([end.contacts, more]))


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


def reset_objects(done: Rollout, idle: Rollout, names: Collection[str]) -> Rollout:
    """Extend `done` by its end once more, with the objects `names` as they are in `idle`."""
    count = min(len(idle.time), int(np.sum(done.time >= done.actions_end)))
    first, length = len(done.time) - count, len(done.time)

    def longer(values: Array, others: Array | None = None) -> Array:
        return np.concatenate([values, values[first:] if others is None else others[:count]])

    def joined(ours: Mapping[str, Array], theirs: Mapping[str, Array]) -> dict[str, Array]:
        return {name: longer(values, theirs[name] if name in names else None) for name, values in ours.items()}

    parts = [
        done.contacts,
        _delay(done.contacts, (done.contacts.sample >= first) & ~_involving(done.contacts, names), count),
        _delay(idle.contacts, (idle.contacts.sample < count) & _involving(idle.contacts, names), length),
    ]
    return replace(
        done,
        time=np.arange(length + count) * done.time[1],
        video_time=longer(done.video_time),
        joints=longer(done.joints),
        opening=longer(done.opening),
        world_from_body=joined(done.world_from_body, idle.world_from_body),
        slides=joined(done.slides, idle.slides),
        points=joined(done.points, idle.points),
        contacts=_join(parts),
    )


def _delay(contacts: Contacts, chosen: Array, samples: int) -> Contacts:
    """Keep the `chosen` (N,) contacts, and delay them."""
    kept = Contacts(**{name: values[chosen] for name, values in vars(contacts).items()})
    return replace(kept, sample=kept.sample + samples)


def _involving(contacts: Contacts, names: Collection[str]) -> Array:
    return np.isin(contacts.on, list(names)) | np.isin(contacts.by, list(names))


def _join(parts: list[Contacts]) -> Contacts:
    return Contacts(*(np.concatenate([vars(part)[key.name] for part in parts]) for key in fields(Contacts)))
