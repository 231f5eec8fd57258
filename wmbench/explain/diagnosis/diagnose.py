"""Putting the execution's mistake beside what the video shows, and naming the cause."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from wmbench.core.actions import Actions
from wmbench.core.camera import Camera
from wmbench.core.judge.verdict import Failure, Task, Verdict
from wmbench.core.rollout import Rollout
from wmbench.explain.diagnosis import tracking_failures
from wmbench.explain.diagnosis.events import Story
from wmbench.explain.diagnosis.execution_failures import concerned, mistake
from wmbench.explain.diagnosis.failure_modes import Finding
from wmbench.explain.diagnosis.frame_gaps import long_strides
from wmbench.explain.diagnosis.hand_absence import is_away
from wmbench.explain.diagnosis.object_roles import Roles
from wmbench.explain.diagnosis.untouched_objects import Movement, movement, untouched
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
    """Without the `evidence` of a video, the execution alone is explained. A `camera` then tells left from right."""
    story = Story(
        rollout, actions, evidence.camera if evidence else camera, float(evidence.time[0]) if evidence else 0.0
    )
    roles = Roles.of(task, rollout.scene)
    movable = [name for name in roles.handled if name not in roles.pressed]
    sparse = long_strides(story, evidence, roles.handled[0]) if evidence and roles.handled else None
    moved = {name: one for name in movable if evidence and not sparse and (one := movement(story, evidence, name))}
    alone = [untouched(story, evidence, one, one.name in roles.carried) for one in moved.values() if evidence]
    impossible = [
        *filter(None, [tracking_failures.distortion(evidence.trace) if evidence and evidence.trace else None, *alone])
    ]
    flags = tuple(dict.fromkeys(finding.mode for finding in impossible))
    if (judged := verdict.failure) is None:
        return Diagnosis(None, flags)
    if sparse:  # what went wrong may lie between two frames
        return Diagnosis(Failure("too_few_frames", judged.step, None, sparse))

    item = concerned(story, roles, task, judged.step)
    found = mistake(story, roles, task, item, item in moved)
    found = found or Finding("unknown", story.when(story.last), judged.message[:-1])
    found = replace(found, clause=f"In the simulation, {found.clause[0].lower()}{found.clause[1:]}")
    if evidence:
        away = partial(is_away, story, evidence, roles.handled)
        reached = max((time for time in verdict.steps.values() if time is not None), default=story.start)
        found = _cause(found, reached, impossible, evidence, away) or _with_video(found, moved.get(item or ""))
    return Diagnosis(Failure(found.mode, judged.step, round(found.time, 3), f"{found.clause}."), flags)


def _cause(
    found: Finding, reached: float, impossible: list[Finding], evidence: Evidence, away: tracking_failures.Away
) -> Finding | None:
    """What the video shows that led to the mistake, if anything. `reached` is the time of the last step reached."""
    trace, open_ended = evidence.trace, found.mode in _NOT_YET
    until = float(evidence.time[-1]) if open_ended else found.time
    since = min(reached, until)
    causes = [
        one for one in impossible if one.mode == "moved_untouched" or one.time <= until + tracking_failures.AROUND
    ]
    if trace:
        unseen = tracking_failures.loss(trace, since, until, away)
        causes += filter(
            None, [unseen, tracking_failures.overreach(trace, since if open_ended or reached > 0 else until, until)]
        )
    if evidence.cut is not None and open_ended:
        clause = f"The video cuts to another scene at {evidence.cut:.1f} s, before the task is done"
        causes.append(Finding("scene_cut", evidence.cut, clause))
    return min(causes, key=lambda cause: cause.time, default=None)


def _with_video(found: Finding, moved: Movement | None) -> Finding:
    if not moved or found.mode not in ("missed_grasp", "missed_push"):
        return found
    verb = "rises" if moved.rises and found.mode == "missed_grasp" else "moves"
    return replace(found, clause=f"{found.clause}, yet it {verb} in the video")
