"""A task's episodes, drawn from a seed. Shipped first frames show these, so the draws must never change."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import product
from random import Random

from wmbench.core.geometry import apply, transform
from wmbench.core.scene.cloth import ClothModel
from wmbench.core.scene.liquid import LiquidModel
from wmbench.core.scene.scene import Body, Model
from wmbench.inputs.suite.schema import EpisodeEntry, Placement, SuiteFile, TaskFile, Variation, Vary

TRIES = 500
DIGITS = 4  # values are rounded, so that every machine draws the same

_Footprint = tuple[float, float, float, float]  # m: the lowest x and y, and the highest


def draw_episodes(header: SuiteFile, file: TaskFile) -> list[EpisodeEntry]:
    """Draw each episode from the seed, the task's name and its own number alone, or raise `ValueError`."""
    assert file.vary
    _check(header, file, file.vary)
    return [
        EpisodeEntry(
            number=number, objects=_draw(header, file, file.vary, Random(f"{header.seed}/{file.name}/{number}"))
        )
        for number in range(file.vary.episodes)
    ]


def _check(header: SuiteFile, file: TaskFile, vary: Vary) -> None:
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


def _draw(header: SuiteFile, file: TaskFile, vary: Vary, random: Random) -> dict[str, Placement]:
    given = {name: placed for name, placed in file.objects.items() if placed.at}
    for _ in range(TRIES):
        placed, groups = dict(given), dict.fromkeys(given, "")
        for name, variation in vary.objects.items():
            placed[name] = _draw_placement(variation, placed, random)
            _check_on_table(header, name, placed[name])
            groups[name] = groups[variation.on] if variation.on else name
        boxes = {name: _footprint(header.models[one.model], one) for name, one in placed.items()}
        if all(groups[a] >= groups[b] or _gap(boxes[a], boxes[b]) >= vary.gap for a, b in product(placed, repeat=2)):
            return {name: placed[name] for name in vary.objects}
    raise ValueError(
        f"in {TRIES} tries the objects were never {vary.gap:g} m apart. Widen their ranges, or lower `gap`"
    )


def _check_on_table(header: SuiteFile, name: str, placed: Placement) -> None:
    assert placed.at
    if not all(low <= at <= high for at, (low, high) in zip(placed.at, (header.table.x, header.table.y), strict=True)):
        raise ValueError(f"'{name}' is drawn at {placed.at}, off the table. Its ranges are in metres")


def _draw_placement(variation: Variation, placed: dict[str, Placement], random: Random) -> Placement:
    # Only `random()` is the same in every version of Python. No model is used twice, so that prompts are unambiguous.
    models = [
        name for name in variation.models if all(one.model != name for one in placed.values())
    ] or variation.models
    model = models[int(random.random() * len(models))]
    ranges = (variation.x, variation.y, variation.yaw, variation.joint)
    x, y, yaw, joint = (low + (high - low) * random.random() for low, high in ranges)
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
