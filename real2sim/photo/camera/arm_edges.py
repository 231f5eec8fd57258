"""Refining an arm's view until its meshes' lines lie on the photo's edges.

Keypoints may not tell the first two joints from a turn of the camera, and hardly tell focal length from distance.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from real2sim.photo.camera.arm_contour import ArmContour, draw_mask, trace_contour
from real2sim.photo.camera.arm_view import ArmView
from real2sim.photo.camera.solver import Residuals, Term, measure_cost, measure_covariance, solve
from wmbench.core.geometry import Array
from wmbench.render.photo.edges import Edges

SHAPE_SIGMA, EDGE_SIGMA = 0.0007, 0.3  # m between a real arm and its meshes; px between an edge and where it is found
RUN = 0.02  # m of a line whose samples err together, and count as one
BASE_SHARE = 0.3  # the say of the base's lines, which mounts and cables change
SPACING = 0.005  # m between the samples that are used
OUTLIER = 1.5  # sigmas
GENERATIONS, STARTS, WIDEST_START = 2, 8, 2.0  # of the exploration; the last in sigmas
WIDE_REACHES = (0.02, 0.012, 0.008, 0.005)  # m
SCANS = {1: 1.2, 0: np.pi}  # by the joint's index: the rad to each side over which it is turned with the camera
SCAN_STEP, RETRACE = 0.025, 8  # rad; the steps after which the lines are traced anew
SCAN_REACH = 0.004  # m
CHANCE = 0.15  # the support that clutter gives to any line
EVIDENCE = 1.5  # log odds for each run of line with full support
HOPELESS = 15.0  # log odds by which the other terms rule an angle out
MOST_COLOUR_ODDS, COLOUR_PATCH = (
    2.0,
    0.04,
)  # log odds that a colour is the arm's; m of a square whose colours count once
COLOUR_BINS, OTHER_COLOUR = 12, 0.3  # for each Lab channel; the say of an outline around colours that the arm lacks


@dataclass(frozen=True, eq=False)
class Matches:
    """Samples of the arm's lines, and the photo's edges beside them. It is a term of the fit."""

    contour: ArmContour
    pixels: Array  # (N, 2)
    counts: Array  # (N,)
    sigma: float  # px

    def __call__(self, view: ArmView) -> Residuals:
        pixels, jacobian = view.project(self.contour.links, self.contour.offsets)
        normals = self.contour.normals[:, None] / self.sigma
        return Residuals(np.vecdot(normals, (pixels - self.pixels)[:, None]), normals @ jacobian, OUTLIER, self.counts)


class ArmPhoto:
    """An RGB picture, in which a `view` has the arm above its shoulder about right."""

    def __init__(self, picture: Array, view: ArmView, opening: float) -> None:
        self._edges, self._opening = Edges(picture), opening
        bins = (cv2.cvtColor(picture, cv2.COLOR_RGB2Lab) * (COLOUR_BINS / 256)).astype(np.int32)
        bins, mask = bins @ COLOUR_BINS ** np.arange(3), draw_mask(view, opening, first_link=2)
        on, off = ((1 + np.bincount(bins[part], minlength=COLOUR_BINS**3)) / (1 + part.sum()) for part in (mask, ~mask))
        self._colour_odds = np.clip(np.log(on / off), -MOST_COLOUR_ODDS, MOST_COLOUR_ODDS).astype(np.float32)[bins]
        self._belonging = np.clip(on / off, OTHER_COLOUR, 1).astype(np.float32)[bins]

    def align(
        self, view: ArmView, terms: Sequence[Term], reaches: Sequence[float], first_link: int = 0
    ) -> tuple[ArmView, Matches]:
        """Fit the lines of the links from `first_link` on to edges within `reaches` metres, with the other `terms`."""
        for reach in reaches:
            contour, share = self._sample(view)
            for _ in range(2):
                view, matches = self._pull(view, terms, contour[contour.links >= first_link], share, reach)
        return view, matches

    def explore(self, view: ArmView, terms: Sequence[Term], first_link: int) -> ArmView:
        """Fit the lines of the links from one on, starting from many views that the `terms` allow. Keep the best."""
        rng = np.random.default_rng(0)
        for _ in range(GENERATIONS):
            contour, share = self._sample(view, spacing=2 * SPACING)
            contour, spread, fits = (
                contour[contour.links >= first_link],
                np.linalg.cholesky(measure_covariance(view, terms)),
                [],
            )
            for width in np.linspace(0, WIDEST_START, STARTS):
                fit = view.moved(width * spread @ rng.normal(size=view.size))
                for reach in WIDE_REACHES:
                    fit = self._pull(fit, terms, contour, share, reach, steps=2)[0]
                fits.append((EVIDENCE * share * self._support(fit, contour)[0].sum() - measure_cost(fit, terms), fit))
            view = max(fits, key=lambda one: one[0])[1]
        return view

    def scan(self, view: ArmView, joint: int, terms: Sequence[Term]) -> tuple[Array, Array]:
        """Turn a joint with the camera, and rate how well the links below it fit. Return the angles and log odds."""
        motor, steps = view.model.motors[joint], round(SCANS[joint] / SCAN_STEP)
        angles = SCAN_STEP * np.arange(-steps, steps)
        angles = angles[(view.joints[joint] + angles >= motor.lower) & (view.joints[joint] + angles <= motor.upper)]
        odds, hopeless = np.full(len(angles), -np.inf), measure_cost(view, terms) + HOPELESS
        for group in np.array_split(np.arange(len(angles)), max(len(angles) // RETRACE, 1)):
            turned = [view.orbited(joint, angle) for angle in angles[group]]
            if min(costs := [measure_cost(one, terms) for one in turned]) < hopeless:
                contour, share = self._sample(turned[len(group) // 2], joint + 1)
                supports = [self._support(one, contour[contour.links <= joint])[0] for one in turned]
                odds[group] = EVIDENCE * share * (np.array(supports) - CHANCE).sum(axis=1) - costs
                odds[group] += self._rate_colours(turned[len(group) // 2], joint)
        return angles, odds

    def rate(self, view: ArmView) -> float:
        """Rate in log odds how well all the arm's lines fit."""
        contour, share = self._sample(view)
        return EVIDENCE * share * float((self._support(view, contour)[0] - CHANCE).sum()) + self._rate_colours(view, 1)

    def compare(self, view: ArmView) -> tuple[Array, float, float]:
        """Return the lines' pixels (N, 2), their median px from an edge, and their support beyond that beside them."""
        contour = self._sample(view)[0]
        support, offsets = self._support(view, contour)
        beside = np.mean([self._support(view, contour, side)[0] for side in (-3, 3)])
        return (
            view.locate(contour.links, contour.offsets),
            float(np.median(np.abs(offsets))),
            float(support.mean() - beside),
        )

    def _rate_colours(self, view: ArmView, last_link: int) -> float:
        """Rate in log odds whether the links up to one cover colours that the rest of the arm has."""
        covered = self._colour_odds[draw_mask(view, self._opening, last_link=last_link)]
        return float(covered.sum()) / (COLOUR_PATCH * view.pixels_per_metre) ** 2

    def _sample(
        self, view: ArmView, last_link: int | None = None, spacing: float = SPACING
    ) -> tuple[ArmContour, float]:
        """Sample the arm's lines. Return them with the share of a run that each sample stands for."""
        stride = max(round(spacing * view.pixels_per_metre), 1)
        contour = trace_contour(view, self._opening, last_link)
        kept = np.random.default_rng(0).permutation(len(contour.links))[::stride]
        return contour[kept], stride / (RUN * view.pixels_per_metre)

    def _support(self, view: ArmView, contour: ArmContour, shift: float = 0.0) -> tuple[Array, Array]:
        """Rate from 0 to 1 (N,) the edge at each sample, or `shift` reaches beside it. Return its offsets too."""
        reach, normals = max(SCAN_REACH * view.pixels_per_metre, 1.0), contour.normals
        pixels = view.locate(contour.links, contour.offsets) + shift * reach * normals
        offsets, strengths = self._edges.match(pixels, normals, reach, contour.painted, self._belonging)
        return strengths * np.exp(-0.5 * (offsets / reach) ** 2), offsets

    def _pull(
        self, view: ArmView, terms: Sequence[Term], contour: ArmContour, share: float, reach: float, steps: int = 4
    ) -> tuple[ArmView, Matches]:
        """Match the samples to edges within about `reach` metres, and move the view towards them."""
        pixels, normals, scale = view.locate(contour.links, contour.offsets), contour.normals, view.pixels_per_metre
        offsets, strengths = self._edges.match(pixels, normals, max(reach * scale, 1), contour.painted, self._belonging)
        sigma = float(np.hypot(max(SHAPE_SIGMA, reach / 4) * scale, EDGE_SIGMA))
        counts = share * strengths**2 * np.where(contour.links == 0, BASE_SHARE, 1)
        matches = Matches(contour, pixels + offsets[:, None] * normals, counts, sigma)
        return solve(view, [matches, *terms], steps), matches
