"""The shadows of what moves, from maps of its heights: soft ones from the lamp, and dark ones where things touch."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Table
from wmbench.render.studio.draw_meshes import Piece, draw_heights, pixel_bounds

SIDE, ACTOR_SIDE = 288, 144  # texels of a map: of the objects, and of the arms or hands, whose shadows are softer
REACH = 1.4  # m; the longest side of the part of a table that takes shadows
PENUMBRAS = (0.0025, 0.008, 0.024)  # m of blur, between which a shadow's edge is mixed
SOFTENING = 0.09  # m of blur for each metre between a thing and its shadow
LAMP_SHARE = 0.58  # of the light on the table
CONTACTS = ((0.008, 0.004, 0.6), (0.04, 0.014, 0.3), (0.15, 0.045, 0.2))  # below m, blurred by m, takes so much
STILL = 1e-4  # m and rad; while objects move less than this, their shadows are kept


class _Maps(NamedTuple):
    """The shadow maps of one set of casters, each (SIDE, SIDE)."""

    hidden: Array  # the share of the lamp that is hidden from the table
    open: Array  # the share of all light that reaches the table beside what is near it
    height: Array  # the mean height of what is between the lamp and the table
    square: Array  # the mean of its square


class Shadows:
    """Shadow maps that lie on the table top, for a light in the direction `lamp`."""

    def __init__(self, table: Table, lamp: Array, camera: Camera, focus: Array) -> None:
        """Map the table, or the part of a large one around `focus` (2,)."""
        edges = np.array([table.x, table.y]).T
        sides = np.minimum(edges[1] - edges[0], REACH)
        low = np.clip(focus - sides / 2, edges[0], edges[1] - sides)
        self._sides, texel = sides, sides / SIDE
        self._objects: tuple[Sequence[Piece], _Maps] | None = None
        self._from_above = np.eye(4)
        self._from_above[[0, 1], [0, 1]] = 2 / sides
        self._from_above[:3, 3] = [*(-2 * low / sides - 1), -table.height]
        slant = np.eye(4)
        slant[:2, 2] = -2 / sides * lamp[:2] / lamp[2]
        self.map_from_world: Array = slant @ self._from_above
        corner = np.append(low + texel / 2, table.height) - camera.position
        self._pixel_from_texel = camera.matrix @ camera.rotation.T @ np.column_stack([np.eye(3, 2) * texel, corner])
        self._window = pixel_bounds(np.array([(x, y, table.height) for x in table.x for y in table.y]), camera)

    def cast(self, picture: Array, objects: Sequence[Piece], actors: Sequence[Piece]) -> Array:
        """Darken the table in `picture`, and return the map (SIDE, SIDE, 4) by which objects are shaded."""
        if self._objects is None or _have_moved(self._objects[0], objects):
            self._objects = objects, self._draw_maps(objects, SIDE, PENUMBRAS[0])
        first, second = self._objects[1], self._draw_maps(actors, ACTOR_SIDE, 1.5 * PENUMBRAS[1])
        light = (1 - LAMP_SHARE * cv2.max(first.hidden, second.hidden)) * first.open * second.open
        self._darken(picture, cv2.convertScaleAbs(cv2.sqrt(light), alpha=255))
        return cv2.merge([first.height, first.square, second.height, second.square])

    def _draw_maps(self, pieces: Sequence[Piece], side: int, penumbra: float) -> _Maps:
        heights, ceiling = draw_heights(pieces, self.map_from_world, side), CONTACTS[-1][0]
        from_below = np.diag([1.0, 1.0, -1.0, 1.0]) @ self._from_above
        from_below[2, 3] += ceiling
        gaps, light = np.abs(ceiling - draw_heights(pieces, from_below, side)), np.ones_like(heights)
        for below, blur, share in CONTACTS:
            light *= 1 - share * self._blur(np.clip(1 - gaps / below, 0, 1), blur)
        maps = self._soften(heights), light, self._blur(heights, penumbra), self._blur(heights**2, penumbra)
        return _Maps(*(cv2.resize(values, (SIDE, SIDE)) for values in maps))

    def _soften(self, heights: Array) -> Array:
        """Map how much of the lamp is hidden. An edge is the softer the higher the thing that casts it."""
        covered = (heights > 0).astype(np.float32)
        levels = [self._blur(covered, blur) for blur in PENUMBRAS]
        wanted = SOFTENING * self._blur(heights, PENUMBRAS[-1]) / (levels[-1] + 1e-5)
        hidden = levels[0]
        for (fine, coarse), level in zip(pairwise(PENUMBRAS), levels[1:], strict=True):
            hidden = hidden + (level - hidden) * np.clip((wanted - fine) / (coarse - fine), 0, 1)
        return hidden

    def _blur(self, values: Array, blur: float) -> Array:
        """Blur a map by `blur` metres. A wide blur is made on a smaller map."""
        sigma = blur / self._sides * len(values)
        shrink = 2 ** int(np.clip(np.log2(sigma.min() / 1.0), 0, 4))
        if shrink == 1:
            return cv2.GaussianBlur(values, (0, 0), sigma[0], sigmaY=sigma[1])
        small = values
        while len(small) > len(values) // shrink:
            small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma[0] / shrink, sigmaY=sigma[1] / shrink), values.shape)

    def _darken(self, picture: Array, shade: Array) -> None:
        (left, top), (right, bottom) = self._window.tolist()
        if (table := picture[top:bottom, left:right]).size:
            matrix = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ self._pixel_from_texel
            seen = cv2.warpPerspective(shade, matrix, table.shape[1::-1], borderValue=255)
            table[:] = cv2.multiply(table, cv2.cvtColor(seen, cv2.COLOR_GRAY2RGB), scale=1 / 255)


def _have_moved(before: Sequence[Piece], now: Sequence[Piece]) -> bool:
    return len(before) != len(now) or any(
        a.buffers is not b.buffers or np.abs(a.world_from_mesh - b.world_from_mesh).max() > STILL
        for a, b in zip(before, now, strict=True)
    )
