"""The outlines of objects in a picture, drawn without GL."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply
from wmbench.core.scene.cloth import Cloth
from wmbench.core.scene.scene import Body, Model
from wmbench.core.scene.shapes import Crate, Vessel

CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_RING = np.stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES], axis=1)
_FRACTION_BITS = 4  # of the pixel coordinates that OpenCV draws with


def convex_pieces(model: Model) -> list[Array]:
    """List sets of points (K, 3) in the object's frame, whose convex hulls make up its outside, with hollows filled."""
    found = []
    for part in model.parts:
        if isinstance(part, Vessel):
            rings = [_RING * radius + (0, 0, z) for radius, z in zip(part.radii, part.heights, strict=True)]
            found.append(np.concatenate(rings) + part.at)
        elif isinstance(part, Crate):
            found.append((CORNERS + np.array([0, 0, 1])) * part.size / 2 + part.at)
        else:
            found += [solid.corners() for solid in part.primitives()]
    return found


def lever_arm(body: Body) -> float:
    """Measure the metres that the object's furthest point moves for each unit of its joint."""
    if not body.model.hinge:
        return 1.0
    return float(body.model.hinge.reach(np.concatenate(convex_pieces(body.model))).max())


def start_centre(body: Body) -> Array:
    return apply(body.pose(), body.model.bounds().mean(axis=0))


def start_pieces(thing: Body | Cloth) -> list[Array]:
    """List the `convex_pieces` of a rigid object or a cloth in the world, as it starts."""
    if isinstance(thing, Cloth):
        return [thing.points().reshape(-1, 3)]
    return [apply(thing.pose(), piece) for piece in convex_pieces(thing.model)]


def fill_hulls(outlines: Iterable[Array], shape: tuple[int, ...]) -> Array:
    """Draw the mask (H, W) of the convex hulls of sets of pixels (K, 2)."""
    mask = np.zeros(shape, np.uint8)
    for pixels in outlines:
        hull = cv2.convexHull(np.round(pixels.clip(-1e4, 1e4) * 2**_FRACTION_BITS).astype(np.int32))
        cv2.fillConvexPoly(mask, hull, 1, shift=_FRACTION_BITS)
    return mask.view(bool)


def silhouette(camera: Camera, solids: Iterable[Array]) -> Array:
    """Draw the mask (H, W) of the convex hulls of sets of world points (K, 3)."""
    return fill_hulls(map(camera.project, solids), (camera.height, camera.width))


def dilate(mask: Array, by: int) -> Array:
    """Grow a mask `by` so many pixels all round, or erode it if that is negative."""
    kernel = np.ones((2 * abs(by) + 1,) * 2, np.uint8)
    return (cv2.dilate if by > 0 else cv2.erode)(mask.view(np.uint8), kernel).view(bool)


def pixels_per_metre(camera: Camera, points: Array) -> Array:
    """Compute the picture's scale (...) at world points (..., 3)."""
    depth = (points - camera.position) @ camera.rotation[:, 2]
    return np.sqrt(camera.fx * camera.fy) / np.maximum(depth, 0.05)
