"""What went wrong in an execution, going by the simulation alone."""

from __future__ import annotations

from wmbench.core.judge.condition import Condition
from wmbench.core.judge.verdict import Task, unmet_at_end
from wmbench.explain.diagnosis import carry_failures, common_failures, reach_failures
from wmbench.explain.diagnosis.events import Story
from wmbench.explain.diagnosis.failure_modes import Finding
from wmbench.explain.diagnosis.object_roles import Roles


def concerned(story: Story, roles: Roles, task: Task, step: str | None) -> str | None:
    """The object of the first missed `step`, or of what the goal lacks."""
    return roles.concerned([task.steps[step]] if step else unmet_at_end(story.rollout, task), story.rollout.scene)


def mistake(story: Story, roles: Roles, task: Task, item: str | None, shown: bool) -> Finding | None:
    """The first that cost the task; None if no mode fits. `shown` is whether the item moves in the video alone."""
    unmet = unmet_at_end(story.rollout, task)
    if (
        found := common_failures.no_motion(story)
        or common_failures.flailing(story, unmet)
        or common_failures.two_hands(story, roles)
    ):
        return found
    if item is None:
        return common_failures.undone(story, task.goal, unmet)
    toppled = common_failures.knocked_over(story, roles, [*roles.handled, *roles.targets.values()])
    if item not in roles.carried:
        found = (
            toppled
            or common_failures.undone(story, task.goal, unmet)
            or common_failures.wrong_object(story, roles, item)
        )
        return found or reach_failures.missed_push(story, roles, item, shown)
    if not any(hold.came_along for hold in story.holds(item)):
        return _earlier(common_failures.wrong_object(story, roles, item), toppled) or reach_failures.missed_grasp(
            story, item
        )
    return _after_grasp(story, roles, task, item, unmet, toppled)


def _after_grasp(
    story: Story, roles: Roles, task: Task, item: str, unmet: list[Condition], toppled: Finding | None
) -> Finding | None:
    hold = [hold for hold in story.holds(item) if hold.came_along][-1]
    undone, spilled = common_failures.undone(story, task.goal, unmet), carry_failures.spilled(story, roles)
    if hold.last == story.last:
        return _earlier(toppled, spilled) or undone or carry_failures.still_held(story, roles, item, hold, unmet)
    slipped = carry_failures.slip(story, roles, item, hold)
    if undone and slipped and undone.time < story.when(hold.first):
        return undone
    if found := _earlier(slipped, toppled, spilled) if slipped or spilled else None:
        return found
    # What is dropped beside its place often topples there too, and the place is then the mistake.
    dropped = carry_failures.let_go(story, roles, item, hold, unmet)
    astray = item in roles.targets and not carry_failures.arrived(story, roles, item, hold)
    return (undone or dropped or toppled) if astray else (toppled or undone or dropped)


def _earlier(*findings: Finding | None) -> Finding | None:
    return min(filter(None, findings), key=lambda finding: finding.time, default=None)
