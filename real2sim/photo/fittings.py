"""The shapes that belong to another: a box's drawer or door, and their handle. Their values are shares of its sizes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from real2sim.photo.outline import Outline
from real2sim.photo.solid import UNIT_BOX, Solid, box_creases, rod_pieces
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert, rotation_about_z, transform

WALL = 0.006  # m, of a drawer and of the box round it
DOOR = 0.05  # of its width: a door's thickness
AJAR = 0.06  # the least that it is open, if it is not shut
FIRM = 0.01  # the sigma of a limit that the values must keep
_USUAL_DRAWER = (-0.46, 0.3, 0.46, 0.92, 0.5), (0.1, 0.4, 0.1, 0.12, 1)  # the mean and sigma of its values
_USUAL_DOOR = (-0.48, 0.02, 0.48, 0.98, 0.5), (0.15, 0.04, 0.15, 0.04, 1)
_U_SHAPE = np.array([(0, -1), (0.7, -1), (1, -0.7), (1, 0.7), (0.7, 1), (0, 1)])  # out from the front, and along it


def find_face(box: Solid, face: int) -> tuple[Array, Array]:
    """Return the pose of the middle of a side's lower edge, whose x points out, and the box's size along its axes."""
    size = box.size[[1, 0, 2]] if face % 2 else box.size
    turn = rotation_about_z(face * np.pi / 2)
    return box.world_from_solid @ transform(turn[:, 0] * size[0] / 2, turn), size


def _on_front(outline: Outline, camera: Camera, pose: Array) -> Array:
    """Back-project an outline to the plane x = 0 of a frame, as its lowest and highest y and z (2, 2)."""
    eye, rays = apply(invert(pose), camera.position), camera.rays(outline.points) @ pose[:3, :3]
    return np.percentile(eye + rays * eye[0] / np.maximum(-rays[:, :1], 0.05), [3, 97], axis=0)[:, 1:]


@dataclass(frozen=True)
class Front:
    """A drawer, or a door with its hinge at `side`. Its values are its edges, as y, z, y, z, and how far it is open.

    Its frame stands at the middle of its front's lower edge, and x points out.
    """

    shape: str
    face: int
    shut: bool
    side: int = 0  # -1 or 1, along y
    roughness: float = 0.015

    @property
    def complexity(self) -> float:
        return 0 if self.shut else 10

    def opening(self, values: Array) -> float:
        """Tell how far it is open: a share of the box's depth, or radians."""
        return 0.0 if self.shut else float(np.clip(values[4], AJAR, 2.6 if self.side else 0.9))

    def edges(self, values: Array, size: Array) -> Array:
        """Return its lowest and highest y and z (2, 2) on a face, in metres."""
        margin = 0 if self.side else min(WALL, size[1:].min() / 10)
        low, high = np.array([-size[1] / 2, 0]) + margin, np.array([size[1] / 2, size[2]]) - margin
        first = (values[:2] * size[1:]).clip(low, high - size[1:] / 10)
        return np.array([first, (values[2:4] * size[1:]).clip(first + size[1:] / 10, high)])

    def priors(self, values: Array) -> Array:
        beyond = (values - values.clip([-0.5, 0, -0.5, 0, AJAR], [0.5, 1, 0.5, 1, 2.6 if self.side else 0.9])) / FIRM
        usual, spread = _USUAL_DOOR if self.side else _USUAL_DRAWER
        return np.append((values - usual) / spread, beyond)

    def starts(self, outline: Outline, camera: Camera, below: Solid) -> Iterator[Array]:
        pose, size = find_face(below, self.face)
        if self.shut:
            yield np.append((_on_front(outline, camera, pose) / size[1:]).clip([-0.45, 0.05], [0.45, 0.95]), 0.5)
        else:
            for bottom, opening in [(0.02, 0.7), (0.02, 1.6)] if self.side else [(0.1, 0.4), (0.55, 0.5)]:
                yield np.array([-0.45, bottom, 0.45, 0.9, opening])

    def place(self, values: Array, camera: Camera, below: Solid) -> Solid:
        pose, size = find_face(below, self.face)
        edges, opening = self.edges(values, size), self.opening(values)
        (width, height), middle = edges[1] - edges[0], edges[:, 0].mean()
        if self.side:
            depth = shown = DOOR * width
            hinge = transform((0, middle + self.side * width / 2, edges[0, 1]), rotation_about_z(self.side * opening))
            pose = pose @ hinge @ transform((depth, -self.side * width / 2, 0))
        else:
            depth, shown = size[0] - 2 * WALL, opening * size[0] + 1e-4
            pose = pose @ transform((shown, middle, edges[0, 1]))
        seen, world_from_seen = np.array([shown, width, height]), pose @ transform((-shown / 2, 0, 0))
        creases, facing = box_creases(seen, apply(invert(world_from_seen), camera.position))
        pieces, creases = [apply(world_from_seen, UNIT_BOX * seen)], apply(world_from_seen, creases)
        return Solid(pose, np.array([depth, width, height]), pieces, pose[2, 3] + WALL, creases, facing & (opening > 0))


@dataclass(frozen=True)
class Handle:
    """A bar on two legs. Its values are its y and z, and the logarithms of its half length, reach and radius."""

    upright: bool
    centred: bool  # as a drawer's is on its front
    shape: str = "handle"
    complexity: float = 0
    roughness: float = 0.03

    def spine(self, values: Array, front: Array) -> tuple[Array, Array]:
        """Return points (6, 3) along it in the frame of a front of some size (3,), and the radius (6,) at each."""
        half, reach, radius = np.exp(values[2:].clip(-6, 0)) * front[1]
        out, along = (_U_SHAPE * (reach, half)).T
        points = np.column_stack([out, 0 * along, along] if self.upright else [out, along, 0 * along])
        return points + np.append(0, values[:2] * front[1:]), np.full(len(points), radius)

    def priors(self, values: Array) -> Array:
        return (values - (0, 0.5, -1.8, -2.0, -3.6)) / (*((0.05, 0.08) if self.centred else (0.4, 0.25)), 0.8, 0.4, 0.3)

    def starts(self, outline: Outline, camera: Camera, below: Solid) -> Iterator[Array]:
        edges = _on_front(outline, camera, below.world_from_solid)
        half = max(np.ptp(edges[:, int(self.upright)]) / 2 / below.size[1], 0.02)
        middle = (edges.mean(axis=0) / below.size[1:]).clip([-0.5, 0], [0.5, 1])
        metres = np.linalg.norm(below.world_from_solid[:3, 3] - camera.position) / camera.fx  # a pixel
        radius = 0.8 * metres * cv2.distanceTransform(outline.mask.view(np.uint8), cv2.DIST_L2, 3).max() / below.size[1]
        for height in (middle[1], 0.5):
            yield np.array([middle[0], height, math.log(0.8 * half), -2.0, math.log(radius)])

    def place(self, values: Array, camera: Camera, below: Solid) -> Solid:
        points, radii = self.spine(values, below.size)
        pieces = rod_pieces(apply(below.world_from_solid, points), radii, camera.position)
        pose = below.world_from_solid @ transform(points.mean(axis=0))
        return Solid(pose, np.ptp(points, axis=0) + 2 * radii[0], pieces, below.floor)
