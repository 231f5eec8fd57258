"""Drawing meshes: lit for a camera, or as a map of their heights."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert
from wmbench.render.primitives import CUBE_CORNERS
from wmbench.render.studio.materials import Material
from wmbench.render.studio.opengl import Buffers, Device, device

NEAR, FAR = 0.05, 30.0  # m
OVERSAMPLING = 2  # samples along each side of a pixel, in a fine picture
SOFTEN = 0.6  # px of blur that take the steps out of edges in a quick one
_GRAIN, _SHADOW_MAP = 0, 1  # texture units
_USUAL_LIGHT = {"lamp_gain": (1, 1, 1), "room_gain": (1, 1, 1)}


@dataclass(frozen=True, eq=False)
class Piece:
    """A mesh of one material, and where it is."""

    buffers: Buffers
    material: Material
    world_from_mesh: Array = field(default_factory=lambda: np.eye(4))

    def at(self, world_from_mesh: Array) -> Piece:
        return Piece(self.buffers, self.material, world_from_mesh)

    @property
    def corners(self) -> Array:  # (8, 3) in the world, of a box around it
        return apply(self.world_from_mesh, np.where(CUBE_CORNERS < 0, *self.buffers.bounds))


def draw_heights(pieces: Iterable[Piece], map_from_world: Array, side: int) -> Array:
    """Map the largest height (side, side) at each place, and 0 where there is none above that."""
    gl = device()
    gl.aim(side, side, heights=True)
    gl.use("heights")
    for piece in pieces:
        gl.set({"map_from_mesh": map_from_world @ piece.world_from_mesh})
        piece.buffers.draw(attributes=1)
    return gl.read(0, 0, side, side, heights=True)


def draw_over(
    picture: Array,
    pieces: Sequence[Piece],
    camera: Camera,
    setting: Mapping[str, Any],
    shadow_map: Array | None = None,
    fine: bool = True,
) -> None:
    """Add `pieces` to an RGB picture. `setting` holds the shaders' uniforms that they share."""
    clip_from_world, samples = clip_matrix(camera), OVERSAMPLING if fine else 1
    seen = {piece: box for piece in pieces if np.diff(box := pixel_bounds(piece.corners, camera), axis=0).all()}
    if not seen:
        return
    gl = device()
    if shadow_map is not None:
        gl.bind(_SHADOW_MAP, _shadow_texture(gl), shadow_map)
    gl.aim(camera.width * samples, camera.height * samples, heights=False)
    shared = {**_USUAL_LIGHT, **setting, "clip_from_world": clip_from_world, "eye": camera.position}
    for material in dict.fromkeys(piece.material for piece in seen):
        shadowed = shadow_map is not None and not material.actor
        options = {"TEXTURED": material.texture, "SHADOWED": shadowed, "BY_VERTEX": material.actor and not fine}
        gl.use("surface", *(name for name, wanted in options.items() if wanted))
        finish = (material.gloss, material.polish, material.metal, material.glow)
        gl.set(shared | {"finish": finish, "tile": material.tile, "grain": _GRAIN, "shadow_map": _SHADOW_MAP})
        if material.texture:
            gl.bind(_GRAIN, _upload_grain(gl, material.texture))
        for piece in (piece for piece in seen if piece.material == material):
            gl.set({"world_from_mesh": piece.world_from_mesh})
            piece.buffers.draw()
    boxes = np.array(list(seen.values()))
    corner, end = boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)
    layer = gl.read(*(corner * samples).tolist(), *((end - corner) * samples).tolist(), heights=False)
    if fine:
        layer = cv2.resize(layer, (end - corner).tolist(), interpolation=cv2.INTER_AREA)
    else:
        layer = cv2.GaussianBlur(layer, (3, 3), SOFTEN)
    behind = picture[corner[1] : end[1], corner[0] : end[0]]
    clear = cv2.cvtColor(255 - cv2.extractChannel(layer, 3), cv2.COLOR_GRAY2RGB)
    behind[:] = cv2.add(cv2.multiply(behind, clear, scale=1 / 255), cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB))


def clip_matrix(camera: Camera) -> Array:
    """Compute a camera's `clip_from_world`, with y down."""
    matrix = np.zeros((4, 4))
    matrix[0, [0, 2]] = 2 * camera.fx / camera.width, (2 * camera.cx + 1) / camera.width - 1
    matrix[1, [1, 2]] = 2 * camera.fy / camera.height, (2 * camera.cy + 1) / camera.height - 1
    matrix[2, 2:] = (FAR + NEAR) / (FAR - NEAR), -2 * FAR * NEAR / (FAR - NEAR)
    matrix[3, 2] = 1
    return matrix @ invert(camera.world_from_camera)


def pixel_bounds(corners: Array, camera: Camera) -> Array:
    """Find the first pixel and the end (2, 2) of what the hull of `corners` (N, 3) may cover. That may be nothing."""
    depths, size = (corners - camera.position) @ camera.rotation[:, 2], np.array([camera.width, camera.height])
    if depths.min() < NEAR:
        return np.array([(0, 0), size * (depths.max() > NEAR)])
    pixels = np.clip(camera.project(corners) + 0.5, 0, size)
    return np.array([np.floor(pixels.min(axis=0)), np.ceil(pixels.max(axis=0))], int)


@cache
def _upload_grain(gl: Device, texture: Callable[[], Array]) -> int:
    return gl.bind(_GRAIN, texels=cv2.cvtColor(np.clip(texture() * 127.5, 0, 255).astype(np.uint8), cv2.COLOR_RGB2RGBA))


@cache
def _shadow_texture(gl: Device) -> int:
    return gl.bind(_SHADOW_MAP)
