"""An object that the fingers took along: it slipped, went to the wrong place, or was never let go."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.judge.condition import Condition
from wmbench.core.judge.contact import Released
from wmbench.core.judge.placement import Lifted, Stayed, is_over
from wmbench.core.judge.soft import EdgesMeet, Folded, Poured, edge_gaps
from wmbench.explain.diagnosis.events import Events, Hold
from wmbench.explain.diagnosis.failure_modes import Finding
from wmbench.explain.diagnosis.formatting import apart, length, short_of, the
from wmbench.explain.diagnosis.object_roles import Roles, leaves, misplaced

SPILLED = 0.2  # of a liquid, that is in neither vessel


def find_slip(events: Events, roles: Roles, item: str, hold: Hold) -> Finding | None:
    if not hold.slipped or (item in roles.targets and over_target(events, roles, item)[[hold.last, -1]].all()):
        return None
    time, points = events.when(hold.last), events.points(item)
    moved = points[hold.first : hold.last + 1] - points[hold.first]
    rise, travel = float(moved[..., 2].max()), float(np.linalg.norm(moved, axis=-1).max())
    how = f"rising {length(rise)}" if 2 * rise > travel else f"travelling {length(travel)}"
    name = the(events.rollout.scene, item)
    return Finding("slip", time, f"At {time:.1f} s {name} slid out of the closed fingers, after {how}")


def find_spill(events: Events, roles: Roles) -> Finding | None:
    rollout = events.rollout
    for rule in (rule for rule in roles.conditions if isinstance(rule, Poured)):
        liquid, target = rule.poured
        source = rule.model_copy(update={"poured": (liquid, rollout.scene.liquids[liquid].container)})
        lost = 1 - np.minimum(rule.shares(rollout) + source.shares(rollout), 1)
        if lost[-1] > SPILLED:
            time = events.when(int(np.argmax(lost > SPILLED)))
            share = f"{lost[-1]:.0%} of {the(rollout.scene, liquid)} was poured"
            return Finding("wrong_place", time, f"From {time:.1f} s, {share} beside {the(rollout.scene, target)}")
    return None


def explain_still_held(events: Events, roles: Roles, item: str, hold: Hold, unmet: list[Condition]) -> Finding:
    scene, end = events.rollout.scene, events.when(events.last)
    ends = f"The motion ends at {end:.1f} s with {the(scene, item)} still held"
    if any(isinstance(rule, Stayed) and rule.stayed == item for rule in unmet):
        return Finding("unfinished", end, f"{ends}, {length(float(events.travel(item)[-1]))} from where it belongs")
    target = roles.targets.get(item)
    must_let_go = any(isinstance(rule, Released) for rule in unmet)
    if must_let_go and target and (over := over_target(events, roles, item)[hold.first :]).any():
        reached = f"it reached {the(scene, target)} at {events.when(hold.first + int(np.argmax(over))):.1f} s"
        return Finding("never_released", end, f"{ends}, although {reached}")
    if must_let_go and all(isinstance(rule, Released) for rule in unmet):
        return Finding("never_released", end, f"{ends}, although all else is done")
    if target and misplaced(item, unmet, scene):
        where = apart(_from_target(events, item, target), events.camera)
        return Finding("unfinished", end, f"{ends}, {where} {the(scene, target)}")
    return Finding("unfinished", end, f"{ends}, {_describe_lift(events, item, unmet) or 'before the task is done'}")


def explain_release(events: Events, roles: Roles, item: str, hold: Hold, unmet: list[Condition]) -> Finding | None:
    rollout, scene, time = events.rollout, events.rollout.scene, events.when(hold.last)
    name, target = the(scene, item), roles.targets.get(item)
    opened = f"The fingers let go of {name} at {time:.1f} s"
    if all(isinstance(rule, Released) for rule in unmet):
        return Finding("never_released", time, f"{opened}, but the arm still touches it at the end")
    if item in scene.cloths:
        gap = float(np.median(edge_gaps(rollout.points[item][-1])))
        met = any(isinstance(rule, Folded) and gap <= rule.within for rule in unmet)
        shape = "but it does not lie flat and doubled over" if met else "too far to be folded"
        folding = any(isinstance(rule, Folded | EdgesMeet) for rule in unmet)
        ends = f"its short edges ended {length(gap)} apart, {shape}" if folding else f"this does not hold: {unmet[0]}"
        return Finding("deformable", time, f"{opened}, and {ends}")
    if any(isinstance(rule, Stayed) and rule.stayed == item for rule in unmet):
        return Finding("wrong_place", time, f"{opened}, {length(float(events.travel(item)[-1]))} from where it belongs")
    if pouring := next((rule for rule in unmet if isinstance(rule, Poured)), None):
        tilt = np.degrees(np.arccos(rollout.world_from_body[item][:, 2, 2].clip(-1, 1).min()))
        share = f"{pouring.shares(rollout)[-1]:.0%} of the {pouring.share:.0%} needed"
        return Finding("unknown", time, f"{opened}, having tilted it by {tilt:.0f} degrees and poured {share}")
    if target and misplaced(item, unmet, scene):
        where = f"{apart(_from_target(events, item, target), events.camera)} the middle of {the(scene, target)}"
        return Finding("wrong_place", time, f"{opened}, and it ended {where}")
    if lifted := _describe_lift(events, item, unmet):
        return Finding("unknown", time, f"{opened}, {lifted}")
    return None


def _describe_lift(events: Events, item: str, unmet: list[Condition]) -> str | None:
    rise = float((events.points(item) - events.points(item)[0])[..., 2].max())
    needed = max((rule.by for rule in leaves(unmet) if isinstance(rule, Lifted) and rule.lifted == item), default=0.0)
    return f"having lifted it {short_of(rise, needed)}" if rise <= needed else None


def over_target(events: Events, roles: Roles, item: str) -> Array:
    return is_over(events.rollout, item, roles.targets[item])


def _from_target(events: Events, item: str, target: str) -> Array:
    """Compute the level offset (3,) of an object from its target, at the end."""
    return (events.rollout.centre(item)[-1] - events.rollout.centre(target)[-1]) * [1, 1, 0]
