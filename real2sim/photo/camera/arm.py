"""The camera, its focal length and the joints, from one picture of an arm."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.signal import find_peaks
from scipy.special import softmax

from real2sim.photo.camera.arm_contour import draw_mask
from real2sim.photo.camera.arm_edges import ArmPhoto
from real2sim.photo.camera.arm_keypoints import INLIER, fit_keypoints
from real2sim.photo.camera.arm_priors import list_bounds, list_habits, square_to_room
from real2sim.photo.camera.arm_view import JOINTS, ArmView
from real2sim.photo.camera.estimate import PARAMETERS, POSITION, ROTATION, TABLE, CameraEstimate
from real2sim.photo.camera.lines import Lines, find_lines, follow_lines
from real2sim.photo.camera.priors import Lens
from real2sim.photo.camera.solver import ROOM, Term, measure_cost, measure_covariance, mix_covariance, solve
from wmbench.core.geometry import Array, cross
from wmbench.core.robot.model import RobotModel
from wmbench.core.robot.robot import Robot

LEAST_INLIERS = 0.5  # share of the keypoints
# Of the arm's lines with the photo's edges, beyond chance. Right fits have had 0.3 to 0.6, and wrong ones up to 0.2.
LEAST_AGREEMENT, PLAIN_AGREEMENT = 0.25, 0.3
LEAST_STRETCH, STRETCH_SIGMA = 0.015, 0.15  # logarithms of fy / fx: the least that is looked into, and its prior
STRETCH_GAIN = 0.04  # of agreement, without which pixels stay square
KEYPOINT_BIAS = 2.0  # widens their sigmas beside the edges, since the networks err alike in every view of a picture
FINE, LAST = (0.005, 0.003), (0.003, 0.003)  # m within which edges are matched, round by round
MOST_RIVALS, RIVAL_WITHIN, RIVALS_APART = 3, 8.0, 6  # leans of the column that are followed up; log odds; scan steps
PLAIN_ROOM = 2.0  # log odds from which the room's lines are believed
OPEN = 0.9  # of the widest opening, from which fingers count as fully open
MISMATCH = 2.0  # widens the sigmas, since an arm differs from its meshes, and a lens from a pinhole, all along a link
ON_AXIS = 0.05  # m from the base's axis, within which a hand has no bearing
TABLE_SIGMA = 0.15  # m between a table and the plane of the base


@dataclass(frozen=True, eq=False)
class _Candidate:
    view: ArmView
    odds: float
    covariance: Array  # of a step from the view
    bearing_variance: float  # rad^2 of the first joint, by the other angles at which the base fits
    measured: list[Term]  # the arm's edges and the room's lines


@dataclass(frozen=True, eq=False)
class _Fit:
    estimate: CameraEstimate
    agreement: float
    stretch: float  # the logarithm of fy / fx that would fit its edges best


def fit_arm(extractor: Any, picture: Array, lens: Lens, model: RobotModel) -> CameraEstimate | None:
    """Fit a camera and an arm to an RGB picture, or return None if it shows no such arm.

    The table is taken as the plane of the base, with a wide sigma: an arm tells nothing of it.
    """
    square = _fit(extractor, picture, lens, model)
    if square and square.agreement > PLAIN_AGREEMENT and abs(square.stretch) < LEAST_STRETCH:
        return square.estimate
    # Video models often squeeze their first frame to another aspect.
    stretched = _fit(extractor, picture, replace(lens, stretch_sigma=STRETCH_SIGMA), model)
    needed = max(LEAST_AGREEMENT, square.agreement + STRETCH_GAIN if square else 0)
    if stretched and stretched.agreement > needed:
        return stretched.estimate
    return square.estimate if square and square.agreement > LEAST_AGREEMENT else None


def _fit(extractor: Any, picture: Array, lens: Lens, model: RobotModel) -> _Fit | None:
    if (found := fit_keypoints(extractor, picture, lens, model)) is None:
        return None
    view, seen, opening = found
    if np.mean(seen.misses(view) < INLIER) < LEAST_INLIERS:
        return None
    opening = model.gripper.max_opening if opening > OPEN * model.gripper.max_opening else opening
    bounds: list[Term] = [replace(seen, sigmas=KEYPOINT_BIAS * seen.sigmas), *list_bounds(lens)]
    photo, terms = ArmPhoto(picture, view, opening), [*bounds, *list_habits()]
    view = photo.align(photo.explore(view, terms, first_link=2), terms, FINE[:1], first_link=2)[0]
    angles, odds = photo.scan(view, 1, terms)
    peaks, _ = find_peaks(np.append(-np.inf, [*odds, -np.inf]), odds.max() - RIVAL_WITHIN, distance=RIVALS_APART)
    leans = [view.orbited(1, angles[peak]) for peak in sorted(peaks - 1, key=lambda peak: -odds[peak])[:MOST_RIVALS]]
    lines = find_lines(picture, draw_mask(leans[0], opening))
    candidates = sorted((_follow_up(lean, photo, lines, bounds) for lean in leans), key=lambda one: -one.odds)
    outline, residual, agreement = photo.compare(candidates[0].view)
    free = [*candidates[0].measured, *list_bounds(replace(lens, stretch_sigma=STRETCH_SIGMA))]
    camera = solve(candidates[0].view, free, 4).camera
    estimate = replace(_summarise(candidates, opening), outline=outline, residual=residual)
    return _Fit(estimate, agreement, float(np.log(camera.fy / camera.fx)))


def _follow_up(view: ArmView, photo: ArmPhoto, lines: Lines, bounds: Sequence[Term]) -> _Candidate:
    """Find the turn of the base under a column that leans as in `view`, and fit everything together."""
    terms = [*bounds, *list_habits()]
    view, matches = photo.align(view, terms, FINE[:1], first_link=1)
    view, room = follow_lines(view, lines, [matches, *terms])
    square = [square_to_room] if lines.rate(view) > PLAIN_ROOM and room.level else []
    angles, odds = photo.scan(view, 0, [*terms, *square])
    turn = angles[odds.argmax()]
    view, matches = photo.align(view.orbited(0, turn), [room, *terms, *square], FINE)
    view, room = follow_lines(view, lines, [matches, *terms, *square])
    view, matches = photo.align(view, [room, *terms, *square], LAST)
    rating = photo.rate(view) + lines.rate(view) - measure_cost(view, terms)
    covariance = MISMATCH**2 * measure_covariance(view, [matches, room, *bounds])
    return _Candidate(view, rating, covariance, float(softmax(odds) @ (angles - turn) ** 2), [matches, room])


def _summarise(candidates: Sequence[_Candidate], opening: float) -> CameraEstimate:
    """Take the best candidate, with a covariance that leaves out a turn of everything about the base's axis."""
    best, view = candidates[0], candidates[0].view
    # Turning the camera, the arm and the objects together makes the same twin, so errors are counted from the hand.
    axes, origins, hand = view.link_poses[1:-1, :3, 2], view.link_poses[1:-1, :3, 3], view.link_poses[-1, :3, 3]
    orbit, bearing = np.zeros((2, view.size))  # the step of such a turn, and how far any step turns the hand
    orbit[POSITION], orbit[ROTATION] = cross(axes[0], view.camera.position - origins[0]), axes[0]
    orbit[JOINTS.start] = 1.0
    moves = cross(axes, hand - origins)
    bearing[JOINTS] = moves @ moves[0] / (moves[0] @ moves[0] + ON_AXIS**2)
    bearing[JOINTS.start] = 1.0
    rivals = [one.view.orbited(0, view.joints[0] - one.view.joints[0]) for one in candidates]
    whole = mix_covariance(best.covariance, rivals, [one.odds for one in candidates])
    relative = (keep := np.eye(view.size) - np.outer(orbit, bearing)) @ whole @ keep.T

    covariance, slopes = np.zeros((PARAMETERS, PARAMETERS)), np.zeros((view.model.dof, PARAMETERS))
    covariance[:ROOM, :ROOM], covariance[TABLE, TABLE] = relative[:ROOM, :ROOM], TABLE_SIGMA**2
    slopes[:, :ROOM] = np.linalg.solve(relative[:ROOM, :ROOM], relative[:ROOM, JOINTS]).T
    turn = float(np.sqrt(bearing @ whole @ bearing + best.bearing_variance))
    arm = Robot(view.joints, opening, model=view.model)
    return CameraEstimate(view.camera, 0.0, covariance, "robot", arm, joint_slopes=slopes, turn_sigma=turn)
