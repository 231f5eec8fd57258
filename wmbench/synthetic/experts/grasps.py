"""Where a parallel gripper can take hold of an object, from above."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from wmbench.core.geometry import Array, apply, rotation_from_vector, rotation_with_z, transform
from wmbench.core.robot.model import FULL_POSE
from wmbench.core.scene.shapes import Box, Capsules, Crate, Cylinder, Imported, Part, Sphere, Vessel
from wmbench.core.scene.voxels import Voxels
from wmbench.synthetic.experts.expected_state import ExpectedState, centre_of_mass

PASSING = 0.008  # m; the fingers need a few millimetres to pass on either side
STALK = 0.004  # m; a rod that is no thicker slips from between the pads
DEPTH = 0.02  # m from an object's top to the tool centre, at most
SPARES = (0.03, PASSING)  # m by which the fingers are wider than what they come to hold, if they do not open fully
ROOM = 0.001  # m that the gripper should keep from everything
ROLLS = (0.0, 0.35, -0.35, 0.5, -0.5)  # rad; rolling lifts one end of the gripper's wide body over a neighbour
# What a grip costs, in metres between it and the place where it is wanted.
TURN_COST, ROLL_COST, NARROW_COST, CLASH_COST = 0.025, 0.2, 0.03, 0.5  # for each radian, and for each of the last two
RAISE_COST = 4.0  # for each metre by which a rolled gripper must stay higher, and so holds less

MESH_PINCHES, MESH_PLACES, MESH_TURNS = 8, 9, 12  # that are kept; along each side of a mesh; of the fingers at each
FINGER_ROOM, PAD_HALF_WIDTH = 0.02, 0.008  # m that a finger needs beside what it holds; across its pad
ASKEW = 0.35  # the slope of a surface across a pad, at most

_Pinch = tuple[Array, Array, float]  # its place, the level direction in which it closes, and the width between


@dataclass(frozen=True, eq=False)
class Grip:
    pose: Array  # (4, 4) `world_from_tool`
    width: float  # m of the object between the fingers
    opening: float  # m, on the way there


def pointing_down(closing: Array, like: Array) -> Array:
    """Return the tool's rotation that closes along a level direction, the way round that is nearer to `like`."""
    return rotation_with_z((0, 0, -1), closing if closing @ like[:, 1] >= 0 else -closing)


def find_grips(world: ExpectedState, name: str, part: str | None, like: Array, near: Array | None = None) -> list[Grip]:
    """List grips, best first: clear of everything, turned little from `like`, and `near` a point or the middle."""
    model, pose = world.model(name), world.poses[name]
    usual = model.bounds(part).mean(axis=0) if part else centre_of_mass(model)
    local = usual if near is None else (near - pose[:3, 3]) @ pose[:3, :3]
    gripper, lowest = world.gripper, world.scene.table.height + world.over_table
    spares, widest = (gripper.max_opening, *SPARES), gripper.max_opening - PASSING
    rolls = ROLLS if world.scene.robot_model.dof >= FULL_POSE else ROLLS[:1]
    wanted, found, costs = apply(pose, local), [], []
    for piece in (piece for piece in model.parts if part in (None, piece.name)):
        for place, closing, width in _pinches(piece, local - piece.at, like[:, 1] @ pose[:3, :3], widest):
            at = apply(pose, place + piece.at)
            at[2] = max(at[2], lowest)
            level = pointing_down(pose[:3, :3] @ closing, like)
            cost = np.linalg.norm((at - wanted)[:2]) + TURN_COST * np.arccos(np.clip(level[:, 1] @ like[:, 1], -1, 1))
            at -= level[:, 1] * gripper.pads(width + PASSING)[:, 1].mean()  # a fixed jaw must pass beside it
            for roll, spare in ((roll, spare) for roll in rolls for spare in spares):
                opening = min(width + spare, gripper.max_opening)
                lower_tip = at[2] - abs(np.sin(roll)) * (opening / 2 + gripper.finger_tip)
                raised = np.array([0, 0, max(lowest - lower_tip, 0) * bool(roll)])
                found.append(Grip(transform(at + raised, level @ rotation_from_vector((roll, 0, 0))), width, opening))
                costs.append(
                    cost + ROLL_COST * abs(roll) + RAISE_COST * raised[2] + NARROW_COST * (1 - spare / spares[0])
                )
    if not found:
        return []
    points, radii = zip(*(gripper.outline(grip.opening) for grip in found), strict=True)
    room = (world.clearance(apply(np.array([grip.pose for grip in found])[:, None], points)) - radii).min(axis=1)
    ranked = [found[index] for index in np.argsort(costs + (room < ROOM) * (CLASH_COST - room), kind="stable")]
    return _deduplicate(ranked)


def _deduplicate(ranked: list[Grip]) -> list[Grip]:
    """Drop the grips that differ from a better one only in their opening."""
    first: dict[bytes, Grip] = {}
    for grip in ranked:
        first.setdefault(grip.pose[:2].tobytes(), grip)
    return list(first.values())


def _pinches(part: Part, wanted: Array, closing: Array, widest: float) -> Iterator[_Pinch]:
    """Yield pinches relative to the part's `at`. A round part is tried along `closing`, and around from there."""
    angles = np.arctan2(closing[1], closing[0]) + np.arange(8) * np.pi / 4
    around = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(8)])
    if isinstance(part, Capsules):
        yield from _across_rod(part, wanted, around, widest)
    elif isinstance(part, Box | Crate):
        yield from _across_box(part, wanted, widest)
    elif isinstance(part, Imported):
        yield from sorted(_across_mesh(part, widest), key=lambda pinch: _mesh_cost(pinch, wanted))[:MESH_PINCHES]
    elif isinstance(part, Sphere):
        if 2 * part.radius < widest:
            yield from ((np.array([0, 0, part.radius]), way, 2 * part.radius) for way in around[:4])
    else:
        yield from _across_round(part, around, widest)


def _grip_height(height: float) -> Array:
    return np.array([0, 0, height - min(DEPTH, height / 2)])


def _across_box(part: Box | Crate, wanted: Array, widest: float) -> Iterator[_Pinch]:
    for across, along in ((0, 1), (1, 0)):
        reach, axis = max(part.size[along] / 2 - DEPTH, 0), np.eye(3)[across]
        place = _grip_height(part.size[2]) + np.clip(wanted[along], -reach, reach) * np.eye(3)[along]
        if part.size[across] < widest:
            yield place, axis, part.size[across]
        elif isinstance(part, Crate) and part.open == "+z":
            yield from (
                (place + side * (part.size[across] - part.wall) / 2 * axis, axis, part.wall) for side in (-1, 1)
            )


def _across_round(part: Cylinder | Vessel, around: Array, widest: float) -> Iterator[_Pinch]:
    place, radius = _grip_height(part.height), part.radius if isinstance(part, Cylinder) else part.radii[-1]
    if 2 * radius < widest:
        yield from ((place, direction, 2 * radius) for direction in around[:4])
    if isinstance(part, Vessel):
        rim = np.interp(place[2], part.heights, part.radii) - part.wall / 2
        yield from ((place + rim * direction, direction, part.wall) for direction in around)


def _mesh_cost(pinch: _Pinch, wanted: Array) -> float:
    return float(np.linalg.norm((pinch[0] - wanted)[:2]))


@lru_cache(maxsize=64)
def _across_mesh(part: Imported, widest: float) -> list[_Pinch]:
    """Find where both pads meet a mesh squarely, with room for the fingers, from the heights of its top."""
    grid = Voxels.of([solid.moved(transform(np.negative(part.at))) for solid in part.primitives()])
    size, step = grid.cell * grid.filled.shape, 0.0005
    places = grid.low[:2] + (np.mgrid[:MESH_PLACES, :MESH_PLACES].reshape(2, -1).T + 0.5) / MESH_PLACES * size[:2]
    places = np.vstack([places, [solid.object_from_primitive[:2, 3] - part.at[:2] for solid in part.primitives()]])
    angles, line = np.arange(MESH_TURNS) * np.pi / MESH_TURNS, np.arange(-widest, widest, step)
    ways, sides = (np.column_stack([np.cos(angles + turn), np.sin(angles + turn)]) for turn in (0, np.pi / 2))
    offsets = ways[:, None, None] * line[:, None] + (sides[:, None] * [[-1], [0], [1]] * PAD_HALF_WIDTH)[:, :, None]
    found: dict[tuple[float, ...], tuple[float, _Pinch]] = {}
    for place, tops in zip(places, grid.tops(places[:, None, None, None] + offsets), strict=True):
        for way, rows in zip(ways, tops, strict=True):
            height = grid.low[2] + _grip_height(max(rows[1].max() - grid.low[2], 0))[2]
            for first, last in _stretches((rows > height).any(axis=0), round(FINGER_ROOM / step)):
                met = [np.flatnonzero(row) for row in rows[:, first : last + 1] > height]
                if not len(met[1]) or not (width := (last - first + 1) * step) < widest:
                    continue
                ends = [one[[0, -1]] * step for one in (met[0], met[2]) if len(one)]
                askew = np.abs(ends[0] - ends[1]).max() / (2 * PAD_HALF_WIDTH) if len(ends) == 2 else np.inf
                middle = np.append(place + way * (line[first] + line[last]) / 2, height)
                key = (*(middle[:2] / PAD_HALF_WIDTH).round(), round(way[1]))
                if askew < found.get(key, (ASKEW,))[0]:
                    found[key] = askew, (middle, np.append(way, 0), width)
    return [pinch for _, pinch in found.values()]


def _stretches(solid: Array, room: int) -> Iterator[tuple[int, int]]:
    """Yield the first and last index of each stretch of `solid` (N,) that has so much `room` on either side."""
    marked = np.flatnonzero(solid)
    for stretch in np.split(marked, np.flatnonzero(np.diff(marked) > room) + 1):
        if len(stretch) and room <= stretch[0] and stretch[-1] < len(solid) - room:
            yield stretch[0], stretch[-1]


def _across_rod(part: Capsules, wanted: Array, around: Array, widest: float) -> Iterator[_Pinch]:
    for (start, end), radius in zip(pairwise(np.array(part.points)), part.radii, strict=True):
        level = (end - start) * (1, 1, 0)
        if not STALK < 2 * radius <= widest:
            continue
        if np.linalg.norm(level) < radius / 2:
            yield from ((max(start, end, key=lambda point: point[2]), way, 2 * radius) for way in around[:4])
        else:
            share = np.clip((wanted - start) @ level / (level @ level), 0.2, 0.8)
            yield start + share * (end - start), np.cross((0, 0, 1), level / np.linalg.norm(level)), 2 * radius
