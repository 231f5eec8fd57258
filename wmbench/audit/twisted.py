"""The expert's own skills, done wrongly. Each gives nothing where it does not apply."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from wmbench.audit.aims import flat
from wmbench.audit.bench import Bench
from wmbench.experts import skills
from wmbench.experts.limb import NoWayError
from wmbench.experts.planning import plans
from wmbench.experts.script import Move, Plan, Script
from wmbench.experts.skills import Sides, Skill
from wmbench.geometry import Array, transform
from wmbench.scene.scene import Scene

BESIDE = 0.02  # m between an object and the wrong place for it
LEAST_ROOM = 0.02  # of a joint's range, for it to be worth moving the wrong way
LINGER = 0.2  # s that a result stands beyond the goal's hold times, before it is undone

Attempt = tuple[str, Plan]  # with the words for it
Expert = Sequence[Skill | Sides]
_SHIFTS = skills.Push | skills.Drag


def never_releasing(bench: Bench, _: Generator) -> Iterator[Attempt]:
    setting = [one.subject for one in flat(bench.skills) if isinstance(one, skills.Put | skills.PutBack | skills.Fold)]
    if bench.expert and setting:
        yield f"Never letting go of '{setting[-1]}'", tuple(_clenched(one, setting[-1]) for one in bench.expert[0])


def wrong_object(bench: Bench, rng: Generator) -> Iterator[Attempt]:
    """The first object trades roles with another, if possible one that the task ignores. Else the arm misses it."""
    scene = bench.scene
    for name in [skill.subject for skill in flat(bench.skills) if skill.subject in scene.bodies][:1]:
        body, kept = scene.bodies[name], target_of(bench.skills, name)
        alike = [other for other, one in scene.bodies.items() if other != name and _mounting(scene, other, name)]
        for other in sorted(rng.permutation(alike).tolist(), key=lambda one: (one in bench.named, one == kept)):
            traded = replace(scene, bodies={**scene.bodies, name: scene.bodies[other], other: body})
            for plan in planned(traded, _changed(bench.skills, partial(_whole, scene=traded))):
                yield f"Doing it to '{other}' instead of '{name}'", plan
                return
        aside = (_width(scene, name) + 2 * BESIDE) * np.array([0, rng.choice([-1, 1]), 0])
        for plan in planned(_moved(scene, name, aside), bench.skills):
            yield f"Doing it beside '{name}'", plan


def wrong_place(bench: Bench, rng: Generator) -> Iterator[Attempt]:
    """The last object that has a target goes right beside it."""
    scene = bench.scene
    pairs = [(skill.subject, target) for skill in flat(bench.skills) if (target := target_of([skill], skill.subject))]
    for name, target in pairs[-1:]:
        way = np.cross(scene.bodies[target].pose()[:3, 3] - scene.bodies[name].pose()[:3, 3], (0, 0, 1))
        way = rng.choice([-1, 1]) * (way / np.linalg.norm(way) if way.any() else np.array([0.0, 1.0, 0.0]))
        aside = ((_width(scene, name, way) + _width(scene, target, way)) / 2 + BESIDE) * way
        for plan in planned(_moved(scene, target, aside), bench.skills):
            yield f"Bringing '{name}' beside '{target}'", plan


def opposite(bench: Bench, _: Generator) -> Iterator[Attempt]:
    """The last push or drag goes the other way, and a loose object also sideways."""
    for skill in [skill for skill in flat(bench.skills) if isinstance(skill, _SHIFTS)][-1:]:
        name, body = skill.subject, bench.scene.bodies[skill.subject]
        ways: dict[str, list[Skill]] = {}
        if skill.by:
            x, y = skill.by
            ways["the opposite way"] = [skill.model_copy(update={"by": (-x, -y)})]
            ways["sideways"] = [skill.model_copy(update={"by": (-y, x)})]
        elif body.model.joint and skill.to is not None:
            to = float(np.clip(2 * body.joint - skill.to, *body.model.joint.range))
            if abs(to - body.joint) > LEAST_ROOM * np.ptp(body.model.joint.range):
                ways["the opposite way"] = _against(skill, to, bench.scene)
        for way, others in ways.items():
            options = (_changed(bench.skills, {skill: other}.get, keep=True) for other in others)
            for plan in planned(bench.scene, *options):
                yield f"Moving '{name}' {way}", plan


def instant(bench: Bench, _: Generator) -> Iterator[Attempt]:
    """The expert, and then its last result undone. No arm undoes a press, a pour or a fold."""
    if not bench.expert:
        return
    last, scene = flat(bench.skills)[-1], bench.scene
    words, pause = f"Doing it and then taking '{last.subject}' back", bench.task.goal.total_hold + LINGER
    if isinstance(last, skills.Push):
        back = [last.model_copy(update={"by": (-last.by[0], -last.by[1])})] if last.by else []
        options = back or _against(last, scene.bodies[last.subject].joint, scene)
        for plan in planned(
            scene, *([*bench.skills, *_changed(bench.skills[-1:], {last: one}.get)] for one in options)
        ):
            yield words, plan
    elif isinstance(last, skills.Lift | skills.HoldOver | skills.Put | skills.Drag):
        yield words, tuple(_retraced(script, last.subject, pause) for script in bench.expert[0])


def half_done(bench: Bench, _: Generator) -> Iterator[Attempt]:
    """Each of several objects is left alone in turn, and then what is done with a held one is left out."""
    done = flat(bench.skills)
    subjects = list(dict.fromkeys(skill.subject for skill in done))
    omissions = {f"Leaving '{name}' alone": [one for one in done if one.subject == name] for name in subjects}
    omissions = omissions if len(subjects) > 1 else {}
    for kind, words in ((skills.Lift, "Taking hold without lifting"), (skills.HoldOver, "Never holding it over")):
        omissions[words] = [skill for skill in done if isinstance(skill, kind)]
    for words, omitted in omissions.items():
        rest = _changed(bench.skills, {skill: skill for skill in done if skill not in omitted}.get)
        for plan in planned(bench.scene, rest) if omitted else ():
            yield words, plan


def planned(scene: Scene, *experts: Expert) -> list[Plan]:
    """The best plan of the first that has one, if any."""
    for expert in experts:
        with suppress(NoWayError):
            return [next(plans(scene, expert))]
    return []


def target_of(expert: Expert, name: str) -> str | None:
    """The object to which `name` is brought."""
    for skill in flat(expert):
        if skill.subject == name and isinstance(skill, skills.Put | skills.Pour | skills.HoldOver):
            return (
                skill.to
                if isinstance(skill, skills.Put)
                else skill.into
                if isinstance(skill, skills.Pour)
                else skill.over
            )
    return None


def _changed(expert: Expert, change: Callable[[Skill], Skill | None], keep: bool = False) -> list[Skill | Sides]:
    """With each skill changed. One that `change` gives None for is left out, unless `keep`."""

    def one(skill: Skill | None) -> Skill | None:
        return skill and (change(skill) or (skill if keep else None))

    stages = [
        Sides.model_construct(left=one(stage.left), right=one(stage.right)) if isinstance(stage, Sides) else one(stage)
        for stage in expert
    ]
    return [stage for stage in stages if stage and flat([stage])]


def _whole(skill: Skill, scene: Scene) -> Skill:
    """Without a `part` that its object lacks."""
    parts = scene.bodies[skill.subject].model.parts if skill.subject in scene.bodies else ()
    lacking = getattr(skill, "part", None) not in (None, *(part.name for part in parts))
    return skill.model_copy(update={"part": None}) if lacking else skill


def _against(skill: skills.Push | skills.Drag, to: float, scene: Scene) -> list[Skill]:
    """Ways to move a joint against `skill`. A drawer that is pushed one way must be dragged the other."""
    push, drag = skills.Push(push=skill.subject, to=to), skills.Drag(drag=skill.subject, to=to)
    sliding = scene.bodies[skill.subject].model.slide is not None
    return [drag, push] if isinstance(skill, skills.Push) == sliding else [push, drag]


def _mounting(scene: Scene, first: str, second: str) -> bool:
    """Whether two objects are both loose, both fixed, or on joints of one kind."""
    models = (scene.bodies[name].model for name in (first, second))
    return len({(model.fixed, type(model.joint)) for model in models}) == 1


def _width(scene: Scene, name: str, way: Array | tuple[int, ...] = (0, 1, 0)) -> float:
    body = scene.bodies[name]
    return float(np.ptp(body.model.bounds(), axis=0) @ np.abs(way @ body.pose()[:3, :3]))


def _moved(scene: Scene, name: str, by: Array) -> Scene:
    body = scene.bodies[name]
    moved = replace(body, world_from_body=transform(by) @ body.world_from_body)
    return replace(scene, bodies={**scene.bodies, name: moved})


def _last(script: Script, name: str, subject: str) -> int | None:
    found = [index for index, move in enumerate(script.moves) if (move.name, move.subject) == (name, subject)]
    return found[-1] if found else None


def _clenched(script: Script, subject: str) -> Script:
    """It stops where it would let go of `subject`. If more work follows, it does that with shut fingers."""
    if (opens := _last(script, "open", subject)) is None:
        return script
    later: Sequence[Move] = script.moves[opens:] if script.last.subject != subject else ()
    return Script((*script.moves[:opens], *(replace(move, opening=0.0) for move in later)))


def _retraced(script: Script, subject: str, pause: float) -> Script:
    """Up to letting go of `subject`, or to its end, and then backwards until it has let go where it took hold."""
    if (closes := _last(script, "close", subject)) is None:
        return script
    opens = _last(script, "open", subject) or 0
    forth = script.moves[: opens + 1] if opens > closes else script.moves
    script = Script(forth).then("hold", seconds=pause)
    for move, earlier in pairwise(reversed(forth[closes - 2 :])):
        script = Script((*script.moves, replace(earlier, name="back", seconds=move.seconds)))
    return script
