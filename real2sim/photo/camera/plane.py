"""The camera from points of known places on the table: the corners of a sheet, a rectangle or our board."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import least_squares

from real2sim.photo.camera.estimate import PARAMETERS, POSITION, TABLE, CameraEstimate, Source
from real2sim.photo.camera.lines import Lines, follow_lines
from real2sim.photo.camera.priors import Lens, level_camera
from real2sim.photo.camera.solver import ROOM, Residuals, View, measure_cost, measure_covariance, mix_covariance, solve
from wmbench.core.geometry import Array, invert, rotation_about_z, rotation_from_vector, transform

MOST_COUNTED = 6  # points that all are worth, since a lens's distortion and a page's curl are common to them
SCALE_SIGMA = 0.004  # share by which paper is cut, printed or measured to another size
MOST_MISFIT = 7.0  # log odds; beyond them the points are not those of such a shape
ZOOMS = (-1.5, 0, 1.5)  # sigmas of the lens, from which fits start


@dataclass(frozen=True, eq=False)
class Marks:
    """Points on the table, and their pixels. It is a term of the fit."""

    name: str  # of what they are on, as in a sentence
    points: Array  # (N, 3) m about their middle, with z at 0
    pixels: Array  # (N, 2)
    sigmas: Array  # (N,) px

    def __call__(self, view: View) -> Residuals:
        (pixels, jacobian), sigmas = view.project_points(self.points), self.sigmas[:, None]
        counts = min(MOST_COUNTED / len(pixels), 1.0)
        return Residuals((pixels - self.pixels) / sigmas, jacobian / sigmas[..., None], counts=counts)


def fit_plane(
    readings: Sequence[Marks], lens: Lens, lines: Lines, source: Source
) -> tuple[CameraEstimate, Marks] | None:
    """Fit a camera to the likeliest of several readings of one shape, or return None if none fits."""
    fits = [(view, marks) for marks in readings for view in _fit_poses(marks, lens)]
    fits = [(view, marks) for view, marks in fits if measure_cost(view, [marks, lens]) < MOST_MISFIT]
    if not fits:
        return None
    costs = [measure_cost(view, [marks, lens, level_camera]) for view, marks in fits]
    fits, costs = [fits[index] for index in np.argsort(costs)], sorted(costs)
    view, marks = fits[0]
    rivals = [_face_x(one)[0] for one, _ in fits]
    view, room = follow_lines(view, lines, [marks, lens, level_camera])
    spread = measure_covariance(view, [marks, lens, room])
    spread[POSITION, POSITION] += SCALE_SIGMA**2 * np.outer(view.camera.position, view.camera.position)
    residual = float(np.median(np.linalg.norm(view.camera.project(marks.points) - marks.pixels, axis=1)))

    view, turn = _face_x(view)
    rotate = block_diag(turn, turn, np.eye(view.size - 6))
    covariance = np.zeros((PARAMETERS, PARAMETERS))
    covariance[:ROOM, :ROOM] = mix_covariance(rotate @ spread @ rotate.T, rivals, np.negative(costs))[:ROOM, :ROOM]
    camera = view.camera.seen_from(transform(view.camera.position * (1, 1, 0)))
    return CameraEstimate(camera, 0.0, covariance, source, residual=residual), marks


def _fit_poses(marks: Marks, lens: Lens) -> list[View]:
    """Fit both poses from which a plane looks nearly the same, with several lenses. Keep those that differ."""
    views: list[View] = []
    for zoom in ZOOMS:
        camera = lens.camera(np.eye(4), lens.focal * np.exp(zoom * lens.sigma))
        _, turns, shifts, _ = cv2.solvePnPGeneric(
            marks.points, marks.pixels, camera.matrix, None, flags=cv2.SOLVEPNP_IPPE
        )
        for turn, shift in zip(turns, shifts, strict=True):
            if np.isfinite(pose := invert(transform(shift[:, 0], rotation_from_vector(turn[:, 0])))).all():
                view = solve(View(replace(camera, world_from_camera=pose)), [marks, lens, level_camera], 40, 1e-3)
                apart = (np.abs(view.camera.rotation - other.camera.rotation).max() for other in views)
                if view.camera.position[2] > 0 and min(apart, default=1) > 0.01:
                    views.append(view)
    return views


def _face_x(view: View) -> tuple[View, Array]:
    """Turn the world so that x runs away from the camera. Return the view in it, and that rotation."""
    right = view.camera.rotation[:, 0]
    turn = rotation_about_z(-float(np.arctan2(right[0], -right[1])))
    return View(view.camera.seen_from(transform(rotation=turn.T))), turn


def set_table(estimate: CameraEstimate, readings: Sequence[Marks]) -> tuple[CameraEstimate, Marks] | None:
    """Find the table's height under a known camera, from the size at which a shape appears. None if none fits."""
    directions = replace(estimate, covariance=estimate.covariance * (np.arange(PARAMETERS) != TABLE)).directions

    def fit(marks: Marks) -> tuple[float, Array, Array]:
        def residuals(values: Array) -> Array:
            camera = estimate.moved(directions @ values[4:]).camera
            points = marks.points @ rotation_about_z(values[3]).T + values[:3]
            misses = (camera.project(points) - marks.pixels) / marks.sigmas[:, None]
            return np.append(misses * min(MOST_COUNTED / len(points), 1) ** 0.5, values[4:])

        rays = estimate.camera.rays(marks.pixels)
        flat = rays[:, :2] / np.maximum(-rays[:, 2:], 1e-3) @ (1, 1j)  # on a plane 1 m below the camera
        known = (marks.points[:, :2] - marks.points[:, :2].mean(axis=0)) @ (1, 1j)
        factor = np.vdot(known, flat - flat.mean()) / np.vdot(known, known)
        middle = estimate.camera.position + np.array([flat.mean().real, flat.mean().imag, -1]) / abs(factor)
        found = least_squares(residuals, [*middle, np.angle(factor), *np.zeros(directions.shape[1])], x_scale="jac")
        return found.cost, found.x, found.jac

    (cost, values, jacobian), marks = min(((fit(marks), marks) for marks in readings), key=lambda one: one[0][0])
    if cost > MOST_MISFIT:
        return None
    to_step = np.hstack([np.zeros((PARAMETERS, 4)), directions])
    to_step[TABLE, 2] = 1.0
    covariance = to_step @ np.linalg.pinv(jacobian.T @ jacobian) @ to_step.T
    covariance[TABLE, TABLE] += (SCALE_SIGMA * (estimate.camera.position[2] - values[2])) ** 2
    return replace(replace(estimate, table_height=0.0).moved(to_step @ values), covariance=covariance), marks
