"""Fitting one shape: a start from the hint, a search around it, then its lines drawn onto the photo's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import least_squares

from real2sim.place.contour import Contour, Posed, draw_silhouette, sample_contour
from real2sim.place.edge_likelihood import Evidence, colour_step
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, rotation_about_z, transform
from wmbench.render.mesh import Mesh
from wmbench.render.primitives import is_round

X, Y, YAW, JOINT = range(4)  # a pose is these four numbers

SEARCH_RADIUS = 24.0  # px by which a hint may miss
SEARCH_STEP = 3.0  # px; an edge is about this wide after smoothing
SEARCH_SAMPLES = 150  # of the contour, which is enough to rank poses
YAW_STEP = np.radians(6)
YAW_RANGE = np.radians(18)  # to each side of a hinted yaw
CANDIDATES = 3  # poses from the search that are refined before one is chosen
# px to each side in which a sample prefers its edge, round by round. Further, and both lines of a rim take one edge.
REACHES = (3.0, 3.0, 2.0, 1.5, 1.5)
MATCH_STEP = 0.25  # px
OUTLIER = 1.5  # px; samples further from their match, as under a hand, count for less and less
POINT_SIGMA = 5.0  # px by which a hinted point may miss
POINT_WEIGHT = 0.6  # px; a point that misses by its sigma costs as much as this offset all along a perfect edge
RESIDUAL_REACH = 12.0  # px; a sample with no edge so near is counted as this far off
FAINTEST_EDGE = 0.15  # evidence below this is noise
FEWEST_SAMPLES = 12  # with fewer in view, a shape is too small or too far out of the picture

Match = tuple[Contour, Array, Array]  # with each sample's offset in px along its normal, and its edge's strength


class OutOfViewError(Exception):
    """Too little of a shape is in the picture to fit it."""


@dataclass(frozen=True, eq=False)
class Shape:
    """A mesh that stands on a table in front of a camera."""

    mesh: Mesh
    camera: Camera
    height: float  # m, of the table
    axis: Array = field(default_factory=lambda: np.zeros(3))  # of its slide, in its own frame
    covers: Sequence[Posed] = ()

    def world_from_model(self, pose: Array) -> Array:
        closed = transform([pose[X], pose[Y], self.height], rotation_about_z(pose[YAW]))
        return closed @ transform(self.axis * pose[JOINT])

    def project(self, pose: Array, points: Array) -> Array:
        return self.camera.project(apply(self.world_from_model(pose), points))

    def contour(self, pose: Array) -> Contour:
        lines = sample_contour(self.mesh, self.world_from_model(pose), self.camera, self.covers)
        if len(lines) < FEWEST_SAMPLES:
            raise OutOfViewError
        return lines

    def silhouette(self, pose: Array) -> Array:
        return draw_silhouette(self.mesh, self.world_from_model(pose), self.camera)

    def middle(self, pose: Array) -> Array:
        """Find the centre of the box around the shape's picture."""
        pixels = self.project(pose, self.mesh.vertices)
        return (pixels.min(axis=0) + pixels.max(axis=0)) / 2


@dataclass(frozen=True, eq=False)
class Points:
    """Points of the model (P, 3), and roughly where the photo shows them (P, 2)."""

    model: Array
    pixels: Array
    sigma: float  # px


def list_yaws(shape: Shape, yaw: float | None) -> Array:
    if is_round(shape.mesh):
        return np.array([yaw or 0.0])
    if yaw is None:
        return np.arange(-np.pi, np.pi, YAW_STEP)
    return yaw + np.linspace(-YAW_RANGE, YAW_RANGE, 2 * round(YAW_RANGE / YAW_STEP) + 1)


def centre_on(shape: Shape, pose: Array, pixel: Array) -> Array:
    """Move a pose on the table, so that the shape's picture has its middle at `pixel`."""
    free = [X, Y]
    solution = least_squares(lambda values: shape.middle(_assign(pose, free, values)) - pixel, pose[free], xtol=1e-4)
    return _assign(pose, free, solution.x)


def fit_points(shape: Shape, starts: Sequence[Array], free: list[int], points: Points) -> Array:
    """Solve for the pose that brings the model's points nearest to their pixels."""

    def residuals(values: Array, start: Array) -> Array:
        return (shape.project(_assign(start, free, values), points.model) - points.pixels).ravel()

    solutions = [least_squares(residuals, start[free], args=(start,)) for start in starts]
    best = int(np.argmin([solution.cost for solution in solutions]))
    return _assign(starts[best], free, solutions[best].x)


def search(shape: Shape, evidence: Evidence, starts: Sequence[Array], free: list[int]) -> Array:
    """Search for the best pose within SEARCH_RADIUS of any of the starts."""
    found = sorted((_search_shifts(shape, evidence, start, free) for start in starts), key=lambda pair: -pair[0])
    refined = [refine(shape, evidence, pose, free) for _, pose in found[:CANDIDATES]]
    return max(refined, key=lambda pose: _score_pose(shape, evidence, pose))


def refine(shape: Shape, evidence: Evidence, pose: Array, free: list[int], points: Points | None = None) -> Array:
    """Refine a pose until the shape's lines lie on the photo's."""

    def residuals(values: Array, found: Match, scale: float) -> Array:
        moved = _assign(pose, free, values)
        hinted = POINT_WEIGHT / points.sigma * (shape.project(moved, points.model) - points.pixels) if points else []
        return np.append(edge_residuals(shape, moved, found, scale), hinted)

    for reach in REACHES:
        arguments = match(shape, evidence, pose, reach), max(OUTLIER, reach)
        pose = _assign(pose, free, least_squares(residuals, pose[free], args=arguments, x_scale="jac", ftol=1e-4).x)
    return pose


def match(shape: Shape, evidence: Evidence, pose: Array, reach: float) -> Match:
    """Match each sample of the shape's contour to a near, strong edge along its normal."""
    lines = shape.contour(pose)
    offsets = np.arange(-2 * reach, 2 * reach + MATCH_STEP, MATCH_STEP)
    pixels = lines.pixels[:, None] + offsets[:, None] * lines.normals[:, None]
    support = _support(evidence, evidence.belonging(shape.silhouette(pose)), pixels, lines.normals, lines.outline)
    # Only true peaks compete: the preference for near edges must not drag a match off its edge.
    peaks = np.zeros_like(support)
    peaks[:, 1:-1] = support[:, 1:-1] * (support[:, 1:-1] >= np.maximum(support[:, :-2], support[:, 2:]))
    best = np.argmax(peaks * np.exp(-0.5 * (offsets / reach) ** 2), axis=1)
    return lines, offsets[best], peaks[np.arange(len(best)), best]


def measure_residual(shape: Shape, evidence: Evidence, pose: Array) -> float:
    """Measure the median distance in px from the shape's outline to the photo's edge beside it."""
    lines, offsets, strengths = match(shape, evidence, pose, RESIDUAL_REACH / 2)
    distances = np.where(strengths > FAINTEST_EDGE, np.abs(offsets), RESIDUAL_REACH)
    return float(np.median(distances[lines.outline] if lines.outline.any() else distances))


def edge_residuals(shape: Shape, pose: Array, found: Match, scale: float) -> Array:
    """Measure how far each sample lies from its matched edge, so that the squares sum to a weighted Cauchy loss."""
    lines, offsets, strengths = found
    across = np.vecdot(shape.project(pose, lines.points(shape.mesh)) - lines.pixels, lines.normals) - offsets
    return strengths * np.sign(across) * scale * np.sqrt(np.log1p((across / scale) ** 2) / len(lines))


def _search_shifts(shape: Shape, evidence: Evidence, start: Array, free: list[int]) -> tuple[float, Array]:
    """Shift `start` over a grid without turning it, and return the best score with its pose."""
    lines = shape.contour(start)
    chosen = slice(None, None, max(1, len(lines) // SEARCH_SAMPLES))
    samples, moving = lines.points(shape.mesh)[chosen], [index for index in free if index != YAW]
    nudge = 1e-3  # m
    nudged = [shape.project(_assign(start, [index], start[[index]] + nudge), samples) for index in moving]
    pixels_per_metre = (np.stack(nudged, axis=-1) - lines.pixels[chosen, :, None]) / nudge  # (N, 2, moving)
    line = np.arange(-SEARCH_RADIUS, SEARCH_RADIUS + 1, SEARCH_STEP)
    grid = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
    shifts = np.linalg.pinv(pixels_per_metre.mean(axis=0)) @ grid.T  # (moving, K)
    pixels = lines.pixels[chosen, None] + (pixels_per_metre @ shifts).transpose(0, 2, 1)
    belonging = evidence.belonging(shape.silhouette(start))
    scores = _support(evidence, belonging, pixels, lines.normals[chosen], lines.outline[chosen]).mean(axis=0)
    best = np.argmax(scores)
    return float(scores[best]), _assign(start, moving, start[moving] + shifts[:, best])


def _score_pose(shape: Shape, evidence: Evidence, pose: Array) -> float:
    _, offsets, strengths = match(shape, evidence, pose, OUTLIER)
    return float(np.mean(strengths * np.exp(-0.5 * (offsets / OUTLIER) ** 2)))


def _support(evidence: Evidence, belonging: Array, pixels: Array, normals: Array, outline: Array) -> Array:
    """Rate pixels (N, K) from 0 to 1. Creases have edges alone to go by, and so half the say of the outline."""
    return (evidence.edges(pixels, normals) + outline[:, None] * colour_step(belonging, pixels, normals)) / 2


def _assign(pose: Array, indices: list[int], values: Array) -> Array:
    changed = pose.copy()
    changed[indices] = values
    return changed
