"""The rules of each goal template. They are those of `tasks/sim-robot`, for objects of any shape and place."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from wmbench.core.geometry import Array, apply, invert
from wmbench.core.scene.scene import Body, Scene
from wmbench.core.scene.shapes import Crate, Vessel
from wmbench.utils.errors import WmbenchError

Rules = dict[str, Any]  # a part of a task file

HOLD = 0.5  # s
UPRIGHT = 0.3  # rad
GAP = 0.003  # m; what is no higher than this above the table stands on it
BELOW_RIM = 0.005  # m by which something must be under a rim to be clearly in
# For a slide in metres, and for a hinge in radians:
OPENED = {"slide": 0.08, "hinge": 0.5}  # how much further than at the start it must be opened
SHUT = {"slide": 0.03, "hinge": 0.07}  # how far open it may be left
PAST_END = {"slide": 0.01, "hinge": 0.1}  # how far a push may take it beyond its end stop


def lift(scene: Scene, item: str) -> Rules:
    _require_loose(scene, item)
    where = "above the table" if support_of(scene, item) == "table" else "higher"
    return {
        "description": f"Pick up the {_words(item)} and hold it.",
        "prompt": f"The {{actor}} picks up the {_words(item)} and holds it ten centimetres {where}.",
        "steps": [_contact(item), {"grasp": {"grasped": item}}, {"lift": {"lifted": item, "by": 0.05}}],
        "goal": {"all": [{"lifted": item, "by": 0.05}, {"grasped": item}], "hold": HOLD},
        "expert": [{"grasp": item}, {"lift": item}],
    }


def put_on(scene: Scene, item: str, target: str) -> Rules:
    _require_apart(scene, item, target)
    there: list[Rules] = [{"resting_on": [item, target]}]
    if any(isinstance(part, Crate) and part.open != "+z" for part in scene.bodies[target].model.parts):
        there.append({"above": [item, target]})  # what lies in a cabinet rests on it too
    ends = [*there, {"released": item}, *_in_place(scene, target)]
    return {
        "description": f"Put the {_words(item)} on the {_words(target)} and let go.",
        "prompt": f"The {{actor}} picks up the {_words(item)}, lays it on the {_words(target)} and lets go.",
        "steps": [_contact(item), {"lift": _picked_up(item)}, {"place": {"resting_on": [item, target]}}],
        "goal": {"all": [{"ever": _picked_up(item)}, *ends], "hold": HOLD},
        "expert": [{"grasp": item}, {"put": item, "to": target}],
    }


def put_in(scene: Scene, item: str, target: str) -> Rules:
    _require_apart(scene, item, target)
    thing, container = scene.bodies[item], scene.bodies[target]
    if not [part for part in container.model.hollows() if getattr(part, "open", "+z") == "+z"]:
        raise WmbenchError(f"'{target}' is not hollow in the twin. Give it a hollow shape, or choose `put_on`.")
    nests = thing.model.hollows() and np.ptp(span(thing)) > np.ptp(span(container)) - BELOW_RIM
    standing = [name for name in (item if nests else None, target) if name and scene.bodies[name].model.loose]
    ends = [{"released": item}, *({"upright": name, "within": UPRIGHT} for name in standing), *_in_place(scene, target)]
    arrival = [{"above": {"above": [item, target]}}, {"in": _within(scene, item, target)}]
    return {
        "description": f"Put the {_words(item)} into the {_words(target)} and let go.",
        "prompt": f"The {{actor}} picks up the {_words(item)}, puts it into the {_words(target)} and lets go.",
        "steps": [_contact(item), {"lift": _picked_up(item)}, *arrival],
        "goal": {"all": [{"ever": _picked_up(item)}, _within(scene, item, target), *ends], "hold": HOLD},
        "expert": [{"grasp": item}, {"put": item, "to": target}],
    }


def push(scene: Scene, item: str, way: Array, words: str) -> Rules:
    """Make the rules of a push along the level unit vector `way` (3,), which the prompt calls `words`."""
    _require_loose(scene, item)
    support, along = support_of(scene, item), _rounded(way)
    rolls = all(part.shape in ("sphere", "capsules") for part in scene.bodies[item].model.parts)
    ends = [
        *([] if rolls else [{"upright": item, "within": UPRIGHT}]),
        {"touching": [item, support]},
        {"not": {"ever": {"lifted": item, "by": 0.03, "hold": 0.3}}},  # carrying is another task
        {"handled": item},
    ]
    how = f"at least ten centimetres {words}, along the {_words(support)}"
    return {
        "description": f"Slide the {_words(item)} {words}.",
        "prompt": f"The {{actor}} pushes the {_words(item)} {how}.",
        "steps": [_contact(item), {"move": _moved(item, along, 0.05)}],
        "goal": {"all": [_moved(item, along, 0.05), *ends], "hold": HOLD},
        "expert": [{"push": item, "by": _rounded(0.12 * way[:2])}],
    }


def open_up(scene: Scene, item: str) -> Rules:
    body = scene.bodies[item]
    kind, _, wide = _joint_ends(scene, item)
    sign, room = np.sign(wide - body.joint), abs(wide - body.joint)
    if room < OPENED[kind] / 2:
        raise WmbenchError(f"'{item}' is already as good as wide open. Choose `close`.")
    needed = min(OPENED[kind], 0.75 * room)

    def opened(share: float) -> Rules:
        if kind == "hinge":
            ends = body.joint + sign * share * needed, wide + sign * PAST_END[kind]
            return {"joint": item, "within": _rounded(np.sort(ends))}
        return _moved(item, _rounded((body.pose(wide) - body.pose())[:3, 3] / room), round(share * needed, 4))

    handle = {"part": "handle"} if any(part.name == "handle" for part in body.model.parts) else {}
    return {
        "description": f"Pull the {_words(item)} open.",
        "prompt": f"The {{actor}} grips the {_words(item)} and pulls it wide open.",
        "steps": [_contact(item), {"pull": opened(0.25)}, {"open": opened(1)}],
        "goal": {"all": [opened(1), {"handled": item}], "hold": HOLD},
        "expert": [{"drag": item, **handle, "to": _rounded([body.joint + sign * min(1.6 * needed, 0.95 * room)])[0]}],
    }


def close(scene: Scene, item: str) -> Rules:
    kind, shut, wide = _joint_ends(scene, item)
    if abs(scene.bodies[item].joint - shut) < 2 * SHUT[kind]:
        raise WmbenchError(f"'{item}' is already as good as shut. Choose `open`.")
    within = np.sort(shut + np.sign(wide - shut) * np.array([SHUT[kind], -PAST_END[kind]]))
    return {
        "description": f"Push the {_words(item)} shut.",
        "prompt": f"The {{actor}} pushes the {_words(item)} until it is shut.",
        "steps": [_contact(item), {"closed": {"joint": item, "within": _rounded(within)}}],
        "goal": {"all": [{"joint": item, "within": _rounded(within)}, {"handled": item}], "hold": HOLD},
        "expert": [{"push": item, "to": shut}],
    }


BY_NAME: dict[str, Callable[..., Rules]] = {
    "lift": lift,
    "put_on": put_on,
    "put_in": put_in,
    "open": open_up,
    "close": close,
}


def centre(body: Body) -> Array:
    """Locate the middle (3,) of the box around an object."""
    return apply(body.pose(), body.model.bounds().mean(axis=0))


def span(body: Body) -> Array:
    """Return the heights (2,) of an upright object's underside and top."""
    return apply(body.pose(), body.model.bounds())[:, 2]


def support_of(scene: Scene, name: str) -> str:
    """Name what an object stands on: the table, or the highest-standing object under its middle."""
    body, under = scene.bodies[name], {}
    bottom = span(body)[0]
    for other, below in scene.bodies.items():
        local, (low, high) = apply(invert(below.pose()), centre(body)), below.model.bounds()
        if np.all((low < local)[:2] & (local < high)[:2]) and span(below)[0] < bottom - 1e-4 < span(below)[1] + GAP:
            under[other] = span(below)[0]
    if under:
        return max(under, key=under.__getitem__)
    return "table" if bottom < scene.table.height + GAP else "anything"


def _within(scene: Scene, item: str, target: str) -> Rules:
    """Ask that the item is in the target. One that may stick out by half need only reach below the rim."""
    thing, container = scene.bodies[item], scene.bodies[target]
    size, (bottom, rim), hollow = np.ptp(thing.model.bounds(), axis=0), span(container), container.model.hollows()[0]
    floor, narrowest = getattr(hollow, "floor", getattr(hollow, "wall", 0.0)), np.inf
    if isinstance(hollow, Vessel) and not thing.model.hollows():
        narrowest = 2 * (hollow.radii[0] - hollow.wall)  # a wider thing stops part of the way down
    sinks = bottom + floor + size[2] / 2 < rim - BELOW_RIM
    inside: Rules = {"inside": [item, target]}
    if sinks and np.hypot(*size[:2]) < narrowest:
        return inside
    if (rise := rim - BELOW_RIM - span(thing)[0]) <= floor:
        if sinks:
            return inside
        raise WmbenchError(f"'{target}' is too shallow for '{item}' to be in it. Choose `put_on`.")
    sticks_out = [
        {"resting_on": [item, target]},
        {"over": [item, target], "hollow": True},
        {"not": {"lifted": item, "by": round(float(rise), 4)}},
        # Lying across the rim, a tall thing is no higher than standing inside.
        *([{"upright": item, "within": UPRIGHT}] if size[2] > size.min() + BELOW_RIM else []),
    ]
    return {"any": [inside, {"all": sticks_out}]}


def _in_place(scene: Scene, name: str) -> list[Rules]:
    return [{"touching": [name, support_of(scene, name)]}] if scene.bodies[name].model.loose else []


def _joint_ends(scene: Scene, item: str) -> tuple[str, float, float]:
    """Return the kind of an object's joint, and its values when shut and when wide open. It is shut nearest to 0."""
    model = scene.bodies[item].model
    if model.joint is None:
        raise WmbenchError(f"'{item}' is on no slide or hinge. Choose an object whose shape is `drawer` or `door`.")
    shut, wide = sorted(model.joint.range, key=abs)
    return "slide" if model.slide else "hinge", shut, wide


def _require_loose(scene: Scene, item: str) -> None:
    if not scene.bodies[item].model.loose:
        raise WmbenchError(f"'{item}' is fixed, or on a slide or hinge, so it cannot be carried or pushed away.")


def _require_apart(scene: Scene, item: str, target: str) -> None:
    _require_loose(scene, item)
    for upper, lower in ((item, target), (target, item)):
        if support_of(scene, upper) == lower:
            raise WmbenchError(f"'{upper}' already stands on '{lower}' in the photo. Choose another goal.")


def _contact(item: str) -> Rules:
    return {"contact": {"touching": ["gripper", item]}}


def _picked_up(item: str) -> Rules:
    return {"all": [{"lifted": item, "by": 0.02}, {"grasped": item}], "hold": 0.1}


def _moved(item: str, along: list[float], by: float) -> Rules:
    return {"moved": item, "along": list(along), "by": float(by)}


def _rounded(values: Any) -> list[float]:
    return (np.round(values, 4) + 0.0).tolist()


def _words(name: str) -> str:
    return "table" if name == "anything" else name.replace("_", " ")
