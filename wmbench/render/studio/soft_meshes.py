"""Meshes of a cloth, a liquid and a stream of water, at one time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache

import cv2
import numpy as np
from scipy.interpolate import CubicSpline

from wmbench.core.geometry import Array, apply, invert, transform
from wmbench.core.scene.cloth import NECK_WIDTH, Cloth, number_points
from wmbench.core.scene.liquid import PACKING, Liquid
from wmbench.core.scene.scene import Body, Scene
from wmbench.core.scene.shapes import Vessel
from wmbench.render.mesh import Mesh, area_normals, grid_mesh, grid_normals, join, normalise
from wmbench.render.primitives import LATHE_SEGMENTS, revolve, sweep
from wmbench.render.studio import rounded
from wmbench.render.studio.furniture import Things
from wmbench.render.studio.materials import CLOTH, LIQUID
from wmbench.render.studio.object_meshes import inner_profile

REFINEMENT = 2  # cells of a cloth's mesh along each one of its grid
STRIPE = 0.04  # m from a towel's short edges to the pale stripe across it
CREASES = 0.1  # rad by which a cloth's surface seems to lean here and there
DROP = (1.25, 1.25, 2.0)  # a falling drop's half sides in particle radii, long so that drops join into a stream
PUDDLE = (2.0, 2.0, 0.25)  # the same of one that lies on the table
STILL_FALLING = 4.0  # particle radii above the level in a vessel, from which a particle is drawn as a drop
RIPPLE, RIPPLE_LENGTH, TAPER = 0.08, 0.017, 0.3  # of a stream: a share of its radius; m; the share that it loses
_BALL = revolve([(np.sin(angle), -np.cos(angle)) for angle in np.linspace(0, np.pi, 6)], 8)


def mesh_soft_bodies(scene: Scene, world_from_body: Mapping[str, Array], points: Mapping[str, Array]) -> Things:
    """Mesh all that changes its shape, in the world. `points` are each cloth's and liquid's."""
    for name, cloth in scene.cloths.items():
        yield CLOTH, (mesh_shirt if cloth.is_shirt else mesh_cloth)(cloth, points[name])
    for name, pose in world_from_body.items():
        if scene.bodies[name].is_running(pose):
            yield LIQUID, mesh_stream(scene.bodies[name])
    parts = [(part, pose) for name, pose in world_from_body.items() for part in scene.bodies[name].model.parts]
    vessels = [(part, pose) for part, pose in parts if isinstance(part, Vessel)]
    for name, liquid in scene.liquids.items():
        yield LIQUID, mesh_liquid(liquid, points[name], vessels, scene.table.height)


def mesh_cloth(cloth: Cloth, points: Array) -> Mesh:
    """Mesh both sides of a smooth sheet through `points` (along, across, 3)."""
    middle = points
    for axis, count in enumerate(points.shape[:2]):
        middle = CubicSpline(range(count), middle, axis)(np.linspace(0, count - 1, (count - 1) * REFINEMENT + 1))
    x, y = (np.linspace(0, side, count) for side, count in zip(cloth.size, middle.shape, strict=False))
    flat = np.pad(np.stack(np.broadcast_arrays(x[:, None], y), axis=-1), ((1, 1), (1, 1), (0, 0)), "edge")
    creases = _creases(flat)
    stripe = np.abs(np.minimum(flat[..., :1], cloth.size[0] - flat[..., :1]) - STRIPE) < STRIPE / 4
    colours = np.where(stripe, np.add(cloth.model.colour, 2 * 0.93) / 3, cloth.model.colour)
    sides = []
    for step in (1, -1):
        sheet = middle[::step]
        surface = np.pad(sheet, ((1, 1), (1, 1), (0, 0)), "edge")  # the two sides meet at the hem
        surface[1:-1, 1:-1] += grid_normals(sheet) * cloth.thickness / 2
        normals = normalise(grid_normals(surface) + creases[::step])
        sides.append(grid_mesh(surface, normals, flat[::step]).painted(colours[::step].reshape(-1, 3)))
    return join(sides)


def mesh_shirt(cloth: Cloth, points: Array) -> Mesh:
    """Mesh both sides of a shirt at `points` (along, across, 3). It has a pale collar and pale cuffs."""
    numbers = number_points(cloth.points()).ravel()
    kept, faces = np.unique(numbers, return_index=True)[1], numbers[cloth.triangles()]
    middle = points.reshape(-1, 3)[kept]
    flat = apply(invert(cloth.world_from_body), cloth.points()).reshape(-1, 3)[kept, :2]
    normals = np.zeros_like(middle)
    np.add.at(normals, faces, area_normals(middle[faces])[:, None])
    normals = normalise(normals)
    edges, uses = np.unique(np.sort(faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0, return_counts=True)
    padding = normals * cloth.thickness / 2
    padding[edges[uses == 1]] = 0  # the two sides meet at the hem
    out, top = np.abs(flat[:, 1]) / (cloth.size[1] / 2), kept >= numbers.size - points.shape[1]
    trim = (top & (out < NECK_WIDTH * 1.2)) | np.isclose(out, 1)
    colours = np.where(trim[:, None], np.add(cloth.model.colour, 2 * 0.93) / 3, cloth.model.colour)
    return join(
        Mesh(middle + side * padding, faces[:, ::side], normalise(side * normals + _creases(flat)), colours, flat)
        for side in (1, -1)
    )


def _creases(flat: Array) -> Array:
    """Return the lean (..., 3) of a cloth's normals at places (..., 2) on it."""
    return CREASES * np.sin(flat @ [[70, -31, 0], [45, 90, 0]] + 2 * np.sin(flat @ [[-23, 41, 0], [52, 17, 0]]))


@lru_cache(maxsize=8)
def mesh_stream(body: Body) -> Mesh:
    """Mesh the water that runs from an object, in the world. It thins and ripples as it falls."""
    stream = body.model.stream
    assert stream
    fallen = np.linspace(1, 0, 60)
    ripples = RIPPLE * fallen * np.sin(2 * np.pi * fallen * stream.fall / RIPPLE_LENGTH)
    side = np.column_stack([stream.radius * (1 - TAPER * fallen + ripples), -stream.fall * fallen])
    column = rounded.lathe([(0, -stream.fall), *side, (0, 0)], stream.radius / 5, segments=12)
    return column.moved(transform(apply(body.world_from_body, stream.at))).painted(stream.colour)


def mesh_liquid(liquid: Liquid, points: Array, vessels: Iterable[tuple[Vessel, Array]], table_height: float) -> Mesh:
    """Mesh a level surface in each vessel that holds some of `points` (N, 3), and drops for the rest.

    Each of `vessels` comes with its object's `world_from_body`.
    """
    radius, meshes, loose = liquid.model.radius, [], points
    for vessel, pose in vessels:
        held = vessel.holds(apply(invert(pose), loose))
        if not held.any():
            continue
        level = _find_level(vessel, pose, held.sum() * 4 / 3 * np.pi * radius**3 / PACKING, radius)
        if surface := _mesh_surface(vessel, pose, level):
            meshes.append(surface)
            loose = loose[~held | (loose[:, 2] > level + STILL_FALLING * radius)]
    spilt = np.abs(loose[:, 2:] - table_height - radius) < radius / 2
    centres, sides = loose - spilt * (0, 0, radius), radius * np.where(spilt, PUDDLE, DROP)[:, None]
    faces = _BALL.faces + len(_BALL.vertices) * np.arange(len(loose))[:, None, None]
    drops = _BALL.vertices * sides + centres[:, None], faces, normalise(_BALL.vertices / sides)
    return join([*meshes, Mesh(*(values.reshape(-1, 3) for values in drops))]).painted(liquid.model.colour)


def _find_level(vessel: Vessel, world_from_body: Array, volume: float, depth_at_lip: float) -> float:
    """Find the height up to which `volume` fills a vessel."""
    points, capacity = _sample_hollow(vessel)
    heights = (points + vessel.at) @ world_from_body[2, :3] + world_from_body[2, 3]
    rim = apply(world_from_body, np.add(vessel.at, (0, 0, vessel.height)))[2]
    tilt = np.hypot(*world_from_body[2, :2]) * (vessel.radii[-1] - vessel.wall)
    return min(np.quantile(heights, min(volume / capacity, 0.97)), rim - tilt + depth_at_lip)


@lru_cache(maxsize=32)
def _sample_hollow(vessel: Vessel) -> tuple[Array, float]:
    """Spread points (N, 3) evenly through a vessel's hollow, and measure its volume."""
    radii, heights = inner_profile(vessel).T
    low, high = np.array([(-radii.max(), -radii.max(), vessel.floor), (radii.max(), radii.max(), vessel.height)])
    points = np.random.RandomState(0).uniform(low, high, (4000, 3))
    within = np.hypot(points[:, 0], points[:, 1]) < np.interp(points[:, 2], heights, radii)
    return points[within], float(within.mean() * np.prod(high - low))


def _mesh_surface(vessel: Vessel, world_from_body: Array, level: float) -> Mesh | None:
    """Mesh where a vessel's hollow meets the height `level`, if it does."""
    local = sweep([(0, vessel.floor), *inner_profile(vessel), (0, vessel.height)], LATHE_SEGMENTS)[:, :-1]
    cage = apply(world_from_body, local + vessel.at)
    first = np.concatenate([cage[:-1], cage]).reshape(-1, 3)
    second = np.concatenate([cage[1:], np.roll(cage, 1, axis=1)]).reshape(-1, 3)
    crosses = (first[:, 2] < level) != (second[:, 2] < level)
    if crosses.sum() < 3:
        return None
    first, second = first[crosses], second[crosses]
    shore = first + (second - first) * (level - first[:, 2:]) / (second[:, 2:] - first[:, 2:])
    shore = shore[cv2.convexHull(shore[:, :2].astype(np.float32), returnPoints=False).ravel()]
    shore = np.vstack([shore, shore[:1]])
    inward = shore.mean(axis=0) - shore
    rings = shore + np.array([0, 0.15, 1])[:, None, None] * inward
    normals = normalise(
        np.array([0.7, 0.06, 0])[:, None, None] * normalise(inward) + (0, 0, 1)
    )  # it climbs the wall a little
    return grid_mesh(rings, normals, rings[..., :2])
