"""What is put behind a rendered arm. Random patterns teach the network to ignore everything but the arm."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from wmbench.core.geometry import Array
from wmbench.inputs.video.decode import read_image
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import list_files

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
TEXTURE_SIDE = 384  # px
TILES = 14  # along each side of an atlas
PHOTOGRAPH_SHARE = 0.6

Item = TypeVar("Item")


def make_atlas(seed: int, photographs: Sequence[Array] = ()) -> Array:
    """Tile one large RGB picture with procedural textures and, if there are any, with cuts of `photographs`."""
    rng = np.random.default_rng(seed)

    def tile() -> Array:
        if photographs and rng.random() < PHOTOGRAPH_SHARE:
            return _cut(rng, pick(rng, photographs))
        return _texture(rng)

    return np.vstack([np.hstack([tile() for _ in range(TILES)]) for _ in range(TILES)])


def read_photographs(folder: Path) -> list[Array]:
    """Read the pictures in `folder`, to go behind renders. They must not show the robot."""
    if not (paths := list_files(folder, IMAGE_SUFFIXES)):
        raise WmbenchError(f"{folder} holds no pictures ({', '.join(IMAGE_SUFFIXES)}).")
    return [read_image(path) for path in paths[:: math.ceil(len(paths) / TILES**2)]]


def pick(rng: Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def _outline(rng: Generator, centre: Array, radius: float) -> Array:
    """Draw a convex polygon's integer corners, at most `radius` from `centre`."""
    return cv2.convexHull((centre + radius * rng.uniform(-0.7, 0.7, (rng.integers(4, 9), 2))).astype(np.int32))


def _cut(rng: Generator, photograph: Array) -> Array:
    """Cut a square from a photograph, perhaps mirrored, and perhaps with its colours exchanged."""
    side = max(int(min(photograph.shape[:2]) * rng.uniform(0.45, 1)), 1)
    top, left = (rng.integers(length - side + 1) for length in photograph.shape[:2])
    square = photograph[top : top + side, left : left + side][:, :: rng.choice([1, -1])]
    square = square[..., rng.permutation(3)] if rng.random() < 0.4 else square
    return cv2.resize(np.ascontiguousarray(square), (TEXTURE_SIDE, TEXTURE_SIDE), interpolation=cv2.INTER_AREA)


def _colour(rng: Generator) -> Array:
    """Draw a colour that is mostly muted. It is seldom very dark, since a black arm before that teaches nothing."""
    grey = 255 * rng.random() ** 0.8
    return np.clip(grey * (1 + rng.normal(0, rng.choice([0.05, 0.2, 0.5]), 3)), 0, 255)


def _noise(rng: Generator, columns: int, rows: int) -> Array:
    coarse = rng.normal(0, 1, (rows, columns)).astype(np.float32)
    return cv2.resize(coarse, (TEXTURE_SIDE, TEXTURE_SIDE), interpolation=cv2.INTER_CUBIC)[..., None]


def _texture(rng: Generator) -> Array:
    image = np.empty((TEXTURE_SIDE, TEXTURE_SIDE, 3), np.uint8)
    image[:] = _colour(rng)
    kind = rng.choice(["plain", "grid", "grain", "clutter"], p=[0.15, 0.12, 0.18, 0.55])
    if kind == "grid":
        ink, width = _colour(rng).tolist(), int(rng.integers(1, 3))
        for offset in range(0, TEXTURE_SIDE, int(rng.integers(7, 32))):
            cv2.line(image, (offset, 0), (offset, TEXTURE_SIDE), ink, width)
            cv2.line(image, (0, offset), (TEXTURE_SIDE, offset), ink, width)
    elif kind == "clutter":
        for _ in range(int(10 * 40 ** rng.random())):
            centre, radius, ink = rng.random(2) * TEXTURE_SIDE, 4 * 20 ** rng.random(), _colour(rng).tolist()
            outline = _outline(rng, centre, radius)
            if rng.random() < 0.4:
                cv2.fillConvexPoly(image, outline, ink, cv2.LINE_AA)
            elif rng.random() < 0.6:
                axes = (radius, radius * rng.uniform(0.3, 1))
                cv2.ellipse(image, (tuple(centre), axes, rng.uniform(0, 180)), ink, -1, cv2.LINE_AA)
            else:
                cv2.polylines(image, [outline], False, ink, int(rng.integers(1, 5)), cv2.LINE_AA)
    light = 1 + rng.uniform(0, 0.25) * _noise(rng, 4, 4) + rng.uniform(0, 0.12) * _noise(rng, 16, 16)
    if kind == "grain":
        light += rng.uniform(0.03, 0.25) * _noise(rng, int(rng.integers(30, 200)), int(rng.choice([3, 8, 100])))
        light += rng.uniform(0, 0.1) * _noise(rng, 160, 160)
    return np.clip(image * light, 0, 255).astype(np.uint8)
