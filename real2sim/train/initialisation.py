"""The first Gaussians, from a coarse depth map of each view. Sparse points alone leave plain things without any.

A pixel's depth is that of the plane through which its neighbouring views look most alike. The planes face the camera
or lie level with the table, which wins where nothing tells.
"""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from scipy import ndimage

from real2sim.capture.exposure import equalise_exposure
from real2sim.capture.views import View, pick_evenly
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.render.splats.gaussians import Splats

SIDE, MOST_VIEWS, NEIGHBOURS, AGREEING = 160, 16, 6, 3
HEIGHTS = np.concatenate([[0], np.geomspace(0.008, 0.45, 32)])  # in the cameras' distance
DEPTHS = 1 / np.linspace(1 / 8, 1 / 0.5, 28)
WORST = 40.0  # of 255; the difference that an occlusion costs
UNSEEN = (4.0, 20.0)  # what a place outside the other picture costs: on the table, and on another plane
OFF_TABLE, NEARNESS = 1.5, 0.5  # what another plane costs; and more, for each unit of its inverse depth
IN_FRONT, MOST_AGAINST = 0.9, 0.3  # a seed is dropped if it is at this share of the depth that so many views see
OPACITY, TABLE_OPACITY, FLAT = 0.5, 0.95, 0.1
_WARP = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


def seed_gaussians(views: Sequence[View], count: int) -> Splats:
    """Seed about `count` Gaussians, in the ground frame."""
    small = equalise_exposure([view.fitted(SIDE) for view in views], 1.0)
    chosen = pick_evenly(small, MOST_VIEWS)
    maps = [_sweep_planes(view, _find_neighbours(view, small, NEIGHBOURS)) for view in chosen]
    pairs = list(zip(chosen, maps, strict=True))
    points = np.concatenate([view.camera.points(depth).reshape(-1, 3) for view, depth in pairs])
    pixel = np.concatenate([depth.ravel() / view.camera.fx for view, depth in pairs])
    colours = np.concatenate([view.picture.reshape(-1, 3) for view in chosen]) / 255
    gaps = np.array([_compare_depths(view.camera, depth, points) for view, depth in pairs])
    kept = np.flatnonzero((gaps < IN_FRONT).sum(axis=0) <= MOST_AGAINST * np.isfinite(gaps).sum(axis=0))
    kept = np.random.default_rng(0).permutation(kept)
    for spacing in 1.15 ** np.arange(40):
        cells = spacing * 2.0 ** np.round(np.log2(pixel[kept]))
        keys = np.column_stack([np.rint(points[kept] / cells[:, None]), np.log2(cells / spacing)]).astype(np.int64)
        first = np.unique(keys @ (1, 1 << 16, 1 << 32, 1 << 48), return_index=True)[1]
        if len(first) <= count:
            break
    made = Splats.plain(points[kept[first]], 0.6 * cells[first, None], colours[kept[first]], OPACITY)
    on_table = np.abs(made.means[:, 2]) < HEIGHTS[1] / 2
    made.scales[on_table, 2] *= FLAT
    made.opacities[on_table] = TABLE_OPACITY
    return made


def _find_neighbours(view: View, views: Sequence[View], count: int) -> list[View]:
    """Find the nearest views that were taken from another spot."""
    apart = np.array([np.linalg.norm(other.camera.position - view.camera.position) for other in views])
    return [views[index] for index in np.argsort(apart) if apart[index] > 0.1 * apart.mean()][:count]


def plane_depth(camera: Camera, height: float = 0.0) -> Array:
    """Compute the depth (H, W) of a level plane, which is infinite where it is not seen."""
    with np.errstate(divide="ignore", invalid="ignore"):
        depth = (height - camera.position[2]) / camera.pixel_rays()[..., 2]
    return np.where(depth > 0, depth, np.inf)


def _compare_depths(camera: Camera, depth: Array, points: Array) -> Array:
    """Divide the depth of points (N, 3) by that of the map in their direction. It is NaN outside the picture."""
    z, pixels = (points - camera.position) @ camera.rotation[:, 2], camera.project(points).clip(-1, 1e6)
    mapped = ndimage.map_coordinates(depth, pixels.T[::-1], order=0, mode="grid-constant", cval=np.nan)
    return np.where(z > 0, z / mapped, np.nan)


def _sweep_planes(view: View, others: Sequence[View]) -> Array:
    camera, own = view.camera, view.picture.astype(np.float32)
    rays, ahead = camera.pixel_rays(), camera.rotation[:, 2]
    ray_from_pixel = camera.rotation @ np.linalg.inv(camera.matrix)
    planes = [(np.eye(3)[2], height - camera.position[2]) for height in HEIGHTS] + [(ahead, far) for far in DEPTHS]
    pictures = [other.picture.astype(np.float32) for other in others]
    least, best = np.full(own.shape[:2], np.inf), np.full(own.shape[:2], DEPTHS[0])
    for number, (normal, offset) in enumerate(planes):
        nearness, costs = rays @ normal / offset, [np.full(own.shape[:2], WORST, np.float32)] * AGREEING
        for other, picture in zip(others, pictures, strict=True):
            shifted = np.eye(3) + np.outer(camera.position - other.camera.position, normal / offset)
            mapping = other.camera.matrix @ other.camera.rotation.T @ shifted @ ray_from_pixel
            seen = cv2.warpPerspective(picture, mapping, own.shape[1::-1], flags=_WARP, borderValue=(np.nan,) * 3)
            differences = np.minimum(cv2.transform(np.abs(seen - own), np.full((1, 3), 1 / 3)), WORST)
            costs.append(cv2.blur(np.nan_to_num(differences, nan=UNSEEN[bool(number)]), (3, 3)))
        prior = bool(number) * (OFF_TABLE + NEARNESS * nearness)
        cost = np.sort(np.dstack(costs))[..., :AGREEING].mean(axis=-1) + prior
        better = (cost < least) & (nearness >= 0.99 / DEPTHS[0]) & (nearness < 2 / DEPTHS[-1])
        least[better], best[better] = cost[better], 1 / nearness[better]
    return cv2.medianBlur(best.astype(np.float32), 3)
