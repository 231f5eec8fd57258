"""Where a task's objects stand, drawn from a seed. Shipped first frames show these, so the draws must never change."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import product

from wmbench.core.geometry import apply, transform
from wmbench.core.scene.cloth import ClothModel
from wmbench.core.scene.liquid import LiquidModel
from wmbench.core.scene.scene import Body, Model, Scene
from wmbench.inputs.suite.instructions import owner_of
from wmbench.inputs.suite.schema import EpisodeEntry, Placement, SuiteFile, Variation, Vary
from wmbench.inputs.suite.vary.draws import DIGITS, Draws
from wmbench.inputs.suite.vary.reach import draw_place, is_in_reach
from wmbench.inputs.suite.vary.room_to_move import are_apart, is_on_table, sweep_objects
from wmbench.inputs.suite.vary.stage import Stage
from wmbench.inputs.suite.vary.visibility import MOST_HIDDEN, measure_hidden

TRIES, TRIES_ANYWHERE = 500, 3000
ANY_YAW = (-math.pi, math.pi)

_Footprint = tuple[float, float, float, float]  # m: the lowest x and y, and the highest


def check_layouts(stage: Stage, vary: Vary) -> None:
    """Raise `ValueError` if the ranges name something that the suite lacks."""
    header, file = stage.header, stage.file
    earlier = [name for name, placed in file.objects.items() if placed.at]
    for name in earlier:
        if (model := file.objects[name].model) not in header.models:
            raise ValueError(f"the suite has no model '{model}' (it has {', '.join(header.models)})")
    for name, variation in vary.objects.items():
        for model in variation.models:
            if not isinstance(header.models.get(model), Model | ClothModel):
                raise ValueError(
                    f"'{model}' is not a rigid or cloth model of the suite (it has {', '.join(header.models)})"
                )
        if variation.on and variation.on not in earlier:
            raise ValueError(f"'{name}' is placed `with` '{variation.on}', which must come before it")
        earlier.append(name)


def draw_layout(stage: Stage, vary: Vary, number: int) -> EpisodeEntry:
    """Draw the objects from the seed, the task's name and the layout's number alone, or raise `ValueError`."""
    header, draws = stage.header, Draws(stage.header.seed, stage.file.name, number)
    given = {name: placed for name, placed in stage.file.objects.items() if placed.at}
    anywhere = any(variation.anywhere for variation in vary.objects.values())
    empty = Scene(header.table, {}, stage.build_robots(EpisodeEntry(number=number))) if anywhere else None
    for _ in range(tries := TRIES_ANYWHERE if anywhere else TRIES):
        placed, groups = dict(given), dict.fromkeys(given, "")
        for name, variation in vary.objects.items():
            placed[name] = _draw_placement(variation, placed, empty, draws)
            groups[name] = groups[variation.on] if variation.on else name
            if not (groups[name] and vary.objects[groups[name]].anywhere):
                _check_on_table(header, name, placed[name])
        boxes = {name: _footprint(header.models[one.model], one) for name, one in placed.items()}
        if all(groups[a] >= groups[b] or _gap(boxes[a], boxes[b]) >= vary.gap for a, b in product(placed, repeat=2)):
            entry = EpisodeEntry(number=number, objects={name: placed[name] for name in vary.objects})
            if not anywhere or _is_workable(stage, vary, entry, groups):
                return entry
    wanted = f"{vary.gap:g} m apart" + ", on the table, in reach and in view" * anywhere
    raise ValueError(f"in {tries} tries the objects were never {wanted}. Widen their ranges, or lower `gap`")


def _is_workable(stage: Stage, vary: Vary, entry: EpisodeEntry, groups: dict[str, str]) -> bool:
    """Tell whether what stands anywhere has room to be moved on the table, and whether everything is in view."""
    scene, camera = stage.build(entry)
    swept = sweep_objects(scene, stage.goals)
    groups = {name: groups[owner_of(name, groups)] for name in swept}
    roaming = [name for name, group in groups.items() if group and vary.objects[group].anywhere]
    sliding = {
        name for name, body in scene.bodies.items() if body.model.slide
    }  # an open drawer ends far from its place
    return (
        all(is_on_table(swept[name], scene.table) for name in roaming)
        and all(is_in_reach(scene, swept[name]) for name in roaming if name in sliding)
        and are_apart(swept, groups, vary.gap)
        and all(share <= MOST_HIDDEN for name, share in measure_hidden(scene, camera).items() if name in roaming)
    )


def _check_on_table(header: SuiteFile, name: str, placed: Placement) -> None:
    assert placed.at
    if not all(low <= at <= high for at, (low, high) in zip(placed.at, (header.table.x, header.table.y), strict=True)):
        raise ValueError(f"'{name}' is drawn at {placed.at}, off the table. Its ranges are in metres")


def _draw_placement(variation: Variation, placed: dict[str, Placement], empty: Scene | None, draws: Draws) -> Placement:
    # No model is used twice, so that prompts are unambiguous.
    unused = [name for name in variation.models if all(one.model != name for one in placed.values())]
    model, any_yaw = draws.choose(unused or variation.models), "yaw" not in variation.model_fields_set
    ranges = (variation.x, variation.y, ANY_YAW if variation.anywhere and any_yaw else variation.yaw, variation.joint)
    x, y, yaw, joint = (draws.between(*ends) for ends in ranges)
    if empty and variation.anywhere:
        x, y = draw_place(empty, draws)
    if variation.on:
        (x, y), yaw = _to_world(placed[variation.on], x, y), yaw + placed[variation.on].yaw
    at, joint = (round(x, DIGITS), round(y, DIGITS)), min(max(round(joint, DIGITS), ranges[3][0]), ranges[3][1])
    return Placement(model=model, at=at, yaw=round(yaw, DIGITS), raised=variation.raised, joint=joint)


def _to_world(frame: Placement, x: float, y: float) -> tuple[float, float]:
    assert frame.at
    cos, sin = math.cos(frame.yaw), math.sin(frame.yaw)
    return frame.at[0] + cos * x - sin * y, frame.at[1] + sin * x + cos * y


def _footprint(model: Model | ClothModel | LiquidModel, placed: Placement) -> _Footprint:
    xs, ys = zip(*(_to_world(placed, x, y) for x, y in _corners(model, placed.joint)), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


@lru_cache(maxsize=256)
def _corners(model: Model | ClothModel | LiquidModel, joint: float) -> list[tuple[float, float]]:
    """List the corners of a model's outline from above, in the frame that it is placed in."""
    if isinstance(model, ClothModel):
        return [(x * model.cloth.size[0], y * model.cloth.size[1]) for x, y in product((-0.5, 0.5), repeat=2)]
    if isinstance(model, LiquidModel):
        return [(0.0, 0.0)]
    corners = [(x, y, 0.0) for x, y in product(*model.bounds().T[:2])]
    return [(x, y) for x, y, _ in apply(Body(model, transform(), joint).pose(), corners).tolist()]


def _gap(one: _Footprint, other: _Footprint) -> float:
    return max(one[0] - other[2], other[0] - one[2], one[1] - other[3], other[1] - one[3])
