"""What some finishes add to a part: a label, a book's pages, or keys. Nothing stands more than 2 mm proud of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.scene.shapes import Box, Cylinder, Part
from wmbench.render.mesh import Mesh, grid_mesh, grid_normals, join, normalise
from wmbench.render.primitives import LATHE_SEGMENTS, sweep
from wmbench.render.studio import rounded
from wmbench.render.studio.furniture import Things
from wmbench.render.studio.materials import FINISHES, PAGES

PROUD, MARGIN = 0.0003, 0.0025  # m that a sheet lies above its face, and by which it ends before the face's edges
KEY, KEY_PITCH = (0.008, 0.0065, 0.003), (0.0125, 0.0135)  # m; a key is half sunk
CRUMPLE, FACET = 0.0015, 0.009  # m by which a ball of paper is dented, and between its creases
WHITE, CREAM, GOLD = (0.95, 0.95, 0.93), (0.9, 0.87, 0.78), (0.92, 0.8, 0.42)
_TEXT = cv2.FONT_HERSHEY_SIMPLEX


@dataclass(frozen=True)
class _Print:
    """A label or a book's cover, most of which has its object's colour, so that a prompt may name that."""

    colour: tuple[float, ...]
    cover: bool

    def __call__(self) -> Array:
        ground, white, gold = (tuple(255 * value for value in one) for one in (self.colour, WHITE, GOLD))
        dark = tuple(0.55 * value for value in ground)
        sheet = np.full((128, 256, 3), ground, np.uint8)
        if self.cover:
            cv2.circle(sheet, (44, 64), 25, dark, -1, cv2.LINE_AA)
            cv2.circle(sheet, (44, 64), 17, gold, 3, cv2.LINE_AA)
            lines = [("A Field", (86, 52), 1.1, 3), ("Guide", (86, 86), 1.1, 3), ("second edition", (86, 110), 0.5, 1)]
        else:
            x = np.arange(257)
            for height, width, ink in ((106, 12, dark), (96, 6, white)):
                wave = np.column_stack([x, height + 7 * np.sin(x * np.pi / 128)]).astype(np.int32)
                cv2.polylines(sheet, [wave], False, ink, width, cv2.LINE_AA)
            cv2.circle(sheet, (208, 46), 21, gold, -1, cv2.LINE_AA)
            cv2.circle(sheet, (208, 46), 13, dark, 3, cv2.LINE_AA)
            lines = [("Original", (18, 54), 1.25, 4), ("natural flavour", (20, 78), 0.55, 1)]
        for words, place, size, weight in lines:
            cv2.putText(sheet, words, place, _TEXT, size, white, weight, cv2.LINE_AA)
        return sheet[::-1] / np.float32(255)


def mesh_details(part: Part, finish: str, colour: tuple[float, ...]) -> Things:
    """Mesh what a finish adds to a box or a cylinder, in its object's frame. Other shapes get nothing."""
    label = replace(FINISHES[finish], texture=_Print(colour, finish == "book"), tile=1.0)
    if finish == "printed" and isinstance(part, Cylinder):
        yield label, _wrap(part)
    elif finish == "printed" and isinstance(part, Box):
        yield label, join(_cover_face(part, axis, sign) for axis, sign in product(range(3), (1, -1)))
    elif finish == "book" and isinstance(part, Box):
        yield label, _cover_face(part, 2, 1)
        yield PAGES, join(_cover_face(part, *side) for side in ((0, 1), (1, 1), (1, -1))).painted(CREAM)
    elif finish == "keypad" and isinstance(part, Box):
        yield FINISHES["plain"], _mesh_keys(part)


def crumple(ball: Mesh) -> Mesh:
    """Dent a ball into facets, with shade in the creases between them."""
    middle, radius = ball.bounds.mean(axis=0), np.ptp(ball.bounds[:, 2]) / 2
    random, count = np.random.RandomState(0), int(np.clip(4 * np.pi * (radius / FACET) ** 2, 8, 400))
    centres, outward = normalise(random.normal(size=(count, 3))), normalise(ball.vertices - middle)
    nearness = outward @ centres.T
    facet, (second, first) = nearness.argmax(axis=1), np.sort(nearness, axis=1)[:, -2:].T
    dents, tilts = CRUMPLE * (1 - np.exp(-30 * (first - second)))[:, None], random.normal(0, 0.15, (count, 3))
    shade = np.interp(first - second, (0, 0.012), (0.8, 1))[:, None]
    vertices, normals = ball.vertices - dents * outward, normalise(outward + tilts[facet])
    return replace(ball, vertices=vertices, normals=normals, colours=ball.colours * shade)


def _wrap(part: Cylinder) -> Mesh:
    """Wrap a label twice around a cylinder."""
    edge = min(MARGIN, part.height / 4)
    ring = sweep([(part.radius + PROUD, edge), (part.radius + PROUD, part.height - edge)], LATHE_SEGMENTS)
    uv = np.dstack(np.meshgrid(np.linspace(0, 2, LATHE_SEGMENTS + 1), (0.01, 0.99)))
    return grid_mesh(ring + part.at, normalise(ring * (1, 1, 0)), uv)


def _cover_face(part: Box, axis: int, sign: int) -> Mesh:
    """Lay a sheet on a face of a box. It reads upright on the sides, and along the longer edge on the top."""
    half, normal = np.divide(part.size, 2), sign * np.eye(3)[axis]
    up = np.eye(3)[2 if axis < 2 else half[:2].argmin()]
    shares = np.dstack(np.meshgrid((0.01, 0.99), (0.01, 0.99)))
    reach = np.maximum(half - MARGIN, half / 2) * np.array([np.cross(up, normal), up])
    sheet = (2 * shares - 1) @ reach + normal * (half + PROUD) + np.add(part.at, (0, 0, half[2]))
    return grid_mesh(sheet, grid_normals(sheet), shares)


def _mesh_keys(part: Box) -> Mesh:
    """Mesh rows of grey keys on the top of a box, the last of them red."""
    counts = np.clip(np.floor_divide(part.size[:2], KEY_PITCH).astype(int) - (0, 2), 1, 16)
    places = list(product(*((np.arange(n) - (n - 1) / 2) * pitch for n, pitch in zip(counts, KEY_PITCH, strict=True))))
    keys = [
        rounded.box(KEY, np.add(part.at, (x, y, part.size[2])), 0.001).painted((0.62, 0.63, 0.65)) for x, y in places
    ]
    return join([*keys[:-1], keys[-1].painted((0.8, 0.15, 0.12))])
