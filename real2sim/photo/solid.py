"""What the fit needs of any kind of shape."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Protocol

import numpy as np

from real2sim.photo.outline import Outline
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array

CREASE_POINTS = 9
_ALONG = np.linspace(0.15, 0.85, CREASE_POINTS)[:, None]
UNIT_BOX = np.array(list(product((-0.5, 0.5), (-0.5, 0.5), (0.0, 1.0))))  # it stands on the origin
_SIDES = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)], float)
_UP = np.array([0.0, 0.0, 1.0])
# The normals (8, 2, 3) of the two faces at each upper and each upright edge.
_FACES = np.stack([np.tile(_SIDES, (2, 1)), np.vstack([np.tile(_UP, (4, 1)), np.roll(_SIDES, -1, axis=0)])], axis=1)
_RUNS = np.cross(_FACES[:, 0], _FACES[:, 1])
_BOX_CREASES = (_FACES.sum(axis=1) + _UP)[:, None] / 2 + _RUNS[:, None] * (_ALONG - 0.5)
_BALL = np.exp(2j * np.pi * np.arange(24) / 24)[:, None] * 1.006  # as far outside of the circle as inside


@dataclass(frozen=True, eq=False)
class Solid:
    """A shape at one place. Its points are in the world, and in metres."""

    world_from_solid: Array  # (4, 4); it stands on its origin
    size: Array  # (3,) along its own axes
    pieces: Sequence[Array]  # each (P, 3); its outline is that of their convex hulls
    floor: float  # the height at which things stand on or in it
    creases: Array = field(default_factory=lambda: np.zeros((0, CREASE_POINTS, 3)))  # (L, P, 3)
    facing: Array = field(default_factory=lambda: np.zeros(0, bool))  # (L,) whether the camera sees both their sides

    @property
    def stated_sizes(self) -> dict[str, float]:
        """Its sizes, by the names under which a user states them."""
        return {"length": max(self.size[:2]), "width": min(self.size[:2]), "height": self.size[2]}


class Form(Protocol):
    """A family of shapes, whose members are told by a vector of values."""

    @property
    def shape(self) -> str: ...

    @property
    def complexity(self) -> float:
        """The cost, in squared sigmas, that it must save to be preferred to the simplest."""

    @property
    def roughness(self) -> float:
        """The share of its size by which real things of this kind differ from it."""

    def starts(self, outline: Outline, camera: Camera, below: Solid) -> Iterator[Array]:
        """Guess its values in several ways."""

    def place(self, values: Array, camera: Camera, below: Solid) -> Solid:
        """Make the shape, which stands on or belongs to `below`."""

    def priors(self, values: Array) -> Array:
        """Count by how many sigmas the values are unusual."""


def make_table(height: float) -> Solid:
    return Solid(np.eye(4), np.full(3, np.inf), (), height)


def box_creases(size: Array, eye: Array) -> tuple[Array, Array]:
    """Return a standing box's upper and upright edges (8, P, 3), and whether an eye in its frame sees both sides."""
    edges = _BOX_CREASES * size
    return edges, (np.einsum("lfi,li->lf", _FACES, eye - edges[:, 0]) > 0).all(axis=1)


def ball_outlines(centres: Array, radii: Array, eye: Array) -> Array:
    """Return the rings (N, 24, 3) along which balls (N, 3) turn away from an eye."""
    towards = eye - centres
    distance = np.sqrt((towards**2).sum(axis=1, keepdims=True))
    towards, sine = towards / distance, np.minimum(radii[:, None] / distance, 0.9)
    level = np.hypot(towards[:, :1], towards[:, 1:2]) + 1e-9
    across = towards[:, [1, 0, 2]] * (-1, 1, 0) / level
    up = np.hstack([-towards[:, :2] * towards[:, 2:] / level, level])
    ring = _BALL.real * across[:, None] + _BALL.imag * up[:, None]
    return centres[:, None] + radii[:, None, None] * ((sine * towards)[:, None] + np.sqrt(1 - sine**2)[:, None] * ring)


def rod_pieces(points: Array, radii: Array, eye: Array) -> list[Array]:
    """Return the convex pieces of a rod through points (N, 3), with a radius at each."""
    rings = ball_outlines(points, radii, eye)
    return [rings[index : index + 2].reshape(-1, 3) for index in range(len(points) - 1)]
