"""What is put behind a rendered arm. Random patterns teach the network to ignore everything but the arm."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from wmbench.core.geometry import Array

TEXTURE_SIDE = 384  # px
TEXTURES = 400

Item = TypeVar("Item")


class Backgrounds:
    """A pool of procedural textures and, optionally, photographs. Without `textured` it gives plain black."""

    def __init__(self, seed: int, textured: bool = True, photographs: Sequence[Array] = ()) -> None:
        rng = np.random.default_rng(seed)
        blank = np.zeros((TEXTURE_SIDE, TEXTURE_SIDE, 3), np.uint8)
        self._textures = [_texture(rng) for _ in range(TEXTURES)] if textured else [blank]
        self._photographs = photographs

    def draw(self, rng: Generator, width: int, height: int) -> Array:
        """Draw a background (height, width, 3), patched together from textures or cut from a photograph."""
        if self._photographs and rng.random() < 0.6:
            photograph = pick(rng, self._photographs)
            return _window(rng, photograph, width, height, turn=rng.normal(0, 0.1))
        image = self.patch(rng, width, height)
        for _ in range(rng.integers(0, 3)):
            region = np.zeros((height, width), np.uint8)
            cv2.fillConvexPoly(region, random_outline(rng, rng.random(2) * (width, height), 0.9 * width), 1)
            cv2.copyTo(self.patch(rng, width, height), region, image)
        return image

    def patch(self, rng: Generator, width: int, height: int) -> Array:
        texture = pick(rng, self._textures)
        return _window(rng, texture, width, height, turn=rng.uniform(0, 2 * np.pi))


def pick(rng: Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def random_outline(rng: Generator, centre: Array, radius: float) -> Array:
    """Draw a convex polygon's integer corners, at most `radius` from `centre`."""
    return cv2.convexHull((centre + radius * rng.uniform(-0.7, 0.7, (rng.integers(4, 9), 2))).astype(np.int32))


def _window(rng: Generator, image: Array, width: int, height: int, turn: float) -> Array:
    step = rng.uniform(0.6, 1.4, 2)
    linear = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) * step
    shift = rng.random(2) * image.shape[1::-1] - linear @ (width / 2, height / 2)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, np.c_[linear, shift], (width, height), flags=flags, borderMode=cv2.BORDER_REFLECT)


def _colour(rng: Generator) -> Array:
    """Draw a colour that is mostly muted, and often dark, as those of rooms are."""
    grey = 255 * rng.random() ** 1.5
    return np.clip(grey * (1 + rng.normal(0, rng.choice([0.05, 0.2, 0.5]), 3)), 0, 255)


def _noise(rng: Generator, columns: int, rows: int) -> Array:
    coarse = rng.normal(0, 1, (rows, columns)).astype(np.float32)
    return cv2.resize(coarse, (TEXTURE_SIDE, TEXTURE_SIDE), interpolation=cv2.INTER_CUBIC)[..., None]


def _texture(rng: Generator) -> Array:
    image = np.empty((TEXTURE_SIDE, TEXTURE_SIDE, 3), np.uint8)
    image[:] = _colour(rng)
    kind = rng.choice(["plain", "grid", "grain", "clutter"], p=[0.2, 0.25, 0.25, 0.3])
    if kind == "grid":
        ink, width = _colour(rng).tolist(), int(rng.integers(1, 3))
        for offset in range(0, TEXTURE_SIDE, int(rng.integers(7, 32))):
            cv2.line(image, (offset, 0), (offset, TEXTURE_SIDE), ink, width)
            cv2.line(image, (0, offset), (TEXTURE_SIDE, offset), ink, width)
    elif kind == "clutter":
        for _ in range(rng.integers(15, 150)):
            centre, radius, ink = rng.random(2) * TEXTURE_SIDE, 4 * 20 ** rng.random(), _colour(rng).tolist()
            outline = random_outline(rng, centre, radius)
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
