"""The expert's own skills, done wrongly. Each gives nothing where it does not apply."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from wmbench.core.geometry import Array, transform
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite import skills
from wmbench.inputs.suite.skills import Sides, Skill
from wmbench.synthetic.audit import script_edits
from wmbench.synthetic.audit.oracle import ASTRAY, flatten
from wmbench.synthetic.audit.trials import EpisodeAudit
from wmbench.synthetic.experts.arm_state import PlanningError
from wmbench.synthetic.experts.planning import make_plans
from wmbench.synthetic.experts.script import Plan

BESIDE = 0.02  # m between an object and the wrong place for it
LEAST_ROOM = 0.02  # of a joint's range, for it to be worth moving the wrong way
LINGER = 0.2  # s that a result stands beyond the goal's hold times, before it is undone

Attempt = tuple[str, Plan]  # with the words for it
Expert = Sequence[Skill | Sides]
_SHIFTS = skills.Push | skills.Drag
# The field that names each skill's target.
_TARGETS: dict[type, str] = {skills.Put: "to", skills.Pour: "into", skills.HoldOver: "over", skills.Cut: "cut"}


def never_releasing(audit: EpisodeAudit, _: Generator) -> Iterator[Attempt]:
    setting = [
        one.subject for one in flatten(audit.skills) if isinstance(one, skills.Put | skills.PutBack | skills.Fold)
    ]
    for name in dict.fromkeys(setting[-len(audit.scene.robots) :]) if audit.expert else ():
        yield f"Never letting go of '{name}'", tuple(script_edits.keep_hold(script, name) for script in audit.plan)


def wrong_object(audit: EpisodeAudit, rng: Generator) -> Iterator[Attempt]:
    """Let the first object trade roles with another, if possible one that the task ignores. Or else miss it."""
    scene = audit.scene
    for name in [skill.subject for skill in flatten(audit.skills) if skill.subject in scene.bodies][:1]:
        body, kept = scene.bodies[name], target_of(audit.skills, name)
        alike = [other for other, one in scene.bodies.items() if other != name and _mounted_alike(scene, other, name)]
        for other in sorted(rng.permutation(alike).tolist(), key=lambda one: (one in audit.named, one == kept)):
            traded = replace(scene, bodies={**scene.bodies, name: scene.bodies[other], other: body})
            for plan in best_plan(traded, *_fit_skills(audit.skills, traded)):
                yield f"Doing it to '{other}' instead of '{name}'", plan
                return
        aside = (_width(scene, name) + 2 * BESIDE) * np.array([0, rng.choice([-1, 1]), 0])
        for plan in best_plan(_moved(scene, name, aside), audit.skills):
            yield f"Doing it beside '{name}'", plan


def wrong_place(audit: EpisodeAudit, rng: Generator) -> Iterator[Attempt]:
    """Bring the last object that has a target right beside it, and one that is to be put back elsewhere."""
    scene = audit.scene
    pairs = [
        (skill.subject, target) for skill in flatten(audit.skills) if (target := target_of([skill], skill.subject))
    ]
    for name, target in pairs[-1:]:
        way = np.cross(scene.bodies[target].pose()[:3, 3] - scene.bodies[name].pose()[:3, 3], (0, 0, 1))
        way = rng.choice([-1, 1]) * (way / np.linalg.norm(way) if way.any() else np.array([0.0, 1.0, 0.0]))
        aside = ((_width(scene, name, way) + _width(scene, target, way)) / 2 + BESIDE) * way
        for plan in best_plan(_moved(scene, target, aside), audit.skills):
            yield f"Bringing '{name}' beside '{target}'", plan
    for skill in [skill for skill in flatten(audit.skills) if isinstance(skill, skills.PutBack) and audit.expert][-1:]:
        name, aside = skill.subject, np.array([0, rng.choice([-1, 1]) * (ASTRAY + 2 * BESIDE), 0])
        plan = tuple(script_edits.lower_aside(script, name, aside) for script in audit.plan)
        yield f"Putting '{name}' down elsewhere", plan


def carrying(audit: EpisodeAudit, _: Generator) -> Iterator[Attempt]:
    """Carry what should slide over the table."""
    for skill in [skill for skill in flatten(audit.skills) if isinstance(skill, _SHIFTS) and skill.by][:1]:
        name, dragging = skill.subject, skills.Drag(drag=skill.subject, by=skill.by)
        for plan in best_plan(audit.scene, _replace_skills(audit.skills, {skill: dragging})):
            yield f"Carrying '{name}'", tuple(script_edits.drag_aloft(script, name) for script in plan)


def opposite(audit: EpisodeAudit, _: Generator) -> Iterator[Attempt]:
    """Do the last push or drag the other way, and with a loose object also sideways."""
    for skill in [skill for skill in flatten(audit.skills) if isinstance(skill, _SHIFTS)][-1:]:
        name, body = skill.subject, audit.scene.bodies[skill.subject]
        ways: dict[str, list[Skill]] = {}
        if skill.by:
            x, y = skill.by
            ways["the opposite way"] = [skill.model_copy(update={"by": (-x, -y)})]
            ways["sideways"] = [skill.model_copy(update={"by": (-y, x)})]
        elif body.model.joint and skill.to is not None:
            to = float(np.clip(2 * body.joint - skill.to, *body.model.joint.range))
            if abs(to - body.joint) > LEAST_ROOM * np.ptp(body.model.joint.range):
                ways["the opposite way"] = _against(skill, to, audit.scene)
        for way, others in ways.items():
            options = (_replace_skills(audit.skills, {skill: other}) for other in others)
            for plan in best_plan(audit.scene, *options):
                yield f"Moving '{name}' {way}", plan
    yield from _beneath(audit)


def _beneath(audit: EpisodeAudit) -> Iterator[Attempt]:
    """Swap the arms' roles, where one holds its object over that of the other."""
    for number, stage in enumerate(audit.skills):
        done = flatten([stage])
        if isinstance(stage, Sides) and len(done) == 1 and isinstance(skill := done[0], skills.HoldOver):
            other = skills.HoldOver(hold=skill.over, over=skill.hold)
            swapped = Sides.model_construct(left=stage.right and other, right=stage.left and other)
            expert = [*audit.skills[:number], swapped, *audit.skills[number + 1 :]]
            for plan in best_plan(audit.scene, *_fit_skills(expert, audit.scene)):
                yield f"Holding '{skill.over}' over '{skill.hold}'", plan


def instant(audit: EpisodeAudit, _: Generator) -> Iterator[Attempt]:
    """Follow the expert, and then undo its last result. No arm undoes a press, a pour or a fold."""
    if not audit.expert:
        return
    last, scene = flatten(audit.skills)[-1], audit.scene
    words, pause = f"Doing it and then taking '{last.subject}' back", audit.task.goal.total_hold + LINGER
    if isinstance(last, skills.Push):
        back = [last.model_copy(update={"by": (-last.by[0], -last.by[1])})] if last.by else []
        options = back or _against(last, scene.bodies[last.subject].joint, scene)
        for plan in best_plan(
            scene, *([*audit.skills, *_replace_skills(audit.skills[-1:], {last: one})] for one in options)
        ):
            yield words, plan
    elif isinstance(last, skills.Lift | skills.HoldOver | skills.Put | skills.Drag):
        yield words, tuple(script_edits.retrace(script, last.subject, pause) for script in audit.plan)
        if last.hand[1]:
            lowered = (script_edits.retrace(script, last.subject, pause, letting_go=False) for script in audit.plan)
            yield f"Doing it and then lowering '{last.subject}' again", tuple(lowered)


def half_done(audit: EpisodeAudit, _: Generator) -> Iterator[Attempt]:
    """Leave each of several objects alone in turn, and then leave out what is done with a held one."""
    done = flatten(audit.skills)
    subjects = list(dict.fromkeys(skill.subject for skill in done))
    omissions = {f"Leaving '{name}' alone": [one for one in done if one.subject == name] for name in subjects}
    omissions = omissions if len(subjects) > 1 else {}
    for kind, words in ((skills.Lift, "Taking hold without lifting"), (skills.HoldOver, "Never holding it over")):
        omissions[words] = [skill for skill in done if isinstance(skill, kind)]
    for words, omitted in omissions.items():
        rest = _replace_skills(audit.skills, dict.fromkeys(omitted))
        for plan in best_plan(audit.scene, rest) if omitted else ():
            yield words, plan


def best_plan(scene: Scene, *experts: Expert) -> list[Plan]:
    """List the best plan of the first of `experts` that has one, if any."""
    for expert in experts:
        with suppress(PlanningError):
            return [next(make_plans(scene, expert))]
    return []


def target_of(expert: Expert, name: str) -> str | None:
    """Return the object to which `name` is brought."""
    for skill in flatten(expert):
        if skill.subject == name and type(skill) in _TARGETS:
            return str(getattr(skill, _TARGETS[type(skill)]))
    return None


def _replace_skills(expert: Expert, changes: Mapping[Skill, Skill | None]) -> list[Skill | Sides]:
    """Replace some skills, or leave them out."""

    def one(skill: Skill | None) -> Skill | None:
        return skill and changes.get(skill, skill)

    stages = [
        Sides.model_construct(left=one(stage.left), right=one(stage.right)) if isinstance(stage, Sides) else one(stage)
        for stage in expert
    ]
    return [stage for stage in stages if stage and flatten([stage])]


def _fit_skills(expert: Expert, scene: Scene) -> list[Expert]:
    """Adapt the skills to objects that have traded roles, if they can be done."""
    fitted = _replace_skills(expert, {skill: _whole(skill, scene) for skill in flatten(expert)})
    try:
        skills.check_expert(fitted, scene)
    except ValueError:
        return []
    return [fitted]


def _whole(skill: Skill, scene: Scene) -> Skill:
    """Drop a skill's `part` if its object lacks it."""
    parts = scene.bodies[skill.subject].model.parts if skill.subject in scene.bodies else ()
    lacking = getattr(skill, "part", None) not in (None, *(part.name for part in parts))
    return skill.model_copy(update={"part": None}) if lacking else skill


def _against(skill: skills.Push | skills.Drag, to: float, scene: Scene) -> list[Skill]:
    """List ways to move a joint against `skill`. A drawer that is pushed one way must be dragged the other."""
    push, drag = skills.Push(push=skill.subject, to=to), skills.Drag(drag=skill.subject, to=to)
    sliding = scene.bodies[skill.subject].model.slide is not None
    return [drag, push] if isinstance(skill, skills.Push) == sliding else [push, drag]


def _mounted_alike(scene: Scene, first: str, second: str) -> bool:
    """Tell whether two objects are both loose, both fixed, or on joints of one kind."""
    models = (scene.bodies[name].model for name in (first, second))
    return len({(model.fixed, type(model.joint)) for model in models}) == 1


def _width(scene: Scene, name: str, way: Array | tuple[int, ...] = (0, 1, 0)) -> float:
    body = scene.bodies[name]
    return float(np.ptp(body.model.bounds(), axis=0) @ np.abs(way @ body.pose()[:3, :3]))


def _moved(scene: Scene, name: str, by: Array) -> Scene:
    body = scene.bodies[name]
    moved = replace(body, world_from_body=transform(by) @ body.world_from_body)
    return replace(scene, bodies={**scene.bodies, name: moved})
