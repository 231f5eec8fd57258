"""From a task's skills to a script for each arm, knowing the scene's true start."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from wmbench.core.robot.kinematics import start_pose
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite import skills
from wmbench.synthetic.experts import carry_skills, cut_skill, handover_skill, push_skills, soft_skills
from wmbench.synthetic.experts.arm_state import ArmState
from wmbench.synthetic.experts.expected_state import ExpectedState
from wmbench.synthetic.experts.script import Plan, Script

ATTEMPTS = 6
WAIT, REST = 0.2, 0.4  # s of standing still before the first skill, and after the last

_WRITERS: dict[type[skills.Skill], Callable[[ArmState, Any], None]] = {
    skills.Grasp: carry_skills.grasp,
    skills.Lift: carry_skills.lift,
    skills.HoldOver: carry_skills.hold_over,
    skills.Put: carry_skills.put,
    skills.PutBack: carry_skills.put_back,
    skills.Press: push_skills.press,
    skills.Push: push_skills.push,
    skills.Drag: push_skills.drag,
    skills.Pour: soft_skills.pour,
    skills.Fold: soft_skills.fold,
    skills.Cut: cut_skill.cut,
}


def make_plans(scene: Scene, expert: Sequence[skills.Skill | skills.Sides]) -> Iterator[Plan]:
    """Yield different ways to do the skills, best first. Raise `PlanningError` if there is none."""
    seen = set()
    for attempt in range(ATTEMPTS):
        plan = _plan(scene, expert, attempt)
        if (key := b"".join(move.pose.tobytes() for script in plan for move in script.moves)) not in seen:
            seen.add(key)
            yield plan


def _plan(scene: Scene, expert: Sequence[skills.Skill | skills.Sides], attempt: int) -> Plan:
    world, arms = ExpectedState.of(scene), []
    for robot in scene.robots:
        start = Script.starting(start_pose(robot), robot.opening, robot.model.gripper.max_opening)
        arms.append(ArmState(world, start.then("wait", seconds=WAIT), attempt, robot.compliant))
    if len(arms) == 2:
        arms[0].other, arms[1].other = arms[::-1]
    for stage in expert:
        chosen, done = skills.by_arm(stage, len(arms)), [len(arm.script.moves) for arm in arms]
        subjects = [skill.subject for skill in chosen if skill]
        if isinstance(stage, skills.HandOver):
            handover_skill.hand_over(arms, stage)
        for arm, skill, first in zip(arms, chosen, done, strict=True):
            if skill:
                arm.shares = subjects.count(skill.subject) > 1
                if not isinstance(skill, skills.HandOver):
                    _WRITERS[type(skill)](arm, skill)
                moves = arm.script.moves
                arm.script = Script((*moves[:first], *(replace(move, subject=skill.subject) for move in moves[first:])))
        _keep_in_step(arms, done)
    return tuple(arm.script.then("rest", seconds=REST) for arm in arms)


def _keep_in_step(arms: Sequence[ArmState], done: Sequence[int]) -> None:
    """Pace arms that make like moves to make them together. Otherwise let the quicker one wait at the end."""
    added = [arm.script.moves[first:] for arm, first in zip(arms, done, strict=True)]
    if len({tuple(move.name for move in moves) for moves in added}) == 1:
        longest = [max(move.seconds for move in together) for together in zip(*added, strict=True)]
        for arm, first, moves in zip(arms, done, added, strict=True):
            paced = (replace(move, seconds=seconds) for move, seconds in zip(moves, longest, strict=True))
            arm.script = Script((*arm.script.moves[:first], *paced))
        return
    slowest = max(arms, key=lambda arm: arm.script.seconds)
    for arm in arms:
        arm.wait_for(slowest)
