"""The shapes that stand by themselves.

Each has the values: the pixel of its middle, the logarithm of its scale in pixels, its yaw, and then its proportions.
So it stays where it is in the picture while the camera is fitted.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from real2sim.photo.outline import Outline
from real2sim.photo.solid import CREASE_POINTS, UNIT_BOX, Solid, ball_outlines, box_creases, rod_pieces
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array

YAW, PROPORTIONS = 3, slice(4, None)
FLOOR = 0.003  # m, the thickness of what is hollow
MUG_HANDLE = 0.06  # of the mug's diameter: its handle's radius
FLATTEST = 0.03  # the slope of a line of sight, below which it is taken to meet the table at the horizon
_RING = np.exp(2j * np.pi * np.arange(40) / 40) * 1.002  # as far outside of the circle as inside
_NEAR_RIM = np.exp(1j * np.linspace(-0.9, 0.9, CREASE_POINTS))
_NO_CREASES = np.zeros((0, CREASE_POINTS, 3)), np.zeros(0, bool)


@dataclass(frozen=True)
class Standing:
    """A family of shapes at a scale of 1. `usual` and `spread` are the mean and sigma of their proportions."""

    shape: str
    complexity: float
    usual: tuple[float, ...] = ()
    spread: tuple[float, ...] = ()
    roughness: float = 0.008
    yaws: tuple[float, ...] = ()  # rad from the longer side of its outline, to start from; none if it is round

    @property
    def hollow(self) -> bool:
        return self.shape in ("vessel", "plate", "crate")

    def size(self, proportions: Array) -> Array:
        return np.ones(3)

    def pieces(self, proportions: Array, eye: Array) -> list[Array]:
        return [ball_outlines(np.array([[0, 0, 0.5]]), np.array([0.5]), eye)[0]]

    def creases(self, size: Array, eye: Array) -> tuple[Array, Array]:
        return _NO_CREASES

    def priors(self, values: Array) -> Array:
        return np.append((values[PROPORTIONS] - self.usual) / self.spread, values[YAW] / 100)

    def place(self, values: Array, camera: Camera, below: Solid) -> Solid:
        proportions = values[PROPORTIONS].clip(-5, 5)
        size, angle = self.size(proportions), math.exp(min(values[2], 10)) / camera.fx
        ray, position = camera.rays(values[:2]), camera.position
        depth = max(position[2] - below.floor, 0.01) / max(angle * size[2] / 2 - ray[2], FLATTEST)
        scale, yaw = angle * depth, values[YAW] if self.yaws else 0.0
        x, y, _ = position + depth * ray
        cosine, sine = math.cos(yaw), math.sin(yaw)
        pose = np.array([[cosine, -sine, 0, x], [sine, cosine, 0, y], [0, 0, 1, below.floor], [0, 0, 0, 1]])
        to_world, origin = scale * pose[:3, :3].T, pose[:3, 3]
        eye = (position - origin) @ pose[:3, :3] / scale
        creases, facing = self.creases(size, eye)
        pieces = [piece @ to_world + origin for piece in self.pieces(proportions, eye)]
        floor = below.floor + (FLOOR if self.hollow else scale * size[2])
        return Solid(pose, scale * size, pieces, floor, creases @ to_world + origin, facing)

    def starts(self, outline: Outline, camera: Camera, below: Solid) -> Iterator[Array]:
        rays = camera.rays(outline.points)
        flat = rays[:, :2] / np.maximum(-rays[:, 2:], FLATTEST)
        longer = np.linalg.eigh(np.cov(flat.T))[1][:, 1]
        for yaw in self.yaws or (0.0,):
            yaw += math.atan2(longer[1], longer[0]) if self.yaws else 0
            values = np.array([*outline.corners.mean(axis=0), math.log(outline.size), yaw, *self.usual])
            for _ in range(2):  # until it covers as much of the picture as its mask
                pixels = camera.project(np.concatenate(self.place(values, camera, below).pieces))
                values[:2] += outline.corners.mean(axis=0) - (pixels.min(axis=0) + pixels.max(axis=0)) / 2
                values[2] += np.log(np.ptp(outline.corners, axis=0) / np.ptp(pixels, axis=0)).mean()
            yield values


class Boxy(Standing):
    """Its proportions are the logarithms of its length and its height, beside the mean of its level sides."""

    def size(self, proportions: Array) -> Array:
        return np.exp([proportions[0], -proportions[0], proportions[1]]) if len(proportions) else np.ones(3)

    def pieces(self, proportions: Array, eye: Array) -> list[Array]:
        return [UNIT_BOX * self.size(proportions)]

    def creases(self, size: Array, eye: Array) -> tuple[Array, Array]:
        return box_creases(size, eye)


class Stepped(Boxy):
    """A box with a shorter one on its middle. Its further proportions are that one's shares of length and height."""

    def blocks(self, proportions: Array) -> list[tuple[float, Array]]:
        """Return the height at which each box stands, and its size (3,)."""
        size, (length, height) = self.size(proportions), proportions[2:].clip(0.1, 0.9)
        return [(0.0, size * (1, 1, 1 - height)), (size[2] * (1 - height), size * (length, 1, height))]

    def pieces(self, proportions: Array, eye: Array) -> list[Array]:
        return [UNIT_BOX * size + np.array([0, 0, bottom]) for bottom, size in self.blocks(proportions)]

    def creases(self, size: Array, eye: Array) -> tuple[Array, Array]:
        return _NO_CREASES


class Round(Standing):
    """Its proportions are the logarithm of its height beside its rim's diameter, its foot's share, and its bulge."""

    def size(self, proportions: Array) -> Array:
        return np.array([*[2 * self.radii(proportions).max()] * 2, math.exp(proportions[0])])

    def radii(self, proportions: Array) -> Array:
        """Return its radii, evenly spaced from foot to rim."""
        if len(proportions) == 1:
            return np.array([0.5, 0.5])
        foot, rise = min(max(proportions[1], 0.2), 2.5), np.linspace(0, 1, 2 * len(proportions) - 2)
        bulge = max(proportions[2], 0) if len(proportions) > 2 else 0
        return (foot + (1 - foot) * (rise + bulge * rise * (1 - rise))) / 2

    def pieces(self, proportions: Array, eye: Array) -> list[Array]:
        radii = self.radii(proportions)
        rings = (radii[:, None] * _RING).ravel()
        heights = np.repeat(np.arange(len(radii)) * math.exp(proportions[0]) / (len(radii) - 1), len(_RING))
        return [np.column_stack([rings.real, rings.imag, heights])]

    def creases(self, size: Array, eye: Array) -> tuple[Array, Array]:
        rim = _NEAR_RIM * np.exp(1j * math.atan2(eye[1], eye[0])) / 2
        return np.column_stack([rim.real, rim.imag, np.full(len(rim), size[2])])[None], eye[2:] > size[2]


class Mug(Round):
    """A cup with a handle towards x. Its further proportions are the handle's reach, and its lower and upper end."""

    def radii(self, proportions: Array) -> Array:
        return super().radii(proportions[:2])

    def handle(self, proportions: Array) -> tuple[Array, Array]:
        """Return points (6, 3) along its handle, and the radius (6,) at each."""
        reach, low, high = proportions[2:].clip((0.15, 0.1, 0.65), (0.8, 0.55, 1.0))
        rise = low + (high - low) * np.array([0, 0.05, 0.35, 0.7, 1, 1])
        out = np.interp(rise, (0, 1), self.radii(proportions)) + reach * np.array([0.1, 0.6, 1, 1, 0.6, 0.1])
        return np.column_stack([out, 0 * out, rise * math.exp(proportions[0])]), np.full(len(out), MUG_HANDLE)

    def pieces(self, proportions: Array, eye: Array) -> list[Array]:
        return [*super().pieces(proportions, eye), ball_outlines(*self.handle(proportions), eye).reshape(-1, 3)]


class Rod(Standing):
    """It lies on its side. Its proportions are the logarithm of its spine's length, its bend, and its ends' radii."""

    def spine(self, proportions: Array) -> tuple[Array, Array]:
        """Return points (N, 3) along its middle, and the radius (N,) at each."""
        half = math.exp(proportions[0]) / 2
        if len(proportions) == 1:
            return np.array([[-half, 0, 0.5], [half, 0, 0.5]]), np.array([0.5, 0.5])
        bend, radii = proportions[1] * half / 2, np.array([proportions[2], 1, 1, proportions[3]]).clip(0.2, 1.2) / 2
        return np.array([[-half, -0.4 * half, 0.4 * half, half], [bend, -bend, -bend, bend], radii]).T, radii

    def size(self, proportions: Array) -> Array:
        points, radii = self.spine(proportions)
        return np.array([points[-1, 0] - points[0, 0] + radii[0] + radii[-1], *[2 * radii.max()] * 2])

    def pieces(self, proportions: Array, eye: Array) -> list[Array]:
        return rod_pieces(*self.spine(proportions), eye)


_TURNS = (0.0, 0.5, 1.05)
SPHERE = Standing("sphere", 0, roughness=0.05)
CUBE = Boxy("cube", 0, yaws=_TURNS)
CYLINDER = Round("cylinder", 2, (0.0,), (0.9,))
CONE = Round("cylinder", 6, (-0.2, 1.4), (0.9, 0.2), 0.015)
BOX = Boxy("box", 4, (0.15, -0.3), (0.55, 0.7), yaws=_TURNS)
STEPPED = Stepped("box", 25, (0.5, 0.1, 0.4, 0.5), (0.55, 0.7, 0.15, 0.15), yaws=(0.0, np.pi / 2))
CRATE = Boxy("crate", 6, (0.1, -1.0), (0.3, 0.6), yaws=_TURNS)
CUP = Round("vessel", 6, (0.0, 0.78), (0.35, 0.12))
MUG = Mug("vessel", 22, (0.0, 0.85, 0.35, 0.3, 0.85), (0.35, 0.12, 0.1, 0.1, 0.06), 0.012, (0.0, 1.57, 3.14, 4.71))
BOWL = Round("vessel", 6, (-0.9, 0.48, 0.7), (0.2, 0.08, 0.25))
DISH = Round("vessel", 6, (-1.25, 0.72), (0.3, 0.1))  # a bowl with straight sides
PLATE = Round("plate", 2, (-2.2, 0.72), (0.25, 0.06))
ROD = Rod("capsules", 4, (0.7,), (0.7,), 0.03, (0.0,))
BENT_ROD = Rod("capsules", 12, (0.9, 0.0, 0.8, 0.8), (0.7, 0.4, 0.25, 0.25), 0.03, (0.0,))
