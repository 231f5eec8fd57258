"""A gripper with two fingers and one motor. An opening is the metres between the pads, along the tool's y axis."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from wmbench.core.geometry import Array
from wmbench.utils.schema import Vector

NARROWED = 0.004  # m; open fingers in a log waver by less


@dataclass(frozen=True)
class Gripper:
    """Fingers that slide, ride on a linkage or swing. All their joints go from `closed` to `open` in step."""

    closed: tuple[float, ...]  # m or rad, of each joint
    open: tuple[float, ...]
    pad_paths: tuple[tuple[Vector, Vector], ...]  # the left (+y) and right pad in the tool's frame, at even steps
    force: float  # N with which each pad presses
    speed: float  # m/s of opening
    # A gripper is told to open or to close, but logs and videos show where the fingers stopped. Fingers nearer together
    # than this are taken to be squeezing, since a target equal to an object's width would hold nothing.
    squeezing_below: float  # m
    letting_go: float  # m; fingers that part by this much from what they held have let go, even if not fully open
    finger_tip: float  # m from the tool centre to the end of the fingers
    balls: tuple[tuple[Vector, Vector, float], ...]  # the outline: each ball's centre when closed and open, and radius

    @cached_property
    def max_opening(self) -> float:
        return float(self._openings[-1])

    @cached_property
    def levers(self) -> Array:
        """The metres of `stroke` for each metre or radian of each joint (joints,)."""
        return self.max_opening / (len(self.open) * np.subtract(self.open, self.closed))

    def stroke(self, opening: ArrayLike) -> Array:
        """Convert openings to the motor's travel, which has their range but grows evenly with the joints."""
        return np.interp(np.asarray(opening), self._openings, self._strokes)

    def positions(self, opening: ArrayLike) -> Array:
        """Convert openings (...) to the joints' values (..., joints)."""
        stroke, ends = self.stroke(opening), zip(self.closed, self.open, strict=True)
        return np.stack([np.interp(stroke, (0, self.max_opening), values) for values in ends], axis=-1)

    def opening(self, positions: Array) -> Array:
        """Convert the joints' values (..., joints) to openings (...)."""
        stroke = ((positions - self.closed) * self.levers).sum(axis=-1)
        return stroke + np.interp(stroke, self._strokes, self._openings - self._strokes)

    def pads(self, opening: ArrayLike) -> Array:
        """Locate the left and the right pad (..., 2, 3) in the tool's frame, at openings (...)."""
        opening, paths = np.asarray(opening), np.reshape(self.pad_paths, (-1, 6)).T
        return np.stack([np.interp(opening, self._openings, path) for path in paths], -1).reshape(*opening.shape, 2, 3)

    def wide_grips(self, opening: Array) -> Array:
        """Find the targets (T,) that hold objects wider than `squeezing_below`, and are infinite where there is none.

        Fingers that narrow to such a width and no further are taken to have met something. They press on by
        `letting_go`, which holds it and leaves alone anything much narrower.
        """
        narrowed = opening < np.maximum.accumulate(opening) - NARROWED
        targets = np.full(len(opening), np.inf)
        for rows in np.split(np.arange(len(opening)), np.flatnonzero(np.diff(narrowed)) + 1):
            stop = opening[rows].min()
            stopped = rows[opening[rows] < stop + NARROWED]
            if narrowed[rows[0]] and stop >= self.squeezing_below:
                targets[stopped] = max(stop - self.letting_go, 0.0)
        return targets

    def outline(self, opening: float) -> tuple[Array, Array]:
        """Return centres (N, 3) and radii (N,) of points on the fingers and balls in the hand, in the tool's frame."""
        closed, wide, radii = self._outline
        return closed + (wide - closed) * (opening / self.max_opening), radii.copy()

    @cached_property
    def _outline(self) -> list[Array]:
        return [np.array(column) for column in zip(*self.balls, strict=True)]

    @cached_property
    def _openings(self) -> Array:
        return np.array([left[1] - right[1] for left, right in self.pad_paths])

    @cached_property
    def _strokes(self) -> Array:
        return np.linspace(0, self.max_opening, len(self.pad_paths))
