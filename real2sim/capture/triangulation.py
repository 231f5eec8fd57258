"""Points in space, from their pixels in views whose cameras are known."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from real2sim.capture.views import View
from wmbench.core.geometry import Array

FEATURES, CONTRAST, RATIO = 2000, 0.01, 0.85
MOST_RESIDUAL = 1.0  # px between two rays
LEAST_ANGLE = 0.05  # rad between them
NEIGHBOURS = 2


def intersect_rays(origins: Array, rays: Array, weights: Array | float = 1.0) -> Array:
    """Find the points (..., 3) that are nearest to lines (..., N, 3)."""
    unit = rays / np.linalg.norm(rays, axis=-1, keepdims=True)
    across = (np.eye(3) - unit[..., None] * unit[..., None, :]) * np.asarray(weights)[..., None, None]
    return (np.linalg.pinv(across.sum(axis=-3)) @ (across @ origins[..., None]).sum(axis=-3))[..., 0]


def triangulate_features(views: Sequence[View]) -> Array:
    """Triangulate points (N, 3) from the SIFT features of neighbouring views."""
    sift, matcher = cv2.SIFT.create(FEATURES, contrastThreshold=CONTRAST), cv2.BFMatcher()
    features = [sift.detectAndCompute(cv2.cvtColor(view.picture, cv2.COLOR_RGB2GRAY), None) for view in views]
    positions, found = np.array([view.camera.position for view in views]), [np.empty((0, 3))]
    apart = np.linalg.norm(positions[:, None] - positions, axis=-1)
    nearest = np.argsort(np.where(apart > LEAST_ANGLE * apart.mean(), apart, np.inf), axis=1)[:, :NEIGHBOURS]
    for a, b in sorted({(min(one, other), max(one, other)) for one, others in enumerate(nearest) for other in others}):
        (ours, our_descriptors), (theirs, their_descriptors) = features[a], features[b]
        twos = matcher.knnMatch(our_descriptors, their_descriptors, k=2) if min(len(ours), len(theirs)) > 1 else []
        clear = [best for best, second in twos if best.distance < RATIO * second.distance]
        pixels = np.array([(ours[one.queryIdx].pt, theirs[one.trainIdx].pt) for one in clear]).reshape(-1, 2, 2)
        found.append(_triangulate((views[a], views[b]), pixels))
    return np.concatenate(found)


def _triangulate(views: tuple[View, View], pixels: Array) -> Array:
    rays = np.stack([view.camera.rays(own) for view, own in zip(views, pixels.swapaxes(0, 1), strict=True)], axis=1)
    points = intersect_rays(np.array([view.camera.position for view in views]), rays)
    inliers = np.linalg.norm(np.cross(rays[:, 0], rays[:, 1]), axis=1) > LEAST_ANGLE
    for view, own in zip(views, pixels.swapaxes(0, 1), strict=True):
        inliers &= np.linalg.norm(view.camera.project(points) - own, axis=1) < MOST_RESIDUAL
        inliers &= (points - view.camera.position) @ view.camera.rotation[:, 2] > 0
    return points[inliers]
