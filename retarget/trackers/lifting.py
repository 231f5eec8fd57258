"""From a hand's pixels and its shape to keypoints in the camera's frame. A hand that is NaN stays so."""

from __future__ import annotations

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_from_vector


def own_frame(camera: Camera) -> Camera:
    """Make a camera's own frame its world."""
    return camera.seen_from(camera.world_from_camera)


def box_centre(pixels: Array) -> Array:
    """Find the middle (..., 2) of the box around pixels (..., 21, 2)."""
    return (pixels.min(axis=-2) + pixels.max(axis=-2)) / 2


def camera_from_crop(pixels: Array, camera: Camera) -> Array:
    """Find the least rotations (..., 3, 3) that turn the optical axis towards hands at `pixels` (..., 21, 2).

    A network that is shown only a crop cannot know where in the picture it was cut. It takes the line of sight for
    the optical axis, so it turns a hand at the picture's edge by half the field of view.
    """
    rays = np.nan_to_num(own_frame(camera).rays(box_centre(pixels)))
    axes = np.cross([0.0, 0.0, 1.0], rays).reshape(-1, 3)
    tangent = np.maximum(np.linalg.norm(axes, axis=-1, keepdims=True), 1e-12)
    return rotation_from_vector(axes / tangent * np.arctan(tangent)).reshape(*rays.shape, 3)


def lift(pixels: Array, shape: Array, camera: Camera) -> Array:
    """Lift `pixels` (..., 21, 2) along their rays to points (..., 21, 3), at the depths of the best-fitting `shape`.

    The shape (..., 21, 3) is in the camera's axes, with any origin. It is moved but never turned. A hand that would
    not lie in front of the camera becomes NaN.
    """
    rays = own_frame(camera).rays(pixels)
    # A shift t puts a point p on the ray r if p.xy + t.xy = r.xy (p.z + t.z). Centring removes t.xy.
    spread, rest = centred(rays[..., :2]), centred(shape[..., :2] - rays[..., :2] * shape[..., 2:])
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = (spread * rest).sum(axis=(-1, -2)) / (spread**2).sum(axis=(-1, -2))
    depths = shape[..., 2:] + distance[..., None, None]
    return np.where((depths > 0).all(axis=-2, keepdims=True), rays * depths, np.nan)


def centred(points: Array) -> Array:
    return points - points.mean(axis=-2, keepdims=True)
