"""The straight lines of a table and its room. Most are upright, or level and square to each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from real2sim.photo.camera.estimate import CENTRE, FOCAL, ROTATION
from real2sim.photo.camera.solver import ROOM, STRETCH, Residuals, Term, V, View, measure_covariance, solve
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, cross, rotation_about_z

SHORTEST = 0.03  # of the picture's longer side
BORDER = 0.01  # of it; lines along the border are those of bars and frames
END_SIGMA = 0.3  # px across a segment, at its ends
DIRECTION_SIGMA = np.radians(0.3)  # by which what was built, or its picture through a real lens, is askew
MOST_COUNTED = 4.0  # perfect lines that all those of one direction are worth, since they err together
OUTLIER, GATE = 1.5, 3.0  # sigmas
SLACKS = np.radians([0.9, 0.4, 0.2])  # by which a view may be off, round by round
LOOSEST = np.radians(4)  # sigma of a view beyond which any segment could be taken for any axis
ASTRAY = 0.5  # share of a picture's segments that follow no axis
MARGIN = 9  # px across the mask of what is no part of the room
YAWS = np.radians(np.arange(-45, 45, 0.5))


@dataclass(frozen=True, eq=False)
class Lines:
    """Segments (N, 2 ends, 2) in px. Once each has its axis of the room, they are a term of the fit."""

    ends: Array
    axes: Array | None = None  # (N,) 0 and 1 are level, and 2 is upright

    def __call__(self, view: View) -> Residuals:
        assert self.axes is not None
        camera, directions = view.camera, rotation_about_z(view.room).T[self.axes]
        normals = self._planes(camera)
        sigmas = self._sigmas(camera, directions[:, None])[:, 0]
        # In the camera's frame, a normal is (fx a, fy b, a cx + b cy + c) / length, of the line a x + b y + c = 0.
        local, seen = normals @ camera.rotation, directions @ camera.rotation
        values, jacobian = np.vecdot(normals, directions), np.zeros((len(normals), view.size))
        across = seen - values[:, None] * local
        jacobian[:, ROTATION] = cross(normals, directions)
        jacobian[:, FOCAL] = np.vecdot(local[:, :2], across[:, :2])
        jacobian[:, CENTRE] = local[:, :2] / (camera.fx, camera.fy) * across[:, 2:]
        jacobian[:, STRETCH] = local[:, 1] * across[:, 1]
        jacobian[:, ROOM] = -jacobian[:, ROTATION.stop - 1]
        worth = np.bincount(self.axes, (DIRECTION_SIGMA / sigmas) ** 2, minlength=3)
        counts = MOST_COUNTED / np.maximum(worth, MOST_COUNTED)[self.axes]
        return Residuals((values / sigmas)[:, None], (jacobian / sigmas[:, None])[:, None], OUTLIER, counts)

    def assigned(self, view: View, slack: float) -> Lines:
        """Keep the segments that run along one of the room's axes, in a view that may be `slack` rad off."""
        misses = self._misses(view.camera, rotation_about_z(view.room).T, slack)
        nearest, second = np.sort(misses, axis=1).T[:2]
        kept = (nearest < GATE) & (second > GATE)
        return Lines(self.ends[kept], misses.argmin(axis=1)[kept])

    def rate(self, view: View) -> float:
        """Rate in log odds how well the segments follow the room's axes. All views are rated on the same ones."""
        axes, worth = rotation_about_z(view.room).T, 1 / (1 + 2 * (END_SIGMA / DIRECTION_SIGMA / self._lengths) ** 2)
        sigmas = np.hypot(self._sigmas(view.camera, axes[None]), SLACKS[1])
        densities = np.exp(-0.5 * self._misses(view.camera, axes, SLACKS[1]) ** 2) / sigmas * np.sqrt(2 / np.pi)
        odds = np.log(ASTRAY + (1 - ASTRAY) * densities.mean(axis=1))
        return float(worth**2 @ odds * min(1, 3 * MOST_COUNTED / max(worth @ worth, 1e-9)))

    def find_room(self, view: View, slack: float) -> float:
        """Find the yaw of the level lines."""
        misses = self._misses(
            view.camera,
            np.column_stack([np.cos(both := [*YAWS, *YAWS + np.pi / 2]), np.sin(both), np.zeros(len(both))]),
            slack,
        )
        upright = self._misses(view.camera, np.eye(3)[2:], slack)[:, 0] < GATE
        votes = (self._lengths**2 * ~upright) @ np.exp(-0.5 * misses**2)
        return float(YAWS[np.sqrt(votes).reshape(2, -1).sum(axis=0).argmax()])

    @property
    def level(self) -> bool:
        """Whether any segment has been assigned to a level axis."""
        return self.axes is not None and bool((self.axes < 2).any())

    @property
    def _lengths(self) -> Array:
        return np.linalg.norm(self.ends[:, 1] - self.ends[:, 0], axis=1)

    def _planes(self, camera: Camera) -> Array:
        """Find the unit normals (N, 3) of the planes through the camera and each segment."""
        normals = cross(*camera.rays(self.ends).swapaxes(0, 1))
        return normals / np.linalg.norm(normals, axis=1, keepdims=True)

    def _sigmas(self, camera: Camera, directions: Array) -> Array:
        """Estimate the rad (N, D) by which each plane misses its line's direction (N or 1, D, 3)."""
        sight = camera.rays(self.ends.mean(axis=1))
        along = np.vecdot(directions, (sight / np.linalg.norm(sight, axis=1, keepdims=True))[:, None])
        return np.sqrt(DIRECTION_SIGMA**2 + 2 * (END_SIGMA / self._lengths[:, None]) ** 2 * (1 - along**2))

    def _misses(self, camera: Camera, directions: Array, slack: float) -> Array:
        return np.abs(self._planes(camera) @ directions.T) / np.hypot(self._sigmas(camera, directions[None]), slack)


def find_lines(picture: Array, hidden: Array | None = None) -> Lines:
    """Find the straight segments of an RGB picture, but for those whose middle is in the mask `hidden`."""
    found = cv2.createLineSegmentDetector().detect(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))[0]
    ends, size = np.reshape([] if found is None else found, (-1, 2, 2)).astype(float), np.array(picture.shape[1::-1])
    middles = ends.mean(axis=1)
    kept = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) > SHORTEST * size.max()
    kept &= np.all(np.minimum(middles, size - 1 - middles) > BORDER * size.max(), axis=1)
    if hidden is not None:
        hidden = cv2.dilate(hidden.astype(np.uint8), np.ones((MARGIN, MARGIN), np.uint8))
        kept[kept] = hidden[*np.rint(middles[kept]).astype(int).T[::-1]] == 0
    return Lines(ends[kept])


def follow_lines(view: V, lines: Lines, terms: Sequence[Term]) -> tuple[V, Lines]:
    """Refine a view of `terms` by the room's lines. Return it with the lines it used."""
    variances = np.diag(measure_covariance(view, terms))
    if np.sqrt(variances[ROTATION][:2].sum() + variances[FOCAL] / 4) > LOOSEST:
        return view, Lines(lines.ends[:0], np.zeros(0, int))
    view = replace(view, room=lines.find_room(view, SLACKS[0]))
    for slack in SLACKS:
        used = lines.assigned(view, slack)
        view = solve(view, [used, *terms], 8)
    return view, used
