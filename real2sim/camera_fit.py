"""Finding and refining a camera from points on the arm, whose places a log gives and whose pixels a video shows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
from scipy.optimize import least_squares

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, invert, rotation_from_vector, transform

INLIER = 0.015  # share of the picture's width
LONGEST_LAG = 0.6  # s
FIELDS_OF_VIEW = np.radians(np.linspace(30, 120, 10))  # across the picture
LEAST_INLIERS = 30
MOST_ZOOM, MOST_STRETCH = 1.5, 0.3  # logarithms; videos are often resized to another aspect
PARTS = 4  # of a video, each of which is left out once to see how far the camera depends on it

Points = Callable[[float], Array]  # the keypoints (T, K, 3) for a lag; NaN where one has no clear name


def guess_camera(size: tuple[int, int], points: Array, seen: Array) -> Camera | None:
    """Find the pose and focal length that put most `points` (..., 3) near their pixels `seen` (..., 2), by RANSAC."""
    points = np.broadcast_to(points, (*seen.shape[:-1], 3))
    known = np.isfinite(seen).all(axis=-1) & np.isfinite(points).all(axis=-1)
    points, seen, (width, height) = points[known], seen[known], size
    best, most = None, float(LEAST_INLIERS)
    for focal in width / 2 / np.tan(FIELDS_OF_VIEW / 2) if len(seen) > LEAST_INLIERS else ():
        lens = Camera(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2, np.eye(4))
        found, turn, shift, _ = cv2.solvePnPRansac(
            points, seen, lens.matrix, None, None, None, False, 1000, INLIER * width, flags=cv2.SOLVEPNP_SQPNP
        )
        if found:
            camera = replace(lens, world_from_camera=invert(transform(shift[:, 0], rotation_from_vector(turn[:, 0]))))
            misses = np.linalg.norm(camera.project(points) - seen, axis=1) / (INLIER * width)
            if (support := np.maximum(1 - misses**2, 0).sum()) > most:
                best, most = camera, support
    return best


def refine_camera(
    camera: Camera, lag: float, points: Points, seen: Array, zoom: bool, stretch: bool
) -> tuple[Camera, float, float]:
    """Fit the pose and the lag to the pixels and sigmas `seen` (T, K, 3). Return them with a residual in px.

    That is the median of the surer half of the points. With `zoom` the focal length is fitted too, and with
    `stretch` the pixels' aspect.
    """

    def adjust(values: Array) -> Camera:
        pose = transform(camera.position + values[:3], rotation_from_vector(values[3:6]) @ camera.rotation)
        across, down = np.exp(values[7] * zoom + values[8] * stretch * np.array([0, 1])).tolist()
        return replace(camera, fx=camera.fx * across, fy=camera.fy * down, world_from_camera=pose)

    def reproject(places: Array, speeds: Array, seen: Array, values: Array) -> Array:
        return ((adjust(values).project(places + values[6] * speeds) - seen[:, :2]) / seen[:, 2:]).ravel()

    values, step = np.array([0, 0, 0, 0, 0, 0, lag, 0, 0]), 0.025
    limit = np.array([*[np.inf] * 6, LONGEST_LAG, MOST_ZOOM, MOST_STRETCH])
    for tolerance in (8, 2, 1, 1):
        # A point's name may change with the lag, so its path is taken as straight around that of the last pass.
        lag = float(values[6])
        places, speeds = points(lag), (points(lag + step) - points(lag - step)) / (2 * step)
        known = np.isfinite(seen).all(axis=-1) & np.isfinite(places + speeds).all(axis=-1)
        residuals = partial(reproject, (places - lag * speeds)[known], speeds[known], seen[known])
        values = least_squares(residuals, values, bounds=(-limit, limit), loss="cauchy", f_scale=tolerance).x
    sigmas = seen[known, 2]
    misses = np.hypot(*residuals(values).reshape(-1, 2).T) * sigmas
    return adjust(values), float(values[6]), float(np.median(misses[sigmas <= np.median(sigmas)]))


def estimate_sigmas(refine: Callable[[Array], Camera], seen: Array) -> tuple[float, float]:
    """Estimate the standard errors of the position, in m, and of the focal length, as a share, by the jackknife.

    Whole parts of the video are left out, since neighbouring frames err together. `refine` fits a camera to pixels.
    """
    frames = np.flatnonzero(np.isfinite(seen).any(axis=(1, 2)))
    masks = (np.isin(np.arange(len(seen)), part)[:, None, None] for part in np.array_split(frames, PARTS))
    cameras = [refine(np.where(mask, np.nan, seen)) for mask in masks]
    variances = (PARTS - 1) * np.var([[*one.position, np.log(one.fx)] for one in cameras], axis=0)
    return float(np.sqrt(variances[:3].sum())), float(np.sqrt(variances[3]))
