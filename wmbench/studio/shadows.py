"""The shadows of what moves, from maps of its heights: soft ones from the lamp, and dark ones where things touch."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from wmbench.camera import Camera
from wmbench.geometry import Array
from wmbench.scene.scene import Table
from wmbench.studio.painter import Piece, draw_heights

SIDE = 320  # texels of a map
REACH = 1.4  # m; the longest side of the part of a table that takes shadows
PENUMBRAS = (0.0025, 0.008, 0.024)  # m of blur, between which a shadow's edge is mixed
SOFTENING = 0.11  # m of blur for each metre between a thing and its shadow
LAMP_SHARE = 0.5  # of the light on the table
CONTACTS = ((0.005, 0.004, 0.55), (0.03, 0.014, 0.25), (0.12, 0.045, 0.18))  # below m, blurred by m, takes so much


class Shadows:
    """Maps lie on the table top. `lamp` points to the light."""

    def __init__(self, table: Table, lamp: Array, camera: Camera, focus: Array) -> None:
        """A large table is mapped around `focus` (2,)."""
        edges = np.array([table.x, table.y]).T
        sides = np.minimum(edges[1] - edges[0], REACH)
        low = np.clip(focus - sides / 2, edges[0], edges[1] - sides)
        self._texel = sides / SIDE
        self._from_above = np.eye(4)
        self._from_above[[0, 1], [0, 1]] = 2 / sides
        self._from_above[:3, 3] = [*(-2 * low / sides - 1), -table.height]
        slant = np.eye(4)
        slant[:2, 2] = -2 / sides * lamp[:2] / lamp[2]
        self.map_from_world: Array = slant @ self._from_above
        corner = np.append(low + self._texel / 2, table.height) - camera.position
        self._pixel_from_texel = camera.matrix @ camera.rotation.T @ np.column_stack([np.eye(3, 2) * self._texel, corner])
        self._window = _window(camera, np.array([(x, y, table.height) for x in table.x for y in table.y]))

    def cast(self, picture: Array, objects: Sequence[Piece], actors: Sequence[Piece]) -> Array:
        """Darken the table in `picture`. Returns the map (SIDE, SIDE, 4) by which `surface.frag` shades objects."""
        of_objects, of_actors = (draw_heights(pieces, self.map_from_world, SIDE) for pieces in (objects, actors))
        from_below = np.diag([1.0, 1.0, -1.0, 1.0]) @ self._from_above
        from_below[2, 3] += CONTACTS[-1][0]
        nearness = draw_heights([*objects, *actors], from_below, SIDE)
        light = 1 - LAMP_SHARE * cv2.max(self._soft(of_objects), self._soft(of_actors))
        for below, blur, share in CONTACTS:
            near = (nearness > CONTACTS[-1][0] - below) & (nearness < CONTACTS[-1][0] + below)
            light *= 1 - share * self._blurred(near.astype(np.float32), blur)
        self._darken(picture, cv2.convertScaleAbs(cv2.sqrt(light), alpha=255))
        pairs = ((of_objects, PENUMBRAS[0]), (of_actors, PENUMBRAS[1]))
        return cv2.merge([self._blurred(moment, blur) for top, blur in pairs for moment in (top, top * top)])

    def _soft(self, heights: Array) -> Array:
        """How much of the lamp is hidden. An edge is the softer the higher the thing that casts it."""
        covered = (heights > 0).astype(np.float32)
        levels = [self._blurred(covered, blur) for blur in PENUMBRAS]
        wanted = SOFTENING * self._blurred(heights, PENUMBRAS[-1]) / (levels[-1] + 1e-5)
        hidden = levels[0]
        for (fine, coarse), level in zip(pairwise(PENUMBRAS), levels[1:], strict=True):
            hidden = hidden + (level - hidden) * np.clip((wanted - fine) / (coarse - fine), 0, 1)
        return hidden

    def _blurred(self, values: Array, blur: float) -> Array:
        """A wide blur is made on a smaller map."""
        sigma = blur / self._texel
        shrink = 2 ** int(np.clip(np.log2(sigma.min() / 1.3), 0, 4))
        if shrink == 1:
            return cv2.GaussianBlur(values, (0, 0), sigma[0], sigmaY=sigma[1])
        small = values
        while len(small) > SIDE // shrink:
            small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma[0] / shrink, sigmaY=sigma[1] / shrink), (SIDE, SIDE))

    def _darken(self, picture: Array, shade: Array) -> None:
        (left, top), (right, bottom) = self._window
        if (table := picture[top:bottom, left:right]).size:
            matrix = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ self._pixel_from_texel
            seen = cv2.warpPerspective(shade, matrix, table.shape[1::-1], borderValue=255)
            table[:] = cv2.multiply(table, cv2.cvtColor(seen, cv2.COLOR_GRAY2RGB), scale=1 / 255)


def _window(camera: Camera, corners: Array) -> list[list[int]]:
    """The first pixel and the end of the part of the picture that holds `corners` (N, 3)."""
    size = [camera.width, camera.height]
    if ((corners - camera.position) @ camera.rotation[:, 2]).min() <= 0:
        return [[0, 0], size]
    pixels = camera.project(corners)
    return np.clip([pixels.min(axis=0), pixels.max(axis=0) + 2], 0, size).astype(int).tolist()
