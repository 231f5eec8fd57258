"""A scene from fitted bodies: the table under them, and no body inside another."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from real2sim.photo.solid import UNIT_BOX
from wmbench.core.geometry import Array, apply, transform
from wmbench.core.scene.scene import Body, Scene, Table
from wmbench.sim.mujoco.overlaps import overlaps

MARGIN = 0.4  # m of table round the objects, since a photo does not say where it ends
FOOT = 0.18  # m from the arm's base, at which a top that is higher than the base begins
DEEPEST, ROUNDS = 0.0003, 12  # m by which bodies may overlap; tries to part them
FURTHEST = 0.025  # m by which one is moved at most; more is a wrong fit


def corners_of(body: Body) -> Array:
    """Return the corners (8, 3) of the box round a body, in the world."""
    low, high = body.model.bounds()
    return apply(body.pose(), low + np.add(UNIT_BOX, (0.5, 0.5, 0)) * (high - low))


def lay_table(points: Array, height: float, base: Array, colour: Array) -> Table:
    """Make a table under points (N, 3). One that is higher than the arm's `base` (3,) ends before it."""
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    ends = np.array([low - MARGIN, high + MARGIN])
    if height > base[2] + 0.01:
        gaps = np.array([low - base[:2], base[:2] - high])
        side, axis = np.unravel_index(gaps.argmax(), gaps.shape)
        ends[side, axis] = base[axis] + (-1) ** side * max(min(FOOT, gaps.max() - 0.01), gaps.max() - MARGIN)
    x, y = ends.round(3).T.tolist()
    return Table(height=round(height, 4), x=x, y=y, colour=(colour / 255).round(2).tolist())


def part_bodies(scene: Scene, below: Mapping[str, str]) -> tuple[Scene, dict[tuple[str, str], float]]:
    """Move bodies that the fit has put a little into each other. Return the depths that are left too.

    `below` names what each stands on or belongs to. A body moves with that.
    """
    travelled = dict.fromkeys(scene.bodies, 0.0)
    for remaining in reversed(range(ROUNDS)):
        bodies = dict(scene.bodies)
        found = {pair: depth for pair, depth in overlaps(scene).items() if depth > DEEPEST}
        steps = [_step_apart(bodies, below, *pair, depth) for pair, depth in found.items() if set(pair) <= set(bodies)]
        allowed = [
            (name, step) for name, step in filter(None, steps) if travelled[name] + np.linalg.norm(step) < FURTHEST
        ]
        if not remaining or not allowed:
            break
        for moved, step in allowed:
            travelled[moved] += float(np.linalg.norm(step))
            for name in (name for name in bodies if moved in _chain(name, below)):
                bodies[name] = replace(bodies[name], world_from_body=transform(step) @ bodies[name].world_from_body)
        scene = replace(scene, bodies=bodies)
    return scene, {pair: depth for pair, depth in found.items() if depth > 3 * DEEPEST}


def _chain(name: str, below: Mapping[str, str]) -> list[str]:
    return [name, *_chain(below[name], below)] if name in below else []


def _step_apart(
    bodies: Mapping[str, Body], below: Mapping[str, str], first: str, second: str, depth: float
) -> tuple[str, Array] | None:
    """Choose which of two bodies gives way, and its step (3,): the upper or the lighter one."""
    ranks = {
        name: (not bodies[name].model.loose, -len(_chain(name, below)), bodies[name].model.mass)
        for name in (first, second)
    }
    light, heavy = sorted(ranks, key=ranks.__getitem__)
    away = (corners_of(bodies[light]).mean(axis=0) - corners_of(bodies[heavy]).mean(axis=0)) * (1, 1, 0)
    distance = float(np.linalg.norm(away)) + 1e-9
    if heavy in _chain(light, below):
        if bodies[light].model.joint:
            return None
        inwards = below[light] == heavy and bodies[heavy].model.hollows() and distance > 2 * depth
        return light, -depth * away / distance if inwards else np.array([0, 0, depth])
    carrier = below[light] if bodies[light].model.joint else light
    return None if carrier in _chain(heavy, below) else (carrier, (depth + DEEPEST) * away / distance)
