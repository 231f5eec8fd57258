"""A fitted shape as a model that an engine can take: it stands still, and has a mass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np

from real2sim.objects.convex_cover import signed_distance
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Model
from wmbench.core.scene.shapes import Box, Capsules, Part, Vessel
from wmbench.render.primitives import mesh_parts
from wmbench.synthetic.experts.expected_state import centre_of_mass

SOLID, WALLS = 700.0, 1100.0  # kg/m^3: between wood and fruit, and plastic
MASSES = (0.01, 2.0)  # kg
TOUCHING = 0.0002  # m over the table
STEADY = 0.006  # m by which the centre of mass lies within what carries it
SLIDES, LOW = 0.6, 0.012  # of its height, the same, as far as pieces within so many metres of the table allow
DIGITS = 4  # of metres


def build_model(parts: Sequence[Part], colour: Array) -> Model:
    rgb = np.clip(colour, 0, 1).astype(float).round(2).tolist()
    model = Model(parts=tuple(map(_finish, parts)), mass=1.0, colour=rgb)
    if isinstance(parts[0], Box | Capsules):
        model = _add_feet(model)
    low, high = model.bounds()
    inside = signed_distance(model.parts, np.random.default_rng(0).uniform(low, high, (20_000, 3))) < 0
    mass = inside.mean() * (high - low).prod() * (WALLS if model.hollows() else SOLID)
    return model.model_copy(update={"mass": round(float(np.clip(mass, *MASSES)), 3)})


def _finish(part: Part) -> Part:
    content = part.model_dump(exclude_defaults=True)
    if isinstance(part, Vessel):  # the fit measures a wall level, and an engine across it
        slope = np.arctan2(part.height, abs(part.radii[-1] - part.radii[0]))
        content["wall"] = max(part.wall * np.sin(slope), 0.002)
    return type(part)(**{key: _round(value) for key, value in content.items()})


def _round(value: Any) -> Any:
    return value if isinstance(value, str) else np.round(value, DIGITS).tolist()


def _add_feet(model: Model) -> Model:
    """Give the lowest pieces feet until the model lies still, as the real thing does: no photo shows its underside."""
    for gap, foot in sorted(_propose_feet(model.parts), key=lambda one: one[0]):
        if (margin := _stability_margin(model)) >= (
            max(STEADY, SLIDES * centre_of_mass(model)[2]) if gap < LOW else STEADY
        ):
            break
        footed = model.model_copy(update={"parts": (*model.parts, _finish(foot))})
        if gap < TOUCHING or _stability_margin(footed) > margin:
            model = footed
    return model


def _propose_feet(parts: Sequence[Part]) -> Iterator[tuple[float, Box]]:
    for part in parts:
        if isinstance(part, Capsules):
            for x, y, z in part.points:
                yield z - part.radii[0], Box(name="foot", at=(x, y, 0), size=(part.radii[0], part.radii[0], z))
        elif isinstance(part, Box) and part.at[2] > TOUCHING:
            yield part.at[2], Box(name="foot", at=(*part.at[:2], 0), size=(*part.size[:2], part.at[2]))


def _stability_margin(model: Model) -> float:
    """Measure how far inside its support the centre of mass is."""
    points: list[Any] = []
    for part in model.parts:
        if isinstance(part, Capsules):
            points += [(x, y) for x, y, z in part.points if z - part.radii[0] < TOUCHING / 2]
        elif isinstance(part, Box) and part.at[2] <= TOUCHING:
            points += list(mesh_parts([part]).vertices[:, :2])
    if not points:
        return -np.inf
    return cv2.pointPolygonTest(cv2.convexHull(np.array(points, np.float32)), centre_of_mass(model)[:2].tolist(), True)
