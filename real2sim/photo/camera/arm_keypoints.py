"""A first camera and joints, from the keypoints that the inverse dynamics model finds in one picture."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from real2sim.photo.camera.arm_priors import list_bounds, list_habits
from real2sim.photo.camera.arm_view import ArmView
from real2sim.photo.camera.priors import Lens
from real2sim.photo.camera.solver import Residuals, Term, measure_cost, solve
from wmbench.core.geometry import Array, invert, rotation_from_vector, transform
from wmbench.core.robot.kinematics import attached_points
from wmbench.core.robot.model import RobotModel
from wmbench.core.robot.robot import Robot

LEAST_POINTS = 9
SIZES_TRIED, GUESSES, GUESSES_REFINED = 2, 150, 8
WIDEST_GUESS = 1.0  # rad from home, as a sigma
OUTLIER = 2.0  # sigmas
SHARED_ERROR = 1.5  # widens the networks' sigmas, since neighbouring keypoints err together
ROUNDS = 2
INLIER = 0.025  # m


@dataclass(frozen=True, eq=False)
class Keypoints:
    """Points of the arm, and where they were seen. It is a term of the fit."""

    links: Array  # (K,)
    offsets: Array  # (K, 3) m in their links
    pixels: Array  # (K, 2)
    sigmas: Array  # (K,) px

    def __call__(self, view: ArmView) -> Residuals:
        pixels, jacobian = view.project(self.links, self.offsets)
        sigmas = self.sigmas[:, None]
        return Residuals((pixels - self.pixels) / sigmas, jacobian / sigmas[..., None], OUTLIER, SHARED_ERROR**-2)

    def misses(self, view: ArmView) -> Array:
        """Measure how many metres (K,) from where they were seen the view puts the points."""
        points = attached_points(view.link_poses, self.links, self.offsets)
        scales = view.camera.fx / np.linalg.norm(points - view.camera.position, axis=1)
        return np.linalg.norm(view.camera.project(points) - self.pixels, axis=1) / scales


def fit_keypoints(
    extractor: Any, picture: Array, lens: Lens, model: RobotModel
) -> tuple[ArmView, Keypoints, float] | None:
    """Find the arm, and return its view, its keypoints and the fingers' opening in m. Or None, if too few are seen."""
    sizes = [Keypoints(*found) for found in extractor.search_picture(picture, lens.camera(np.eye(4)), model)]
    sizes = sorted((one for one in sizes if len(one.links) >= LEAST_POINTS), key=_vagueness)[:SIZES_TRIED]
    fits = [_look_closely(extractor, picture, lens, view) for seen in sizes if (view := _search(seen, lens, model))]
    return max(filter(None, fits), key=lambda fit: count_inliers(*fit[:2]), default=None)


def count_inliers(view: ArmView, seen: Keypoints) -> float:
    return float(np.maximum(1 - (seen.misses(view) / INLIER) ** 2, 0).sum())


def _vagueness(seen: Keypoints) -> float:
    """Rate detections by their sigmas beside their spread. An arm at the wrong size is seen vaguely, or in part."""
    return float(1 / np.sum(np.linalg.norm(seen.pixels.std(axis=0)) / seen.sigmas))


def _search(seen: Keypoints, lens: Lens, model: RobotModel) -> ArmView | None:
    """Fit the camera to many guesses at the joints, and refine the best."""
    spreads = np.linspace(0, WIDEST_GUESS, GUESSES)[:, None] * np.random.default_rng(0).normal(
        size=(GUESSES, model.dof)
    )
    spreads[:, 0] = 0  # it only turns the camera
    guesses, views = np.clip(model.home + spreads, model.lower, model.upper), []
    matrix = lens.camera(np.eye(4)).matrix
    for joints, points in zip(
        guesses, attached_points(model.link_poses(guesses), seen.links, seen.offsets), strict=True
    ):
        found, turn, shift = cv2.solvePnP(points.copy(), seen.pixels, matrix, None, flags=cv2.SOLVEPNP_SQPNP)
        if found:
            pose = invert(transform(shift[:, 0], rotation_from_vector(turn[:, 0])))
            views.append(ArmView(lens.camera(pose), joints, model))
    priors = [*list_bounds(replace(lens, sigma=min(lens.sigma, 0.1))), *list_habits()]
    loose = replace(seen, sigmas=4 * seen.sigmas)
    views = sorted(views, key=lambda view: loose(view).cost)[:GUESSES_REFINED]
    fits = [solve(solve(view, [loose, *priors], 8, 0.1), [seen, *priors], 12, 0.1) for view in views]
    return min(fits, key=lambda view: measure_cost(view, [seen, *priors]), default=None)


def _look_closely(extractor: Any, picture: Array, lens: Lens, view: ArmView) -> tuple[ArmView, Keypoints, float] | None:
    """Show the networks the arm and the hand at their own scales, and fit again."""
    opening = view.model.gripper.max_opening
    for _ in range(ROUNDS):
        found, arm = extractor.sight_arm(picture, view.camera, Robot(view.joints, opening, model=view.model))
        if len((seen := Keypoints(*found)).links) < LEAST_POINTS:
            return None
        terms: list[Term] = [seen, *list_bounds(lens), *list_habits()]
        view, opening = replace(view, joints=arm.joints), arm.opening
        view = solve(solve(view, [replace(seen, sigmas=4 * seen.sigmas), *terms[1:]], 6, 0.1), terms, 20)
    return view, seen, opening
