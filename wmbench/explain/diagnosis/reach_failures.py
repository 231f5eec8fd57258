"""An object that the fingers never took along: they missed it, pushed it wrongly, or had not come that far."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.judge.condition import Condition, members
from wmbench.core.judge.contact import Pressed, touching
from wmbench.core.judge.placement import Joint, Moved
from wmbench.explain.diagnosis.events import LAST_MOMENTS, Events
from wmbench.explain.diagnosis.failure_modes import Finding
from wmbench.explain.diagnosis.formatting import angle, apart, length, short_of, the
from wmbench.explain.diagnosis.object_roles import Roles, objects_of

AT, NEAR = 0.005, 0.1  # m from an object: among its parts, and near enough to have been meant for it
WITHDRAWN = 0.02  # m beyond its nearest, at which the gripper has left again
TURNED = 0.05  # rad; a lever that went no further was only brushed
ASTRAY = "in another direction"
AJAR = 0.03  # m; fingers that close no further may have been too far apart to hold
APPROACHED = 0.03  # m nearer than it began


def find_missed_grasp(events: Events, item: str) -> Finding | None:
    name, offsets = the(events.rollout.scene, item), events.offsets(item)
    distance, (nearest, arm) = np.linalg.norm(offsets, axis=-1), _closest_approach(events, offsets)
    if (holds := events.holds(item)) and holds[-1].last == events.last:
        end = events.when(events.last)
        return Finding("unfinished", end, f"The motion ends at {end:.1f} s with {name} held, but not lifted")
    tries = [(distance[index, one], index, one) for one in range(distance.shape[1]) for index in events.closings(one)]
    miss, index, one = min(tries, default=(np.inf, 0, 0))
    # A hand closes its fingers on the way, so a closing is a try only once the hand has stopped or left.
    ongoing = events.under_way or events.when(events.last) - events.when(index) < LAST_MOMENTS
    if miss < NEAR and not (ongoing and distance[-1, arm] < min(miss + AT, distance[nearest, arm] + WITHDRAWN)):
        time = events.when(index)
        where = f"{apart(offsets[index, one], events.camera)} {name} at {time:.1f} s"
        there = np.logical_and.accumulate(distance[index:, one] < miss + WITHDRAWN)
        opening = float(events.commanded[index:, one][there].min())
        empty = f"were still {length(opening)} apart as they left" if opening > AJAR else "not around it"
        at = f"at {name} at {time:.1f} s, but {'slid off it' if holds else empty}"
        return Finding("missed_grasp", time, f"The fingers closed {where if miss > AT else at}")
    if distance[nearest, arm] < NEAR and distance[nearest:, arm].max() > distance[nearest, arm] + WITHDRAWN:
        time, opening = events.when(nearest), float(events.rollout.opening[nearest, arm])
        how = f"{length(opening)} apart, and left without closing on it" if opening > AT else "but were already shut"
        came = f"The fingers {_came(events, offsets[nearest, arm])} {name} at {time:.1f} s"
        return Finding("missed_grasp", time, f"{came}, {how}")
    return _explain_approach(events, name, offsets)


def find_missed_push(events: Events, roles: Roles, item: str, shown: bool) -> Finding | None:
    rollout, scene = events.rollout, events.rollout.scene
    rules = [rule for rule in roles.conditions if objects_of(rule, scene)[:1] == [item]]
    press = next((rule for rule in rules if isinstance(rule, Pressed)), None)
    name, offsets = the(scene, item), events.offsets(item, press.part if press else None)
    # What the fingers pass while they carry something else is no try at it.
    since = max([events.first, *(hold.last for other in roles.carried for hold in events.holds(other))])
    distance, (nearest, arm) = np.linalg.norm(offsets, axis=-1), _closest_approach(events, offsets, since)
    touched = touching(rollout, {item}, members(scene, "robot")) & (np.arange(events.last + 1) >= since)
    end, moving = events.when(events.last), events.under_way and not shown
    ongoing = moving and distance[-1, arm] < distance[nearest, arm] + WITHDRAWN
    if not touched.any():
        nearing = distance[events.index(end - LAST_MOMENTS), arm] > distance[-1, arm] + AT
        untried = distance[since, arm] < distance[nearest, arm] + AT
        if moving and untried:
            return Finding("unfinished", end, f"The motion ends at {end:.1f} s before the fingers have touched {name}")
        if (ongoing and nearing) or (untried and not shown) or distance[nearest, arm] > NEAR:
            return _explain_approach(events, name, offsets)
        time = events.when(nearest)
        came = f"The fingers {_came(events, offsets[nearest, arm])} {name} at {time:.1f} s"
        missed = "and never touched it" if distance[nearest, arm] > AT else "but passed without touching it"
        return Finding("missed_push", time, f"{came}, {missed}")
    effect = _describe_press(events, press, offsets[nearest, arm]) if press else _describe_move(events, item, rules)
    if effect is None:
        return None
    time = events.when(int(np.argmax(touched)))
    if (ongoing or (end - time < LAST_MOMENTS and not shown)) and ASTRAY not in effect:
        return Finding("unfinished", end, f"The motion ends at {end:.1f} s with the fingers on {name}: they {effect}")
    return Finding("missed_push", time, f"The fingers touched {name} at {time:.1f} s, but {effect}")


def _describe_press(events: Events, rule: Pressed, offset: Array) -> str | None:
    force, what = float(rule.forces(events.rollout).max()), f"its {rule.part}" if rule.part else "it"
    if force > rule.force:
        shoved = float(events.travel(rule.pressed).max())
        return f"shoved it by {length(shoved)}" if shoved > WITHDRAWN else f"pressed {what} too briefly"
    if force > 0:
        return f"pressed {what} with {force:.1f} N of the {rule.force:g} N needed"
    return f"stayed {apart(offset, events.camera)} {what}" if np.linalg.norm(offset) > AT else f"did not press {what}"


def _describe_move(events: Events, item: str, rules: list[Condition]) -> str | None:
    """Describe how a push fell short or went astray; None if the object went far enough."""
    rollout = events.rollout
    for rule in (rule for rule in reversed(rules) if isinstance(rule, Joint | Moved) and not rule.now(rollout)[-1]):
        if isinstance(rule, Joint):
            return _describe_joint_move(events, item, rule)
        travel = rollout.centre(item)[-1] - rollout.centre(item)[0]
        forward = float(travel @ rule.along / np.linalg.norm(rule.along))
        if forward < -AT or np.linalg.norm(travel) > rule.by + WITHDRAWN:
            return f"moved it {length(float(np.linalg.norm(travel)))} {ASTRAY}"
        return f"moved it {short_of(max(forward, 0), rule.by)}"
    return None


def _describe_joint_move(events: Events, item: str, rule: Joint) -> str:
    turns = events.rollout.scene.bodies[item].model.hinge
    amount, verb, noticed = (angle, "turned", TURNED) if turns else (length, "moved", AT)
    start, end = values = events.rollout.slides[item][[0, -1]]
    needed, lacking = values.clip(min(rule.within), max(rule.within)) - values
    if needed * lacking < 0:
        return f"{verb} it {amount(abs(lacking))} too far"
    if abs(lacking) > abs(needed) + noticed:
        return f"{verb} it {amount(abs(end - start))} {ASTRAY}"
    return f"left it {amount(abs(lacking))} short"


def _closest_approach(events: Events, offsets: Array, since: int = 0) -> tuple[int, int]:
    """Find the first sample at which a tool is as near as any gets, and its arm."""
    since = max(since, events.first)
    distance = np.linalg.norm(offsets[since:], axis=-1)
    index, arm = np.argwhere(distance <= distance.min() + AT / 5)[0].tolist()
    return since + index, arm


def _came(events: Events, offset: Array) -> str:
    return "reached" if np.linalg.norm(offset) < AT else f"got to {apart(offset, events.camera)}"


def _explain_approach(events: Events, name: str, offsets: Array) -> Finding:
    distance, (nearest, arm) = np.linalg.norm(offsets, axis=-1), _closest_approach(events, offsets)
    least, end = float(distance[nearest, arm]), events.when(events.last)
    if distance[-1, arm] < min(least + WITHDRAWN, distance[events.first, arm] - APPROACHED):
        where = f"still {apart(offsets[-1, arm], events.camera)}" if distance[-1, arm] > AT else "having just reached"
        return Finding("unfinished", end, f"The motion ends at {end:.1f} s with the fingers {where} {name}")
    time = events.when(nearest)
    return Finding("unknown", end, f"The fingers came no nearer to {name} than {length(least)}, at {time:.1f} s")
