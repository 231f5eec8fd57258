"""Gaussians for what shows only once an object has moved: the table under it, and gaps in the object itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy import ndimage

from real2sim.capture.exposure import sample_table, table_grid
from real2sim.capture.views import View
from real2sim.objects.convex_cover import distance_to_hull
from wmbench.core.geometry import Array
from wmbench.render.raster import rasterise
from wmbench.render.splats.gaussians import Splats, join_splats
from wmbench.render.splats.raster import draw

SIDE, MOST_VIEWS = 384, 16
# In cells:
THICK = 2.5  # above and below the plane, that hold the table's Gaussians
HEM = 3.0  # around an object, over which a patch fades out
TEXEL, GRAIN = 0.6, 4.0  # between a patch's Gaussians, and the size up to which a pattern is copied into it
SEE_THROUGH = 0.3


def inpaint_table(
    room: Splats, objects: Splats, footprints: Sequence[Array], views: Sequence[View], cell: float
) -> Splats:
    """Make the table anew under the convex hull of each set of points (N, 2), from the photos around it."""
    views, patches = _thin_views(views), []
    hidden = [cv2.erode(draw(objects, view.camera).light, np.ones((5, 5))) < 0.9 for view in views]
    for points in footprints:
        low, high = points.min(axis=0), points.max(axis=0)
        margin = np.minimum(high - low, 30 * cell) + 3 * HEM * cell
        xs, ys = (np.arange(*span, TEXEL * cell) for span in zip(low - margin, high + margin, strict=True))
        places = table_grid(xs, ys).reshape(-1, 3)
        away, colours = distance_to_hull(points, places[:, :2]) / cell, sample_table(views, xs, ys, hidden)
        unknown = (colours[..., 0].count(axis=0) < 2) | (away < 1).reshape(len(xs), -1)
        top = _inpaint(np.ma.median(colours, axis=0).filled(0).astype(np.uint8), unknown).reshape(-1, 3)
        near, size = away < 2 * HEM, np.array([0.8, 0.8, 0.05]) * TEXEL * cell
        patch = Splats.plain(places[near], size, top[near] / 255)
        patches.append(replace(patch, opacities=np.clip(2 - away[near] / HEM, 0, 0.95) ** 2))
        beside = distance_to_hull(points, room.means[:, :2]) > HEM * cell / 2
        room = room[beside | (np.abs(room.means[:, 2]) > THICK * cell)]
    return join_splats([room, *patches])


def inpaint_object(own: Splats, triangles: Array, others: Splats, views: Sequence[View]) -> Splats:
    """Add Gaussians on an object's shape (F, 3, 3) where it is seen through. A fit may leave that to the table."""
    for view in _thin_views(views):
        camera = view.camera
        depth = rasterise((triangles - camera.position) @ camera.rotation, camera)[1]
        inside = cv2.erode(np.isfinite(depth).astype(np.uint8), np.ones((5, 5))) > 0
        covered = draw(own, camera).light < SEE_THROUGH
        gaps = inside & ndimage.binary_fill_holes(covered) & ~covered & (draw(others, camera, depth).light > 0.9)
        points, sizes = camera.position + camera.pixel_rays()[gaps] * depth[gaps, None], depth[gaps, None] / camera.fx
        own = join_splats([own, Splats.plain(points, sizes, view.picture[gaps] / 255, 0.8)])
    return own


def _thin_views(views: Sequence[View]) -> list[View]:
    return [view.fitted(SIDE) for view in views[:: -(len(views) // -MOST_VIEWS)]]


def _inpaint(picture: Array, unknown: Array) -> Array:
    """Inpaint a picture with the shades from around, and the grain of the most usual block of what is known."""
    smooth = cv2.inpaint(picture, unknown.astype(np.uint8), 5, cv2.INPAINT_TELEA).astype(np.float32)
    shades = cv2.GaussianBlur(smooth, (0, 0), GRAIN / TEXEL)
    side, grain = round(3 * GRAIN / TEXEL), smooth - shades
    corners = np.ndindex(len(picture) // side, picture.shape[1] // side)
    boxes = [np.s_[x * side : (x + 1) * side, y * side : (y + 1) * side] for x, y in corners]
    known = sorted((grain[box] for box in boxes if not unknown[box].any()), key=np.std)
    usual = known[len(known) // 5 : len(known) // 2 + 1]
    for number, box in enumerate(boxes if usual else []):
        shades[box] += usual[np.random.default_rng(number).integers(len(usual))]
    return np.where(unknown[..., None], shades, picture).clip(0, 255)
