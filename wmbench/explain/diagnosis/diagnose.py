"""The cause of a failure: the execution's first mistake, beside what the video shows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from wmbench.core.actions import Actions
from wmbench.core.camera import Camera
from wmbench.core.judge.verdict import Failure, Task, Verdict, unmet_at_end
from wmbench.core.rollout import Rollout
from wmbench.explain.diagnosis import carry_failures as carry
from wmbench.explain.diagnosis import common_failures as common
from wmbench.explain.diagnosis import tracking_failures as tracking
from wmbench.explain.diagnosis.events import Events
from wmbench.explain.diagnosis.failure_modes import Finding
from wmbench.explain.diagnosis.object_roles import Roles
from wmbench.explain.diagnosis.reach_failures import find_missed_grasp, find_missed_push
from wmbench.explain.diagnosis.untouched_objects import Movement, find_movement, find_untouched
from wmbench.explain.evidence import Evidence

_NOT_YET = ("no_motion", "never_released", "unfinished", "unknown")  # the rest of the video might have mended these


@dataclass(frozen=True)
class Diagnosis:
    failure: Failure | None  # None for a success
    flags: tuple[str, ...] = ()  # the impossible things in the video, whether or not they cost the task


def diagnose(
    rollout: Rollout,
    actions: Actions,
    task: Task,
    verdict: Verdict,
    evidence: Evidence | None = None,
    camera: Camera | None = None,
) -> Diagnosis:
    """Explain a verdict. Without a video's `evidence` only the execution is used, and `camera` tells the sides."""
    camera, start = (evidence.camera, float(evidence.time[0])) if evidence else (camera, 0.0)
    events = Events(rollout, actions, camera, start)
    roles = Roles.of(task, rollout.scene)
    sparse = tracking.describe_frame_gaps(events, evidence, roles.handled[0]) if evidence and roles.handled else None
    moved: dict[str, Movement] = {}
    impossible = [bent] if evidence and evidence.trace and (bent := tracking.find_distortion(evidence.trace)) else []
    for name in roles.handled:
        if evidence and not sparse and name not in roles.pressed and (one := find_movement(events, evidence, name)):
            moved[name] = one
            impossible += filter(None, [find_untouched(events, evidence, one, name in roles.carried)])
    flags = tuple(dict.fromkeys(finding.mode for finding in impossible))
    if (judged := verdict.failure) is None:
        return Diagnosis(None, flags)
    if sparse:  # what went wrong may lie between two frames
        return Diagnosis(Failure("too_few_frames", judged.step, None, sparse))

    item = roles.concerned([task.steps[judged.step]] if judged.step else unmet_at_end(rollout, task), rollout.scene)
    found = _find_mistake(events, roles, task, item, item in moved)
    found = found or Finding("unknown", events.when(events.last), judged.message[:-1])
    found = replace(found, clause=f"In the simulation, {found.clause[0].lower()}{found.clause[1:]}")
    if evidence:
        away = partial(tracking.is_away, events, evidence, roles.handled)
        reached = max((time for time in verdict.steps.values() if time is not None), default=events.start)
        cause = _find_cause(found, reached, impossible, evidence, away)
        found = cause or _add_video_clause(found, moved.get(item or ""))
    return Diagnosis(Failure(found.mode, judged.step, round(found.time, 3), f"{found.clause}."), flags)


def _find_cause(
    found: Finding, reached: float, impossible: list[Finding], evidence: Evidence, away: Callable[[int, int, int], bool]
) -> Finding | None:
    """Find what the video shows that led to the mistake. `reached` is the time of the last step reached."""
    trace, open_ended = evidence.trace, found.mode in _NOT_YET
    until = float(evidence.time[-1]) if open_ended else found.time
    since = min(reached, until)
    causes = [one for one in impossible if one.mode == "moved_untouched" or one.time <= until + tracking.AROUND]
    if trace:
        beyond_reach = tracking.find_overreach(trace, since if open_ended or reached > 0 else until, until)
        causes += filter(None, [tracking.find_loss(trace, since, until, away), beyond_reach])
    if evidence.cut is not None and open_ended:
        clause = f"The video cuts to another scene at {evidence.cut:.1f} s, before the task is done"
        causes.append(Finding("scene_cut", evidence.cut, clause))
    return min(causes, key=lambda cause: cause.time, default=None)


def _add_video_clause(found: Finding, moved: Movement | None) -> Finding:
    if not moved or found.mode not in ("missed_grasp", "missed_push"):
        return found
    verb = "rises" if moved.rises and found.mode == "missed_grasp" else "moves"
    return replace(found, clause=f"{found.clause}, yet it {verb} in the video")


def _find_mistake(events: Events, roles: Roles, task: Task, item: str | None, shown: bool) -> Finding | None:
    """Find the first mistake that cost the task, if a mode fits. `shown` is whether only the video moves `item`."""
    unmet = unmet_at_end(events.rollout, task)
    found = common.find_no_motion(events) or common.find_flailing(events, unmet)
    if found := found or common.find_missing_hand(events, roles):
        return found
    lost_goal = common.find_undone_goal(events, task.goal, unmet)
    if item is None:
        return lost_goal
    toppled = common.find_toppling(events, roles, [*roles.handled, *roles.targets.values()])
    if item not in roles.carried:
        found = toppled or lost_goal or common.find_wrong_object(events, roles, item)
        return found or find_missed_push(events, roles, item, shown)
    if not (holds := [hold for hold in events.holds(item) if hold.came_along]):
        return _earliest(common.find_wrong_object(events, roles, item), toppled) or find_missed_grasp(events, item)

    hold, spill = holds[-1], carry.find_spill(events, roles)
    if hold.last == events.last:
        return _earliest(toppled, spill) or lost_goal or carry.explain_still_held(events, roles, item, hold, unmet)
    slipped = carry.find_slip(events, roles, item, hold)
    if lost_goal and slipped and lost_goal.time < events.when(hold.first):
        return lost_goal
    if slipped or spill:
        return _earliest(slipped, toppled, spill)
    # What is dropped beside its place often topples there too, and the place is then the mistake.
    dropped = carry.explain_release(events, roles, item, hold, unmet)
    astray = item in roles.targets and not carry.over_target(events, roles, item)[hold.last]
    return (lost_goal or dropped or toppled) if astray else (toppled or lost_goal or dropped)


def _earliest(*findings: Finding | None) -> Finding | None:
    return min(filter(None, findings), key=lambda finding: finding.time, default=None)
