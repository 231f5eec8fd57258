"""Fitted shapes as bodies that an engine can take: they have parts, a mass and a colour, and lie still."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from real2sim.photo.fittings import WALL, Front, Handle, find_face
from real2sim.photo.forms import FLOOR, PROPORTIONS, Mug, Rod, Round, Standing, Stepped
from real2sim.photo.hints import PhotoHints
from real2sim.photo.names import last_word
from real2sim.photo.segment import HANDLE
from real2sim.photo.solid import Solid
from real2sim.photo.solve import Layout, Thing
from wmbench.core.geometry import Array, transform
from wmbench.core.scene.scene import Body, Hinge, Model, Slide
from wmbench.core.scene.shapes import Box, Capsules, Crate, Cylinder, Part, Sphere, Vessel
from wmbench.core.scene.surfaces import Surfaces

SOLID = 700.0  # kg/m^3, between wood and fruit
DENSITIES = {"crate": 1100.0, "vessel": 4000.0}  # of plastic, and of crockery, whose walls are twice the twin's
SAMPLES = 5000
LIGHTEST, HEAVY, AIRY = 0.01, 0.4, 60.0  # kg, kg and kg/m^3: large things on a table are mostly air
THIN = 0.002  # m, a vessel's wall
CLEARANCE = 0.002  # m between a drawer or door and its box
THINNEST_HANDLE = 0.004  # m, its radius
BELLY, SLIMMER = 0.15, 0.94  # of its radius: how far the two halves of a rod lie from its middle, and their own
FOOT = 0.4  # of its radius: the flat underside of what is nearly a ball
TIERS = 3  # cylinders in a cone
WIDEST_DOOR = 2.0  # rad
DIGITS = 4  # of metres


def build_bodies(layout: Layout, hints: PhotoHints, picture: Array) -> dict[str, Body]:
    """Make a body of each marked object, in the order of the hints."""
    solids, bodies = layout.solids(), {}
    for name, hint in hints.objects.items():
        thing, solid = layout.things[name], solids[name]
        fronts = {key: one for key, one in layout.things.items() if one.below == name and isinstance(one.form, Front)}
        more: dict[str, Any] = {"fixed": hint.fixed or bool(fronts)}
        if isinstance(thing.form, Front):
            handle = layout.things.get(name + HANDLE)
            parts, more, pose, joint = _build_front(
                thing.form, thing.values, solid, solids[thing.below], handle, picture
            )
        elif fronts:
            (parts, pose), joint = _build_cabinet(solid, fronts), 0.0
        else:
            parts, pose, joint = list(_build_parts(name, thing, solid)), solid.world_from_solid, 0.0
        model = Model(parts=tuple(map(_round_part, parts)), mass=1, colour=_colour(picture, thing), **more)
        model = model.model_copy(update={"mass": hint.mass or _guess_mass(model)})
        bodies[name] = Body(model, pose, round(joint, DIGITS), name)
    return bodies


def _build_parts(name: str, thing: Thing, solid: Solid) -> Iterator[Part]:
    form, proportions, size = thing.form, thing.values[PROPORTIONS], solid.size
    assert isinstance(form, Standing)
    scale = size[0] / form.size(proportions)[0]
    if isinstance(form, Round):
        yield from _build_round(scale * form.radii(proportions), size[2], form.hollow)
        if isinstance(form, Mug):
            points, radii = form.handle(proportions)
            yield Capsules(name="handle", points=(scale * points).tolist(), radii=tuple(scale * radii[1:]))
    elif isinstance(form, Rod):
        points, radii = form.spine(proportions)
        yield from _build_rod(scale * points, scale * radii)
    elif isinstance(form, Stepped):
        yield from (Box(at=(0, 0, scale * bottom), size=tuple(scale * own)) for bottom, own in form.blocks(proportions))
    elif form.shape == "sphere":
        yield Sphere(radius=size[0] / 2)
        if last_word(name) not in ("ball", "marble", "sphere"):
            yield Cylinder(name="foot", radius=FOOT * size[0] / 2, height=size[0] / 10)
    else:
        yield Crate(size=tuple(size), wall=min(FLOOR, size.min() / 4)) if form.hollow else Box(size=tuple(size))


def _build_round(radii: Array, height: float, hollow: bool) -> Iterator[Part]:
    if hollow:
        yield Vessel(height=height, radii=tuple(radii), wall=min(THIN, radii.min() / 4), floor=min(FLOOR, height / 2))
    else:
        tiers = np.linspace(radii[0], radii[-1], TIERS if np.ptp(radii) > THIN else 1)
        for index, radius in enumerate(tiers):
            yield Cylinder(at=(0, 0, index * height / len(tiers)), radius=radius, height=height / len(tiers))


def _build_rod(points: Array, radii: Array) -> Iterator[Part]:
    if len(points) > 2:  # capsules have one radius each, so a tapering end is made of two
        points = np.column_stack([np.interp([0, 0.5, 1, 2, 2.5, 3], range(4), column) for column in points.T])
        radii = np.interp([0.1, 0.6, 1.5, 2.4, 2.9], range(4), radii)
    else:
        radii = radii[:1]
    radii = (SLIMMER * radii).round(DIGITS)
    heights = np.maximum(np.append(radii, 0), np.append(0, radii))  # each capsule touches the table
    for side in (-1, 1):  # side by side, so that it does not roll
        shifted = np.column_stack([points[:, 0], points[:, 1] + side * BELLY * radii.max(), heights])
        yield Capsules(points=shifted.tolist(), radii=tuple(radii))


def _build_front(
    form: Front, values: Array, solid: Solid, box: Solid, handle: Thing | None, picture: Array
) -> tuple[list[Part], dict[str, Any], Array, float]:
    """Return a drawer's or door's parts, its slide or hinge, its pose when it is shut, and how far it is open."""
    pose, size = find_face(box, form.face)
    edges, (depth, width, height) = form.edges(values, size), solid.size
    pose = pose @ transform((0, edges[:, 0].mean(), edges[0, 1]))
    inner, lifted = (depth, width - 2 * CLEARANCE, height - 2 * CLEARANCE), (-depth / 2, 0, CLEARANCE)
    parts: list[Part]
    more: dict[str, Any]
    if form.side:
        pose, joint = pose @ transform((depth + CLEARANCE, 0, 0)), form.side * form.opening(values)
        ends = np.sort([0, form.side * round(max(WIDEST_DOOR, abs(joint) + 0.1), 2)]).tolist()
        pivot = np.round([-depth, form.side * width / 2, 0], DIGITS).tolist()
        parts, more = [Box(at=lifted, size=inner)], {"hinge": Hinge(range=ends, pivot=pivot)}
    else:
        joint = form.opening(values) * size[0]
        slide = Slide(axis=(1, 0, 0), range=(0, round(max(0.9 * depth, joint + 0.01), DIGITS)))
        parts, more = [Crate(at=lifted, size=inner, wall=min(WALL - CLEARANCE, min(inner) / 4))], {"slide": slide}
    if handle and isinstance(handle.form, Handle):
        points, radii = handle.form.spine(handle.values, solid.size)
        radii = np.maximum(radii[1:], THINNEST_HANDLE)
        points[:, 0] = np.maximum(points[:, 0], radii[0] * (1 + np.array([0, 0.1, 0.2, 0.2, 0.1, 0])))
        parts.append(
            Capsules(name="handle", points=points.tolist(), radii=tuple(radii), colour=_colour(picture, handle))
        )
    return parts, more, pose, joint


def _build_cabinet(box: Solid, fronts: Mapping[str, Thing]) -> tuple[list[Part], Array]:
    """Make a box of blocks that leave a hollow behind each drawer and door, all of which are in one side."""
    forms = [(one.form, one.values) for one in fronts.values() if isinstance(one.form, Front)]
    pose, (depth, width, height) = find_face(box, forms[0][0].face)
    size = np.array([depth, width, height])
    holes = [form.edges(values, size) + abs(form.side) * 2 * WALL * np.array([[1], [-1]]) for form, values in forms]
    parts: list[Part] = [Box(at=(WALL / 2 - depth, 0, 0), size=(WALL, width, height))]
    for bottom, top in _spans([0, height, *np.array(holes)[..., 1].ravel()]):
        row = [hole[:, 0] for hole in holes if hole[0, 1] < (bottom + top) / 2 < hole[1, 1]]
        for left, right in _spans([-width / 2, width / 2, *np.ravel(row)]):
            if not any(ends[0] < (left + right) / 2 < ends[1] for ends in row):
                at = ((WALL - depth) / 2, (left + right) / 2, bottom)
                parts.append(Box(at=at, size=(depth - WALL, right - left, top - bottom)))
    return parts, pose


def _spans(cuts: Sequence[float]) -> list[tuple[float, float]]:
    return [(low, high) for low, high in pairwise(sorted(cuts)) if high - low > CLEARANCE / 2]


def _round_part(part: Part) -> Part:
    content = part.model_dump(exclude_defaults=True).items()
    rounded = {key: one if isinstance(one, str) else np.round(one, DIGITS).tolist() for key, one in content}
    return part.model_validate(rounded)


def _colour(picture: Array, thing: Thing) -> Any:
    return (np.median(picture[thing.outline.mask], axis=0) / 255).round(2).tolist()


def _guess_mass(model: Model) -> float:
    bounds = model.bounds()
    points = np.random.default_rng(0).uniform(bounds[0], bounds[1], (SAMPLES, 3))  # since its solids overlap
    inside = Surfaces(0.0, tuple(model.primitives())).distance(points) < 0
    volume, density = np.ptp(bounds, axis=0).prod(), DENSITIES.get(model.parts[0].shape, SOLID)
    return round(float(np.clip(inside.mean() * volume * density, LIGHTEST, HEAVY + AIRY * volume)), 3)
