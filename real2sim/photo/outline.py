"""What a photo shows of one object's outline, and how far a shape's outline is from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.core.geometry import Array

POINTS = 64  # along an outline
NEXT_TO = 3  # px within which an outline belongs to what hides it, or to the picture's border
GAP = 0.05  # of their size, which may be left between the masks of two things that adjoin
SNAP = np.arange(-3, 3.01, 0.25)  # px across a mask's outline, in which the picture's own edge is looked for
SNAP_SIGMA, FAINTEST = 1.5, 2.0  # px; grey levels a pixel
DENT, DENT_WEIGHT = 0.05, 0.3  # of its size: deeper within its hull, an outline may be a gap or a thing that hides it
ROUNDED = 1.0  # px by which a mask cuts a corner
_ANGLES = np.arange(24) * np.pi / 12
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True, eq=False)
class Outline:
    mask: Array  # (H, W)
    points: Array  # (N, 2) px, where nothing else is known to hide it
    weights: Array  # (N,)
    reach: Array  # (24,) px along each of `DIRECTIONS`, beyond which none of it can be
    corners: Array  # (2, 2) px of the box round it
    size: float  # px, the root of its area
    seen: float  # the share of its outline that `points` cover
    trust: float = 1.0  # the weight of all that it says

    def distances(self, pieces: Sequence[Array]) -> tuple[Array, Array]:
        """Compare it with convex pieces, each given by pixels (P, 2) whose hull it is.

        Returns:
            How far each of `points` lies outside of them (N,), and how far they go beyond `reach` (24,), in px.
        """
        outside = _outside_hull(self.points, pieces[0])
        for piece in pieces[1:]:
            outside = np.minimum(outside, _outside_hull(self.points, piece))
        return outside, np.maximum((np.concatenate(pieces) @ DIRECTIONS.T).max(axis=0) - self.reach, 0)


def _outside_hull(points: Array, piece: Array) -> Array:
    ring = piece[cv2.convexHull(piece.astype(np.float32), returnPoints=False).ravel()]
    along = np.concatenate([ring[1:], ring[:1]]) - ring
    normals = along[:, ::-1] * (1, -1) / (np.hypot(along[:, :1], along[:, 1:]) + 1e-9)
    return (points @ normals.T - (ring * normals).sum(axis=1)).max(axis=1)


def grow(mask: Array, pixels: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)).view(bool)


def hull_of(mask: Array) -> Array:
    """Return the corners (N, 2) of a mask's convex hull."""
    contours = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.convexHull(np.concatenate(contours))[:, 0]


def sample_gradients(picture: Array, points: Array, normals: Array, offsets: Array) -> Array:
    """Measure how the colour changes (N, O, 3), a pixel, at `offsets` (O,) along the normals of points (N, 2)."""

    def sample(shift: float) -> Array:
        at = (points[:, None] + normals[:, None] * (offsets + shift)[:, None]).astype(np.float32)
        return cv2.remap(picture, at[..., 0], at[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    return (sample(0.75).astype(float) - sample(-0.75)) / 1.5


def trace_outline(picture: Array, mask: Array, hiders: Sequence[Array]) -> Outline:
    """Trace a mask, leaving out what adjoins the masks of its `hiders` or the picture's border."""
    contours = [one[:, 0] for one in cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]]
    pixels = np.concatenate(contours)
    along = np.concatenate([np.roll(one, -3, axis=0) - np.roll(one, 3, axis=0) for one in contours])
    at_border = (pixels < NEXT_TO) | (pixels >= np.array(mask.shape[::-1]) - NEXT_TO)
    hidden, hull = at_border.any(axis=1), hull_of(mask)
    for hider in hiders:
        gap = max(NEXT_TO, round(GAP * np.sqrt(min(mask.sum(), hider.sum()))))
        hidden |= grow(hider, gap)[pixels[:, 1], pixels[:, 0]]
    shown = np.flatnonzero(~hidden) if (~hidden).sum() > POINTS / 4 else np.arange(len(pixels))
    chosen = shown[np.linspace(0, len(shown) - 1, min(POINTS, len(shown))).astype(int)]
    outwards = along[chosen, ::-1] * (-1, 1) / (np.linalg.norm(along[chosen], axis=1, keepdims=True) + 1e-9)
    points, size = _snap(picture, pixels[chosen] + outwards / 2, outwards), float(np.sqrt(mask.sum()))
    weights = np.where(_outside_hull(pixels[chosen], hull.astype(float)) < -1 - DENT * size, DENT_WEIGHT, 1.0)
    reach = (np.concatenate([points, hull, *map(hull_of, hiders)]) @ DIRECTIONS.T).max(axis=0) + ROUNDED
    for axis in (0, 1):  # beyond the picture's border, it may go on
        for side in np.unique(np.sign(pixels[at_border[:, axis], axis] - NEXT_TO)):
            reach[DIRECTIONS[:, axis] * side > -0.8] = np.inf
    corners = np.array([hull.min(axis=0) - 0.5, hull.max(axis=0) + 0.5])
    return Outline(mask, points, weights, reach, corners, size, float(1 - hidden.mean()))


def _snap(picture: Array, points: Array, normals: Array) -> Array:
    """Move points onto the picture's edges, since a mask is computed at a fifth of its resolution."""
    strength = np.linalg.norm(sample_gradients(picture, points, normals, SNAP), axis=-1)
    best = (strength * np.exp(-0.5 * (SNAP / SNAP_SIGMA) ** 2)).argmax(axis=1)
    near = strength**2 * (np.abs(SNAP - SNAP[best, None]) <= 1.0)
    offsets = (near * SNAP).sum(axis=1) / (near.sum(axis=1) + 1e-9)
    return points + normals * np.where(strength.max(axis=1) > FAINTEST, offsets, 0)[:, None]
