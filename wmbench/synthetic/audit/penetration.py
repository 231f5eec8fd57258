"""Things that pass into or through what should stop them.

Each thing is followed by points deep within it. These can never be inside another solid, or cross one.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from wmbench.core.geometry import Array, apply, invert, transform
from wmbench.core.rollout import Rollout
from wmbench.core.scene.scene import Table
from wmbench.core.scene.shapes import WALL_SEGMENTS, Box, Part, Primitive, Vessel
from wmbench.core.scene.surfaces import Surfaces
from wmbench.sim.mujoco.model import TABLE_THICKNESS
from wmbench.synthetic.audit.flaw import Flaw

SUNK = 0.004  # m; a fingertip presses a cloth's middle surface 2.4 mm into the table
IN_FINGER = 0.004  # m behind the face of its pad


def check_tunnelling(rollout: Rollout) -> Iterator[Flaw]:
    scene = rollout.scene
    obstacles = {name: (body.model.parts, rollout.world_from_body[name]) for name, body in scene.bodies.items()}
    obstacles["table"] = ((_slab(scene.table),), np.eye(4)[None])
    mounted = {"table", *(name for name, body in scene.bodies.items() if not body.model.loose)}
    for name, points in _inner_points(rollout):
        for other, (parts, poses) in obstacles.items():
            if name == other or {name, other} <= mounted:
                continue
            local = apply(invert(poses)[:, None], points)
            through = np.any([_passes(part, local) for part in parts], axis=(0, 2))
            if through.any():
                time = float(rollout.video_time[np.argmax(through)])
                if name in scene.liquids:
                    yield leak_flaw(name, other, f"'{name}' passes through '{other}'.", time)
                else:
                    who = f"'{name}'" if name else "A finger"
                    remedy = f"Make '{other}' thicker where it is passed, or what presses on it gentler."
                    yield Flaw("tunnelling", f"{who} passes into or through '{other}'.", remedy, time)


def leak_flaw(liquid: str, container: str, message: str, time: float) -> Flaw:
    remedy = (
        f"Give '{liquid}' fewer `particles`, which are larger, or less `mass`; or mend the vessel of '{container}'."
    )
    return Flaw("leak", message, remedy, time)


def _inner_points(rollout: Rollout) -> Iterator[tuple[str, Array]]:
    """Yield points (T, N, 3) deep in each object. Those of the fingers have no name."""
    for name, body in rollout.scene.bodies.items():
        largest = max(body.model.primitives(), key=Primitive.volume)
        if not body.model.fixed:
            yield name, apply(rollout.world_from_body[name], largest.object_from_primitive[:3, 3])[:, None]
    for name, points in rollout.points.items():
        yield name, points.reshape(len(points), -1, 3)
    for index, robot in enumerate(rollout.scene.robots):
        tool = robot.world_from_base @ robot.model.tool_pose(rollout.joints[:, index])
        pads = robot.model.gripper.pads(rollout.opening[:, index])
        yield "", apply(tool[:, None], pads + np.outer((1, -1), (0, IN_FINGER, 0)))


def _slab(table: Table) -> Box:
    at = (sum(table.x) / 2, sum(table.y) / 2, table.height - TABLE_THICKNESS)
    return Box(at=at, size=(table.x[1] - table.x[0], table.y[1] - table.y[0], TABLE_THICKNESS))


def _passes(part: Part, points: Array) -> Array:
    """Tell whether (T - 1, N) points (T, N, 3) in the object's frame enter or cross the part before each sample."""
    stride = np.linalg.norm(np.diff(points, axis=0), axis=-1)  # nearer than this to an edge, one may have gone round
    if not isinstance(part, Vessel):
        return np.any([_passes_solid(solid, points, stride) for solid in part.primitives()], axis=0)
    floor = Primitive("cylinder", (part.radii[0], part.floor / 2), transform(np.add(part.at, (0, 0, part.floor / 2))))
    z = points[..., 2] - part.at[2]
    through_wall = _crosses(past_wall(part, points), np.minimum(z, part.height - z), stride)
    return through_wall | _passes_solid(floor, points, stride)


def past_wall(vessel: Vessel, points: Array) -> Array:
    """Return how far (...) points (..., 3) in the object's frame are outside the middle of its wall."""
    x, y, z = np.moveaxis(points - vessel.at, -1, 0)
    sector = 2 * np.pi / WALL_SEGMENTS
    radius = np.hypot(x, y) * np.cos((np.arctan2(y, x) + sector / 2) % sector - sector / 2)  # square to its stave
    return radius - np.interp(z, vessel.heights, vessel.radii) + vessel.wall / 2


def _passes_solid(solid: Primitive, points: Array, stride: Array) -> Array:
    sunk = Surfaces(0.0, (solid,)).distance(points[1:]) < -SUNK
    if solid.kind == "capsule":
        return sunk
    local = apply(invert(solid.object_from_primitive), points)
    if solid.hull:  # a wall's piece may be thinner than `SUNK`, so a short stride through its core counts too
        before, after = local[:-1], local[1:]
        deepest = np.min([solid.distance(before + share * (after - before)) for share in (0.25, 0.5, 0.75)], axis=0)
        through = deepest < 0.8 * solid.distance(np.zeros(3))
        return sunk | (through & (stride < min(np.sort(solid.size)[1:])))
    if solid.kind == "cylinder":
        return sunk | _crosses(local[..., 2], solid.size[0] - np.hypot(local[..., 0], local[..., 1]), stride)
    thin = int(np.argmin(solid.size))
    return sunk | _crosses(local[..., thin], np.delete(solid.size - np.abs(local), thin, axis=-1).min(axis=-1), stride)


def _crosses(side: Array, within: Array, stride: Array) -> Array:
    """Tell whether points change their `side` (T, N) of a sheet, while they are that far `within` (T, N) its edge."""
    return (side[1:] * side[:-1] < 0) & (np.minimum(within[1:], within[:-1]) > stride)
