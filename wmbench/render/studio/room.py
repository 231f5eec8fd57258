"""The room around a scene's table, drawn once for each view."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, Self

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert, rotation_about_z, transform
from wmbench.core.robot.model import FRANKA, RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.scene import Table
from wmbench.inputs.suite.look import PLAIN, Furniture, Light, Look, Room
from wmbench.render.mesh import Mesh, join, normalise
from wmbench.render.studio import furniture
from wmbench.render.studio.arm_meshes import pose_foot
from wmbench.render.studio.draw_meshes import Piece, clip_matrix, draw_over
from wmbench.render.studio.furniture import PAINT, WHITE, Things, block
from wmbench.render.studio.light_baking import bake_ambient, bake_visibility, spread_directions
from wmbench.render.studio.materials import FINISHES, FLOORINGS, PLASTER, Material, join_by_material
from wmbench.render.studio.opengl import Buffers, device
from wmbench.sim.mujoco.model import FLOOR_BELOW_TABLE

LAMP_RADIUS = 0.3  # rad; it is a large, soft one
SIDE_LIGHT = (1.7, 0.3)  # of the room's light and the lamp's on the side walls, or one would be dark
BEHIND = 0.75  # m from the table and the arms' bases to the far wall
HALF_WIDTH, DEPTH, HEIGHT = 3.0, 4.0, 2.4  # m, around a small table
CELL = 0.035  # m between the vertices that carry the baked light
COARSE = 100.0  # m between vertices, where they carry none
RAYS, LAMP_RAYS, MAP_SIDE = 64, 24, 512
TURNED_AWAY = 0.3  # m that the camera must be behind a vertex's plane, for its faces to be surely unseen
DEFOCUS = 0.0007  # of the picture's width: the blur of what is beyond the table, on which the lens is focused
SUNK = 0.001  # m; a stand that is level with the table top must not show through it
RAIL = 0.85  # m up to which a wall has panels
# How each piece is built, and how many metres it stands off the wall.
_FURNITURE: dict[Furniture, tuple[Callable[[float], Things], float]] = {
    "bookcase": (furniture.build_bookcase, 0.02),
    "small_print": (partial(furniture.build_print, 0.3, 1.0, 1), 0.0),
    "large_print": (partial(furniture.build_print, 0.36, 0.98, 2), 0.0),
    "socket": (furniture.build_socket, 0.0),
    "plant": (furniture.build_plant, 0.0),
    "door": (furniture.build_door, 0.0),
    "radiator": (furniture.build_radiator, 0.0),
    "curtain": (furniture.build_curtain, 0.0),
    "chair": (furniture.build_chair, 0.0),
}


@dataclass(frozen=True)
class Setup:
    """All that the backdrop depends on, as plain values."""

    table: Table
    lens: tuple[Any, ...]  # the camera's size and intrinsics
    world_from_camera: tuple[float, ...]
    bases: tuple[tuple[float, ...], ...]  # each arm's `world_from_base`
    stands: bool
    robot: RobotModel
    room: Room
    light: Light

    @classmethod
    def of(cls, table: Table, camera: Camera, robots: Sequence[Robot], stands: bool, look: Look = PLAIN) -> Self:
        lens = (camera.width, camera.height, camera.fx, camera.fy, camera.cx, camera.cy)
        bases, model = tuple(tuple(one.world_from_base.flat) for one in robots), robots[0].model if robots else FRANKA
        return cls(table, lens, tuple(camera.world_from_camera.flat), bases, stands, model, look.room, look.light)

    @property
    def camera(self) -> Camera:
        width, height, fx, fy, cx, cy = self.lens
        return Camera(width, height, fx, fy, cx, cy, np.reshape(self.world_from_camera, (4, 4)))

    def world_from_room(self) -> Array:
        """Place the room square to the table, with its origin at the foot of the wall that the camera faces."""
        right = self.camera.rotation[:, 0]
        turn = rotation_about_z(np.round(np.arctan2(right[1], right[0]) / (np.pi / 2)) * np.pi / 2)
        floor = min(self.table.height - FLOOR_BELOW_TABLE, *(base[11] for base in self.bases))
        middle = np.array([np.mean(self.table.x), np.mean(self.table.y), floor])
        return transform(middle + turn[:, 1] * (((self._taken() - middle) @ turn[:, 1]).max() + BEHIND), turn)

    def extent(self) -> tuple[float, float]:
        """Return the room's half width and depth, which grow to hold a large table or a far camera."""
        x, y, _ = np.abs(apply(invert(self.world_from_room()), [*self._taken(), self.camera.position])).max(axis=0)
        return max(HALF_WIDTH, x + BEHIND), max(DEPTH, y + BEHIND)

    def _taken(self) -> Array:
        corners = [(x, y, 0.0) for x in self.table.x for y in self.table.y]
        return np.array([*corners, *(base[3:12:4] for base in self.bases)])

    def lights(self) -> dict[str, Array]:
        """Return the world's directions (3,) towards the lamp and the window, and the gains of both lights."""
        turn, light = self.world_from_room()[:3, :3], self.light
        gains = {"lamp_gain": np.array(light.lamp_gain), "room_gain": np.array(light.room_gain)}
        return {
            "lamp": turn @ normalise(np.array(light.lamp)),
            "window": turn @ normalise(np.array(light.window)),
        } | gains


@lru_cache(maxsize=8)
def draw_backdrop(view: Setup) -> Array:
    """Draw the room, the bare table, and the stands with the arms' feet, in RGB at the camera's size."""
    return _draw(view, view.camera, *_bake(view, view.camera))


def draw_backdrop_from(view: Setup, camera: Camera) -> Array:
    """Draw the room of a view as another camera sees it."""
    return _draw(view, camera, *_bake_all_round(view))


@lru_cache(maxsize=1)
def _bake_all_round(view: Setup) -> list[list[Piece]]:
    return _bake(view, None)


def _bake(view: Setup, camera: Camera | None) -> list[list[Piece]]:
    """Bake the light on what is far and on what is near, as much of each as `camera` may see."""
    blockers = [
        Piece(Buffers(join(mesh for part in (_build_far, _build_near) for _, mesh in part(view, np.inf))), PAINT)
    ]
    parts = [_cull(part(view, CELL), camera) for part in (_build_far, _build_near)]
    if not (meshes := [mesh for part in parts for mesh in part.values()]):
        return [[], []]
    whole = join(meshes)
    lamp = bake_visibility(whole, blockers, spread_directions(LAMP_RAYS, view.lights()["lamp"], LAMP_RADIUS), MAP_SIDE)
    light = whole.light * np.column_stack([bake_ambient(whole, blockers, RAYS, MAP_SIDE), lamp])
    lights = iter(np.split(light, np.cumsum([len(mesh.vertices) for mesh in meshes])))
    return [[Piece(Buffers(replace(m, light=next(lights))), key) for key, m in part.items()] for part in parts]


def _draw(view: Setup, camera: Camera, far: list[Piece], near: list[Piece]) -> Array:
    setting = view.lights() | {"table_top": (0, 0, 0, 0)}
    picture = np.full((camera.height, camera.width, 3), np.multiply(view.room.wall, 255), np.uint8)
    draw_over(picture, far, camera, setting)
    picture = cv2.GaussianBlur(picture, (0, 0), DEFOCUS * camera.width)
    bases = [np.reshape(base, (4, 4)) for base in view.bases if view.stands]
    feet = [piece for base in bases for piece in pose_foot(device(), view.robot, base)]
    draw_over(picture, near + feet, camera, setting)
    return picture


def _cull(things: Things, camera: Camera | None) -> dict[Material, Mesh]:
    joined = join_by_material(things)
    if camera is None:
        return joined
    seen, matrix = {}, clip_matrix(camera)
    for material, mesh in joined.items():
        clip = mesh.vertices @ matrix[:, :3].T + matrix[:, 3]
        beyond = np.column_stack([clip[:, :2] > clip[:, 3:], clip[:, :2] < -clip[:, 3:]])
        away = ((camera.position - mesh.vertices) * mesh.normals).sum(axis=1) < -TURNED_AWAY
        unseen: Array = np.column_stack([beyond, away])[mesh.faces]  # (F, 3 corners, 5 reasons)
        if (kept := np.count_nonzero(np.all(unseen, axis=1), axis=1) == 0).any():
            seen[material] = mesh.select(kept)
    return seen


def build_room(view: Setup) -> Things:
    """Build the whole room and the table, in as few faces as their shapes need."""
    yield from _build_far(view, COARSE)
    yield from _build_near(view, COARSE)


def _build_near(view: Setup, cell: float) -> Things:
    table, floor = view.table, view.world_from_room()[2, 3]
    yield from furniture.build_table(
        table.x, table.y, (floor, table.height), FINISHES[table.finish], table.colour, cell
    )
    yield from build_stands(view, cell)


def build_stands(view: Setup, cell: float) -> Things:
    """Build a column under each arm's base, down to the table or the floor."""
    table, floor = view.table, view.world_from_room()[2, 3]
    for base in (np.reshape(base, (4, 4)) for base in view.bases if view.stands):
        x, y, z = base[:3, 3]
        on_table = table.x[0] < x < table.x[1] and table.y[0] < y < table.y[1] and z >= table.height
        if (height := z - (table.height if on_table else floor)) > 0:
            yield from _move(_build_stand(view.robot, height, cell), base)


def _build_stand(robot: RobotModel, height: float, cell: float) -> Things:
    """Build what is under an arm's base. Any but the default robot may stand among the objects, so it gets less."""
    if robot == FRANKA:
        yield from furniture.build_stand(height, cell)
    elif hull := robot.bodies[0].hull:
        x, y, _ = np.sort(apply(robot.body_poses(robot.home, 0.0)[0], hull), axis=0)[[0, -1]].T
        yield FINISHES["plastic"], block(tuple(x), tuple(y), (-height - SUNK, -SUNK), furniture.STEEL, cell)


def _build_far(view: Setup, cell: float) -> Things:
    room, (half, depth) = view.world_from_room(), view.extent()
    yield FLOORINGS[view.room.flooring], _build_floor((-half, half), (-depth, 0), view.room.floor, cell).moved(room)
    yield from _move(_build_wall(view.room, half, cell), room)
    for side in (-1, 1):
        beside = transform((side * half, -depth / 2, 0), rotation_about_z(-side * np.pi / 2))
        if np.isfinite(cell):  # side walls shade nothing: the light comes from there
            for material, mesh in _move(_build_wall(view.room, depth / 2, 4 * cell), room @ beside):
                yield material, replace(mesh, light=mesh.light * SIDE_LIGHT)
    for piece, x in view.room.furniture:
        build, off_wall = _FURNITURE[piece]
        yield from _move(build(cell), room @ transform((x, -off_wall, 0)))


def _build_floor(x: tuple[float, float], y: tuple[float, float], colour: tuple[float, ...], cell: float) -> Mesh:
    """Mesh the top of a floor alone."""
    mesh = block(x, y, (-0.01, 0), colour, cell)
    return mesh.select(mesh.normals[mesh.faces[:, 0], 2] > 0)


def _build_wall(room: Room, half: float, cell: float) -> Things:
    """Build a wall of plaster with a skirting. Its panels, if it has any, are painted boards below a rail."""
    length, panels = (-half, half), room.panels
    yield PLASTER, block(length, (0, 0.01), (RAIL if panels else 0, HEIGHT), room.wall, cell)
    if panels:
        yield PAINT, block(length, (-0.004, 0.01), (0, RAIL), np.multiply(panels, 0.8), 4 * cell)
        board = block((0.002, 0.148), (-0.008, 0), (0.1, RAIL), panels, cell)
        yield PAINT, join(board.moved(transform((x, 0, 0))) for x in np.arange(-half, half, 0.15))
    yield PAINT, block(length, (-0.02, 0), (0, 0.11), WHITE, cell, 0.004)
    if panels:
        yield PAINT, block(length, (-0.024, 0), (RAIL, 0.885), panels, cell, 0.004)


def _move(things: Things, pose: Array) -> Iterator[tuple[Material, Mesh]]:
    return ((material, mesh.moved(pose)) for material, mesh in things)
