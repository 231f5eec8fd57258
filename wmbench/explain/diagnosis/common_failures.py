"""What can go wrong in any task, whether it is to carry or to push. Each gives None unless it happened."""

from __future__ import annotations

import numpy as np

from wmbench.core.judge.condition import Condition, members
from wmbench.core.judge.contact import SIDES, Grasped, touching
from wmbench.core.judge.handling import Handled
from wmbench.core.judge.handover import HandedOver
from wmbench.core.judge.placement import Upright
from wmbench.explain.diagnosis.events import Events
from wmbench.explain.diagnosis.failure_modes import Finding
from wmbench.explain.diagnosis.formatting import length, the
from wmbench.explain.diagnosis.intervals import spans
from wmbench.explain.diagnosis.object_roles import Roles

STILL = 0.03  # m; a tracked hand that rests wanders by less
DISPLACED = 0.03  # m; an object that went this far was moved, and not just brushed
TIPPING, TOPPLED = 0.35, 1.0  # rad from how it stood
TALL = 1.2  # height by least width, from which an object stands and does not lie
LATE = 0.3  # s between the two hands
REACHED_FOR = 0.04  # s for which a goal must have been true to count as reached


def find_no_motion(events: Events) -> Finding | None:
    tools = events.tools[events.first :]
    furthest = float(np.linalg.norm(tools - np.median(tools, axis=0), axis=-1).max())
    if furthest > STILL or any(events.travel(name).max() > DISPLACED for name in events.rollout.scene.names):
        return None
    within = length(max(furthest, 0.001))
    return Finding("no_motion", events.start, f"The fingers stayed within {within} of one spot throughout")


def find_flailing(events: Events, unmet: list[Condition]) -> Finding | None:
    """Name the first lasting fault in the handling, if the goal lacks nothing else."""
    rules = [rule for rule in unmet if isinstance(rule, Handled)]
    if not rules or len(rules) < len(unmet):
        return None
    faults = {words: made for words, made in rules[0].faults(events.rollout).items() if made[-1]}
    # What has been so from the start, such as that nothing was touched, is a fault only at the end.
    began = {words: events.last if made[0] else int(np.argmax(made)) for words, made in faults.items()}
    if not began:
        return None
    words = min(began, key=began.__getitem__)
    time, fault = events.when(began[words]), words.format(the(events.rollout.scene, rules[0].handled))
    return Finding("flailing", time, f"The result came about, but not as the task asks: by {time:.1f} s {fault}")


def find_wrong_object(events: Events, roles: Roles, item: str) -> Finding | None:
    """Report another object that was taken, or pushed away, while `item` stayed."""
    rollout, scene = events.rollout, events.rollout.scene
    if events.travel(item).max() > DISPLACED:
        return None
    reached = touching(rollout, {item}, members(scene, "gripper")).any()
    for name in (name for name in (*scene.bodies, *scene.cloths) if name not in roles.handled):
        taken = [hold.first for hold in events.holds(name) if hold.came_along]
        touched, travel = touching(rollout, {name}, members(scene, "gripper")), float(events.travel(name).max())
        if taken or (touched.any() and travel > DISPLACED and not reached):
            time = events.when(taken[0] if taken else int(np.argmax(touched)))
            did = f"{'took' if taken else 'pushed'} {the(scene, name)} at {time:.1f} s and moved it {length(travel)}"
            return Finding("wrong_object", time, f"The fingers {did}, but the task is about {the(scene, item)}")
    return None


def find_toppling(events: Events, roles: Roles, names: list[str]) -> Finding | None:
    """Report one of `names` that ends on its side, unless the fingers turned it over or it is a tumbling cube."""
    rollout, scene = events.rollout, events.rollout.scene
    must_stand = {rule.upright for rule in roles.conditions if isinstance(rule, Upright)}
    for name in (name for name in names if name in scene.bodies):
        model, up = scene.bodies[name].model, rollout.world_from_body[name][:, :3, 2]
        size, tilt = np.diff(model.bounds(), axis=0)[0], np.arccos(np.clip(up @ up[0], -1, 1))
        stands = name in must_stand or size[2] > TALL * size[:2].min() or model.hollows()
        if not stands or tilt[-1] < TOPPLED:
            continue
        began, fell = int(np.flatnonzero(tilt < TIPPING)[-1]), int(np.flatnonzero(tilt < TOPPLED)[-1])
        if not any(hold.first <= fell <= hold.last and hold.came_along for hold in events.holds(name)):
            time, end = events.when(began), f"ended {np.degrees(tilt[-1]):.0f} degrees from upright"
            return Finding("knocked_over", time, f"At {time:.1f} s {the(scene, name)} toppled, and it {end}")
    return None


def find_undone_goal(events: Events, goal: Condition, unmet: list[Condition]) -> Finding | None:
    reached = spans(goal.now(events.rollout), events.rollout.time, REACHED_FOR)
    if not reached or reached[-1][0] == 0:  # what is true from the start was never reached
        return None
    began, ended = map(events.when, reached[-1])
    held = f"from {began:.1f} to {ended:.1f} s" if round(ended, 1) > round(began, 1) else f"briefly at {began:.1f} s"
    lacking = ", ".join(map(str, unmet))
    return Finding("goal_not_held", ended, f"The goal held {held}, but at the end this does not: {lacking}")


def find_missing_hand(events: Events, roles: Roles) -> Finding | None:
    """Report a task that needs both hands, in which one had hold and the other had not."""
    scene = events.rollout.scene
    grasps = [rule for rule in roles.conditions if isinstance(rule, Grasped)]
    if len(scene.robots) != 2 or not (len(roles.carried) > 1 or any(rule.arms == 2 for rule in grasps)):
        return None
    holds = [(hold, name) for name in roles.handled for hold in events.holds(name)]
    if not holds:
        return None
    hold, name = min(holds, key=lambda found: found[0].first)
    time, other = events.when(hold.first), 1 - hold.arm
    took = f"The hand on the {SIDES[hold.arm]} took hold of {the(scene, name)} at {time:.1f} s"
    others = [one.first for one, _ in holds if one.arm == other]
    if not others:
        wanted = next((one for one in roles.handled if one != name), name)
        nearest = float(np.linalg.norm(events.offsets(wanted)[events.first :, other], axis=-1).min())
        how = f"came no nearer than {length(nearest)} to" if nearest > STILL else "never got hold of"
        what = "it" if wanted == name else the(scene, wanted)
        return Finding("two_hands", time, f"{took}, and the other {how} {what}")
    late, alone = events.when(min(others)) - time, events.travel(name)[hold.first : min(others) + 1].max()
    together = any(one.arm == other and one.first <= hold.last for one, _ in holds)
    if any(isinstance(rule, HandedOver) for rule in roles.conditions):  # the second hand is meant to come later
        if {one.arm for one, _ in holds if one.last == events.last} == {0, 1}:
            return Finding("two_hands", time, f"{took}, and both hands still hold it at the end")
        return None if together else Finding("two_hands", time, f"{took}, and had let go before the other took it")
    shared = all(held == name for _, held in holds)
    if late > LATE and (not together or (shared and alone > STILL / 2)):
        return Finding("two_hands", time, f"{took}, and the other was {late:.1f} s late")
    return None
