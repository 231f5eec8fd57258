"""From a task's skills to a script for each arm, knowing the scene's true start."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from wmbench.core.robot.kinematics import start_pose
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite import skills
from wmbench.synthetic.experts import carry_skills, push_skills, soft_skills
from wmbench.synthetic.experts.arm_state import Limb
from wmbench.synthetic.experts.expected_state import World
from wmbench.synthetic.experts.script import Plan, Script

ATTEMPTS = 6
WAIT, REST = 0.2, 0.4  # s of standing still before the first skill, and after the last

_WRITERS: dict[type[skills.Skill], Callable[[Limb, Any], None]] = {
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
}


def plans(scene: Scene, expert: Sequence[skills.Skill | skills.Sides]) -> Iterator[Plan]:
    """Different ways to do the skills, best first. Raises `NoWayError` if there is none."""
    seen = set()
    for attempt in range(ATTEMPTS):
        plan = _plan(scene, expert, attempt)
        if (key := b"".join(move.pose.tobytes() for script in plan for move in script.moves)) not in seen:
            seen.add(key)
            yield plan


def _plan(scene: Scene, expert: Sequence[skills.Skill | skills.Sides], attempt: int) -> Plan:
    world, limbs = World.of(scene), []
    for robot in scene.robots:
        start = Script.starting(start_pose(robot), robot.opening)
        limbs.append(Limb(world, start.then("wait", seconds=WAIT), attempt, robot.compliant))
    if len(limbs) == 2:
        limbs[0].other, limbs[1].other = limbs[::-1]
    for stage in expert:
        chosen, done = skills.by_arm(stage, len(limbs)), [len(limb.script.moves) for limb in limbs]
        subjects = [skill.subject for skill in chosen if skill]
        for limb, skill, first in zip(limbs, chosen, done, strict=True):
            if skill:
                limb.shares = subjects.count(skill.subject) > 1
                _WRITERS[type(skill)](limb, skill)
                moves = limb.script.moves
                limb.script = Script(
                    (*moves[:first], *(replace(move, subject=skill.subject) for move in moves[first:]))
                )
        _keep_in_step(limbs, done)
    return tuple(limb.script.then("rest", seconds=REST) for limb in limbs)


def _keep_in_step(limbs: Sequence[Limb], done: Sequence[int]) -> None:
    """Arms that make like moves make them together. Otherwise the quicker one waits at the end."""
    added = [limb.script.moves[first:] for limb, first in zip(limbs, done, strict=True)]
    if len({tuple(move.name for move in moves) for moves in added}) == 1:
        longest = [max(move.seconds for move in together) for together in zip(*added, strict=True)]
        for limb, first, moves in zip(limbs, done, added, strict=True):
            paced = (replace(move, seconds=seconds) for move, seconds in zip(moves, longest, strict=True))
            limb.script = Script((*limb.script.moves[:first], *paced))
        return
    end = max(limb.script.seconds for limb in limbs)
    for limb in limbs:
        if end - limb.script.seconds > 1e-9:
            limb.go("wait", seconds=end - limb.script.seconds)
