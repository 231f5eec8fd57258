"""Finding a sheet of paper in a photo, and drawing a rectangle's rough corners onto its edges."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from real2sim.photo.camera.plane import Marks
from wmbench.core.geometry import Array
from wmbench.render.photo.edges import HALF_CONTRAST, Edges
from wmbench.utils.errors import WmbenchError

# These are shares of the picture's longer side.
CLICK_REACH, CLICK_SIGMA = 0.012, 0.004
CORNER_SIGMA = 0.0006  # of a corner between two edges, with what a lens's distortion and a page's curl add
SHORTEST_SIDE = 0.02
SAMPLES = 40  # along a side
FAINTEST = 0.3  # strength of an edge
LEAST_SHOWN, LEAST_SHOWN_UNASKED = 0.3, 0.6  # share of a side that has an edge; objects may hide the rest
AREAS = (0.004, 0.5)  # shares of the picture that a sheet may cover
LEAST_FILL = 0.75  # share of its four-sided outline that is white, with what stands on it
LEVELS = range(90, 250, 12)  # of the darkest channel, above which a pixel may be paper
MOST_CHROMA, SAME_TABLE = 22.0, 45.0  # Lab levels: of paper from grey, and between the surroundings of its sides


@dataclass(frozen=True, eq=False)
class Quad:
    corners: Array  # (4, 2) px, counter-clockwise as the picture shows them
    sigmas: Array  # (4,) px
    shown: Array  # (4,) share of each side that has an edge

    @property
    def outline(self) -> Array:
        return np.linspace(self.corners, np.roll(self.corners, -1, axis=0), SAMPLES).reshape(-1, 2)

    def readings(self, sizes: Mapping[str, tuple[float, float]]) -> list[Marks]:
        """Read the corners as those of each named size, either way round."""
        signs = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) / 2
        ways = ((name, way) for name, size in sizes.items() for way in dict.fromkeys((size, size[::-1])))
        return [Marks(name, signs * (*way, 0), self.corners, self.sigmas) for name, way in ways]


def refine_corners(picture: Array, corners: Array) -> Quad:
    """Draw four clicked corners, in any order, onto the edges of an RGB picture. A side without one stays."""
    longer = max(picture.shape[:2])
    ordered = cv2.convexHull(corners.astype(np.float32), clockwise=True)[:, 0].astype(float)
    if len(ordered) < 4 or _least_width(ordered) < SHORTEST_SIDE * longer / 2:
        raise WmbenchError(
            "The camera's `corners` are not those of a rectangle in view. Mark each of its corners once."
        )
    return _refine(Edges(picture), ordered, longer, white=False)


def find_sheets(picture: Array) -> Iterator[Quad]:
    """Yield the white, four-sided shapes of an RGB picture that lie on one surface, the largest first."""
    darkest, longer = cv2.GaussianBlur(picture.min(axis=2), (0, 0), 1.5), max(picture.shape[:2])
    edges, lab, rough = Edges(picture), cv2.cvtColor(picture, cv2.COLOR_RGB2Lab), []
    for level in LEVELS:
        for contour in cv2.findContours((darkest > level).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = cv2.contourArea(contour)
            if AREAS[0] < area / darkest.size < AREAS[1] and len(hull := cv2.convexHull(contour)) >= 4:
                corners = cv2.convexHull(cv2.approxPolyN(hull.astype(np.float32), 4), clockwise=True)[:, 0]
                if len(corners) == 4 and area > LEAST_FILL * cv2.contourArea(corners):
                    rough.append((area, corners.astype(float)))
    tried: list[Array] = []
    for _, corners in sorted(rough, key=lambda one: -one[0]):
        new = all(np.abs(np.sort(corners, axis=0) - other).max() > CLICK_REACH * longer / 2 for other in tried)
        if new and _least_width(corners) > SHORTEST_SIDE * longer:
            tried.append(np.sort(corners, axis=0))
            quad = _refine(edges, corners, longer, white=True)
            if quad.shown.min() > LEAST_SHOWN_UNASKED and _looks_like_paper(lab, quad):
                yield quad


def _least_width(corners: Array) -> float:
    """Measure how near in px a corner comes to the line through its neighbours."""
    before, after = (np.roll(corners, side, axis=0) - corners for side in (1, -1))
    return float(
        np.min(np.abs(np.linalg.det(np.stack([before, after], axis=1))) / np.linalg.norm(after - before, axis=1))
    )


def _refine(edges: Edges, corners: Array, longer: int, white: bool) -> Quad:
    sides = [
        _fit_side(edges, *ends, CLICK_REACH * longer, white)
        for ends in zip(corners, np.roll(corners, -1, axis=0), strict=True)
    ]
    lines, shown = map(np.array, zip(*sides, strict=True))
    meets, found = np.cross(lines, np.roll(lines, 1, axis=0)), shown > LEAST_SHOWN
    sigmas = longer * np.where(found & np.roll(found, 1), CORNER_SIGMA, CLICK_SIGMA)
    return Quad(meets[:, :2] / meets[:, 2:], sigmas, shown)


def _fit_side(edges: Edges, start: Array, end: Array, reach: float, white: bool) -> tuple[Array, float]:
    """Find the straight edge within `reach` px of a side. Return its line (3,), and the share of it that shows."""
    shares, normal = np.linspace(0.04, 0.96, SAMPLES), (end - start)[::-1] * (-1, 1) / np.linalg.norm(end - start)
    stations, normals = start + shares[:, None] * (end - start), np.tile(normal, (SAMPLES, 1))
    offsets, darkening = np.arange(-round(reach), round(reach) + 1), np.full(SAMPLES, white)
    contrast = edges.contrast(stations[:, None] + offsets[:, None] * normal, normals, darkening)
    weights, pairs = np.column_stack([1 - shares, shares]), np.dstack(np.meshgrid(offsets, offsets)).reshape(-1, 2)
    along = contrast[np.arange(SAMPLES), np.rint(pairs @ weights.T - offsets[0]).astype(int)]  # (pairs, samples)
    scores = (along / (along + 4 * HALF_CONTRAST)).mean(axis=1) * np.exp(-0.125 * ((pairs / reach) ** 2).sum(axis=1))
    ends = pairs[scores.argmax()].astype(float)
    for _ in range(2):
        misses, strengths = edges.match(stations + (weights @ ends)[:, None] * normal, normals, 1.5, darkening)
        on_edge = (strengths > FAINTEST) & (np.abs(misses) < 1.5)
        if on_edge.mean() <= LEAST_SHOWN:
            return np.cross((*start, 1), (*end, 1)), 0.0
        ends += np.linalg.lstsq(weights[on_edge], misses[on_edge])[0]
    return np.cross((*start + ends[0] * normal, 1), (*end + ends[1] * normal, 1)), float(on_edge.mean())


def _looks_like_paper(lab: Array, quad: Quad) -> bool:
    """Tell whether a shape is white and has one surface all round it, as the top of a box has not."""
    middle, outline = quad.corners.mean(axis=0), quad.outline.reshape(SAMPLES, 4, 2)
    pixels = [(middle + scale * (outline - middle)).astype(np.float32) for scale in (0.9, 1.1)]
    inside, outside = (np.median(cv2.remap(lab, one, None, cv2.INTER_NEAREST), axis=0) for one in pixels)
    grey = np.linalg.norm(inside[:, 1:] - 128, axis=1).max() < MOST_CHROMA
    return bool(grey and (inside[:, 0] > outside[:, 0]).all() and np.linalg.norm(np.ptp(outside, axis=0)) < SAME_TABLE)
