"""What went wrong in an execution, going by the simulation alone."""

from __future__ import annotations

from wmbench.diagnosis import carrying, mishaps, reaching
from wmbench.diagnosis.modes import Finding
from wmbench.diagnosis.roles import Roles
from wmbench.diagnosis.story import Story
from wmbench.judge.condition import Condition
from wmbench.judge.verdict import Task, unmet_at_end


def concerned(story: Story, roles: Roles, task: Task, step: str | None) -> str | None:
    """The object of the first missed `step`, or of what the goal lacks."""
    return roles.concerned([task.steps[step]] if step else unmet_at_end(story.rollout, task), story.rollout.scene)


def mistake(story: Story, roles: Roles, task: Task, item: str | None, shown: bool) -> Finding | None:
    """The first that cost the task; None if no mode fits. `shown` is whether the item moves in the video alone."""
    unmet = unmet_at_end(story.rollout, task)
    if found := mishaps.no_motion(story) or mishaps.flailing(story, unmet) or mishaps.two_hands(story, roles):
        return found
    if item is None:
        return mishaps.undone(story, task.goal, unmet)
    toppled = mishaps.knocked_over(story, roles, [*roles.handled, *roles.targets.values()])
    if item not in roles.carried:
        found = toppled or mishaps.undone(story, task.goal, unmet) or mishaps.wrong_object(story, roles, item)
        return found or reaching.missed_push(story, roles, item, shown)
    if not any(hold.came_along for hold in story.holds(item)):
        return _earlier(mishaps.wrong_object(story, roles, item), toppled) or reaching.missed_grasp(story, item)
    return _after_grasp(story, roles, task, item, unmet, toppled)


def _after_grasp(
    story: Story, roles: Roles, task: Task, item: str, unmet: list[Condition], toppled: Finding | None
) -> Finding | None:
    hold = [hold for hold in story.holds(item) if hold.came_along][-1]
    undone, spilled = mishaps.undone(story, task.goal, unmet), carrying.spilled(story, roles)
    if hold.last == story.last:
        return _earlier(toppled, spilled) or undone or carrying.still_held(story, roles, item, hold, unmet)
    slipped = carrying.slip(story, roles, item, hold)
    if undone and slipped and undone.time < story.when(hold.first):
        return undone
    if found := _earlier(slipped, toppled, spilled) if slipped or spilled else None:
        return found
    # What is dropped beside its place often topples there too, and the place is then the mistake.
    dropped = carrying.let_go(story, roles, item, hold, unmet)
    astray = item in roles.targets and not carrying.arrived(story, roles, item, hold)
    return (undone or dropped or toppled) if astray else (toppled or undone or dropped)


def _earlier(*findings: Finding | None) -> Finding | None:
    return min(filter(None, findings), key=lambda finding: finding.time, default=None)
