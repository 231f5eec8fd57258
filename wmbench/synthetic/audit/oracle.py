"""The oracle: what an expert's skills are meant to bring about, whatever the task's goal says.

A pass is false if it misses an expectation that the expert itself meets. These are lenient, since they must hold of
every honest way to do the task. They are written as conditions, so that adding one to the goal mends it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import yaml

from wmbench.core.judge.placement import Inside
from wmbench.core.judge.rules import parse_rule
from wmbench.core.rollout import Rollout
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite import skills
from wmbench.inputs.suite.skills import Sides, Skill

SHARE = 0.2  # of the expert's way, or of a liquid; how much is enough is for the goal to say
RAISED, RAISED_TIME = 0.01, 0.1  # m and s between the fingers that tell carrying from batting
CARRIED, CARRIED_TIME = 0.04, 0.4  # m and s above its start; what is pushed or dragged may skip or tumble
KNOCKED, ASTRAY = 0.05, 0.15  # m from its place: of what should stay there, and of what is put back
TOPPLED = 1.0  # rad
PRESS = 0.2  # N
END_PLAY = 0.05  # of a joint's range, by which it may pass its stop

Rule = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Expectation:
    missed: str  # the end of "It passes, although ..."
    rule: Rule  # as in a task file

    def met(self, rollout: Rollout) -> bool:
        return bool(parse_rule(self.rule).held(rollout)[-1])

    @property
    def text(self) -> str:
        return yaml.safe_dump(self.rule, default_flow_style=True, sort_keys=False, width=float("inf")).strip()


def flatten(expert: Sequence[Skill | Sides]) -> list[Skill]:
    """List the skills of all arms, in order."""
    return [skill for stage in expert for skill in dict.fromkeys(skills.by_arm(stage, 2)) if skill]


def needs_no_grasp(expert: Sequence[Skill | Sides]) -> bool:
    """Tell whether it only pushes, drags and presses, which a chance blow does as well."""
    return all(isinstance(skill, skills.Push | skills.Drag | skills.Press) for skill in flatten(expert))


def derive_expectations(expert: Sequence[Skill | Sides], shown: Rollout) -> list[Expectation]:
    """Derive what the skills are meant to bring about, as far as `shown`, the expert's own rollout, does."""
    done = flatten(expert)
    expectations: list[Expectation] = []
    for number, skill in enumerate(done):
        before = [other for other in done[:number] if other.subject == skill.subject]
        expectations += _expected_events(skill, before, shown.scene)
        if all(other.subject != skill.subject for other in done[number + 1 :]):
            expectations += _expected_results(skill, before, shown)
    if needs_no_grasp(expert):
        expectations += [handled(skill.subject) for skill in done]
    return [
        expected for expected in {expected.text: expected for expected in expectations}.values() if expected.met(shown)
    ]


def _expected_events(skill: Skill, before: Sequence[Skill], scene: Scene) -> Iterator[Expectation]:
    """Yield what must have happened at some time."""
    name = skill.subject
    if isinstance(skill, skills.Lift | skills.HoldOver | skills.Put | skills.Pour | skills.Cut | skills.HandOver):
        carried = {"all": [{"grasped": name}, {"lifted": name, "by": RAISED}], "hold": RAISED_TIME}
        yield Expectation(f"'{name}' was never picked up", {"ever": carried})
    if isinstance(skill, skills.HoldOver):
        hollow = {"hollow": True} if scene.bodies[skill.over].model.hollows() else {}
        over = {"all": [{"grasped": name}, {"over": [name, skill.over]} | _part(skill.part) | hollow]}
        yield Expectation(f"'{name}' was never held over '{skill.over}'", {"ever": over})
    if isinstance(skill, skills.Fold) and len(scene.robots) == 2:
        yield Expectation(f"'{name}' was never held by both hands", {"ever": {"grasped": name, "arms": 2}})
    if isinstance(skill, skills.Press):
        part = skill.part if scene.bodies[name].model.joint is None else None  # on a slide, all its parts go down
        yield Expectation(f"'{name}' was never pressed", {"ever": {"pressed": name, "force": PRESS} | _part(part)})
    if isinstance(skill, skills.Push | skills.Drag):
        yield Expectation(f"'{name}' was never moved the expert's way", {"ever": _shifted(skill, before, scene)})
        if skill.by:
            aloft = {"lifted": name, "by": CARRIED, "hold": CARRIED_TIME}
            yield Expectation(f"'{name}' was carried, and not slid", {"not": {"ever": aloft}})


def _expected_results(skill: Skill, before: Sequence[Skill], shown: Rollout) -> Iterator[Expectation]:
    """Yield what must hold at the end, of an object's last skill."""
    name, scene = skill.subject, shown.scene
    if isinstance(skill, skills.HandOver):
        yield Expectation(f"'{name}' did not pass from one hand to the other", {"handed_over": name})
    if isinstance(skill, skills.Cut):  # the knife may be kept or put down
        yield Expectation(f"'{skill.cut}' is not cut", {"cut": skill.cut})
        yield from (off_floor(str(half)) for half in (skill.cut, scene.bodies[skill.cut].joined))
    elif skill.hand[1]:
        yield Expectation(f"'{name}' is not held at the end", {"grasped": name})
        yield Expectation(f"'{name}' is not up at the end", {"lifted": name, "by": RAISED})
    if isinstance(skill, skills.Put | skills.PutBack | skills.Fold):
        yield Expectation(f"an arm still touches '{name}' at the end", {"released": name})
    if isinstance(skill, skills.Put):
        yield _placed(name, skill.to, shown)
        yield from _standing(skill.to, scene)
        if scene.bodies[name].model.hollows() and _top(name, shown) > _top(skill.to, shown):  # not dropped into a bin
            yield Expectation(f"'{name}' was knocked over", {"upright": name, "within": TOPPLED})
    if isinstance(skill, skills.PutBack):
        yield Expectation(f"'{name}' is not back in its place", {"stayed": name, "within": ASTRAY})
    if isinstance(skill, skills.Push | skills.Drag):
        yield Expectation(f"'{name}' does not end up moved the expert's way", _shifted(skill, before, scene))
    if isinstance(skill, skills.Push | skills.Drag | skills.PutBack) and scene.bodies[name].model.loose:
        yield _on_table(name)
    if isinstance(skill, skills.Push | skills.Drag) and scene.bodies[name].model.loose:
        level = [{"upright": name, "within": TOPPLED}, {"stayed": name, "axes": "z", "within": RAISED}]
        yield Expectation(f"'{name}' was knocked over", {"any": level})  # a cube that tumbles lies as it did
    if isinstance(skill, skills.Press):
        yield from _pressed(name, shown)
    if isinstance(skill, skills.Pour):
        yield from _poured(skill, shown)
        yield from _standing(skill.into, scene)
    elif name in scene.cloths or scene.bodies[name].model.loose:
        yield off_floor(name)
    if isinstance(skill, skills.Fold):
        yield Expectation(f"'{name}' does not lie folded", {"folded": name, "within": scene.cloths[name].size[0] / 2})


def off_floor(name: str) -> Expectation:
    return Expectation(f"'{name}' lies on the floor", {"not": {"touching": [name, "floor"]}})


def handled(name: str) -> Expectation:
    return Expectation(f"the arm flails, or its gripper has no part in what happens to '{name}'", {"handled": name})


def _on_table(name: str) -> Expectation:
    return Expectation(f"'{name}' is off the table", {"touching": [name, "table"]})


def _top(name: str, shown: Rollout) -> float:
    return float(shown.centre(name)[-1, 2] + np.ptp(shown.scene.bodies[name].model.bounds()[:, 2]) / 2)


def _part(part: str | None) -> Rule:
    return {"part": part} if part else {}


def _placed(name: str, target: str, shown: Rollout) -> Expectation:
    """Expect an object in or on its target. One on top of a pile does not touch its bottom."""
    missed, on = f"'{name}' does not end up in or on '{target}'", {"resting_on": [name, target]}
    close = Expectation(
        missed, {"any": [{"inside": [name, target]}, on]} if shown.scene.bodies[target].model.hollows() else on
    )
    loose = Expectation(missed, {"all": [{"over": [name, target]}, {"not": {"touching": [name, "table"]}}]})
    return close if close.met(shown) else loose


def _standing(name: str, scene: Scene) -> Iterator[Expectation]:
    if scene.bodies[name].model.loose:
        yield Expectation(f"'{name}' was knocked over", {"upright": name, "within": TOPPLED})
        yield _on_table(name)
        yield off_floor(name)


def _pressed(name: str, shown: Rollout) -> Iterator[Expectation]:
    body = shown.scene.bodies[name]
    if body.model.loose:
        yield Expectation(f"'{name}' was knocked from its place", {"stayed": name, "within": KNOCKED})
        yield from _standing(name, shown.scene)
    elif body.model.joint and abs(shown.slides[name][-1] - body.joint) > END_PLAY * np.ptp(body.model.joint.range):
        yield Expectation(
            f"'{name}' does not stay down", _towards(name, body.joint, shown.slides[name][-1], shown.scene)
        )
        yield Expectation(f"'{name}' is still held down at the end", {"released": name})


def _poured(skill: skills.Pour, shown: Rollout) -> Iterator[Expectation]:
    for name, liquid in shown.scene.liquids.items():
        if liquid.container == skill.pour:
            yield Expectation(
                f"'{name}' does not end up in '{skill.into}'", {"poured": [name, skill.into], "share": SHARE}
            )
    for name in shown.scene.bodies:
        if name != skill.pour and Inside(inside=(name, skill.pour)).now(shown)[0]:
            yield _placed(name, skill.into, shown)


def _shifted(skill: skills.Push | skills.Drag, before: Sequence[Skill], scene: Scene) -> Rule:
    name, earlier = skill.subject, [other for other in before if isinstance(other, skills.Push | skills.Drag)]
    if skill.to is not None:
        start = [scene.bodies[name].joint, *(other.to for other in earlier if other.to is not None)][-1]
        return _towards(name, start, skill.to, scene)
    way = np.sum([other.by for other in (*earlier, skill) if other.by], axis=0)
    if not (length := float(np.linalg.norm(way))):
        return {"stayed": name, "within": ASTRAY}
    return {"moved": name, "along": [*map(_plain, way / length), 0], "by": _plain(SHARE * length)}


def _towards(name: str, start: float, end: float, scene: Scene) -> Rule:
    joint = scene.bodies[name].model.joint
    assert joint
    stop = joint.range[int(end > start)] + np.sign(end - start) * END_PLAY * np.ptp(joint.range)
    return {"joint": name, "within": sorted(map(_plain, (start + SHARE * (end - start), stop)))}


def _plain(value: float) -> float:
    return float(f"{value:.3g}") + 0.0
