"""Tracking of a cloth, as the part of the table that looks like it."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.core.geometry import Array, apply
from wmbench.core.scene.cloth import Cloth
from wmbench.explain.apparent.colour_histograms import histogram, odds
from wmbench.explain.apparent.pixel_likelihood import FEWEST_PIXELS, find_foreground, table_colours
from wmbench.explain.apparent.reduced_clip import ReducedClip
from wmbench.explain.apparent.silhouettes import dilate, pixels_per_metre, silhouette

CELL = 0.01  # m of the map of the table
AROUND = 0.75  # of the cloth's length, by which the map reaches beyond it
TEXTURE_WINDOW, TEXTURE_BINS = 0.04, 16  # m over which a pattern is measured, and the steps that it is measured in
STRAYING = 0.4  # odds against its being where it did not start, since an arm is as plain as a cloth
BORDER = 12  # cells around it that give the table's pattern
NEIGHBOURHOOD = 5  # cells that vote on one
HIDDEN_SHARE = 0.5  # of where it was, above which it is not seen


@dataclass(frozen=True, eq=False)
class ClothTrack:
    centres: Array  # (N, 3) m, on the table
    seen: Array  # (N,)
    cover: Array  # (N, 3) its extent along and across, and its area, as shares of the first frame's


def track_cloth(reduced: ReducedClip, cloth: Cloth) -> ClothTrack | None:
    """Track a cloth's centre and extent on the table; None if the first frame does not show it."""
    camera, length = reduced.camera, cloth.size[0]
    home = silhouette(camera, [cloth.points().reshape(-1, 3)])
    x, y = (np.arange(-side / 2 - AROUND * length, side / 2 + AROUND * length, CELL) for side in cloth.size)
    points = apply(cloth.world_from_body, np.stack(np.broadcast_arrays(x[:, None], y, 0.0), axis=-1))
    pixels = camera.project(points)
    column, row = np.round(pixels).clip(0, [camera.width - 1, camera.height - 1]).astype(int).transpose(2, 0, 1)
    inside = camera.contains(pixels)
    region = first = home[row, column] & inside
    if np.count_nonzero(first) < FEWEST_PIXELS:
        return None
    own = odds(histogram(reduced.colour[0][home]), table_colours(reduced, home, home))
    centres, seen, cover = [], [], []
    window = 2 * round(TEXTURE_WINDOW * float(pixels_per_metre(camera, cloth.world_from_body[:3, 3])) / 2) + 1
    textures = [_texture(light, window)[row, column] for light in reduced.light]
    by_texture = _texture_odds(textures[0], dilate(first, -2), inside & dilate(first, BORDER) & ~dilate(first, 2))
    fronts = find_foreground(reduced, home, home)
    for texture, colour, changed, front in zip(textures, reduced.colour, reduced.changed, fronts, strict=True):
        colour, changed = colour[row, column], changed[row, column]
        hidden = ~inside | dilate(front, window // 2)[row, column]
        # What is unchanged far from any change is as it was. Near one, cloth and table may merely be alike.
        likeness = own[colour] + by_texture[texture] - 1 - STRAYING * ~first
        votes = np.where(hidden, 0, np.where(dilate(changed & ~hidden, 2), likeness, first - 0.5))
        found = _component(np.where(hidden, region & first, cv2.blur(votes, (NEIGHBOURHOOD,) * 2) > 0), region)
        seen.append(found is not None and np.mean(hidden[region]) < HIDDEN_SHARE)
        region = region if found is None else found
        centres.append(points[region].mean(axis=0))
        cover.append(_measure_cover(region))
    start = cloth.points().mean(axis=(0, 1))
    return ClothTrack(start + (np.array(centres) - centres[0]), np.array(seen), np.array(cover) / cover[0])


def _texture(light: Array, window: int) -> Array:
    """Measure the fine pattern (H, W) around each pixel, in `TEXTURE_BINS` steps."""
    detail = cv2.blur(cv2.absdiff(light, cv2.blur(light, (5, 5))).astype(np.float32), (window, window))
    return (4 * np.log1p(2 * detail)).astype(int).clip(max=TEXTURE_BINS - 1)


def _texture_odds(texture: Array, cloth: Array, table: Array) -> Array:
    """Estimate for each bin of texture (TEXTURE_BINS,) the odds that it is the cloth's."""
    counts = (np.bincount(texture[mask], minlength=TEXTURE_BINS) / max(mask.sum(), 1) for mask in (cloth, table))
    own, ground = (np.convolve(count, [1, 2, 3, 2, 1], "same") + 0.01 for count in counts)
    return own / (own + ground)


def _component(mask: Array, before: Array) -> Array | None:
    """Select the connected part of `mask` that overlaps most with `before`."""
    _, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    overlaps = np.bincount(labels[before & mask])
    return labels == np.argmax(overlaps) if overlaps.sum() >= FEWEST_PIXELS else None


def _measure_cover(region: Array) -> tuple[float, float, float]:
    """Measure a region's extents and area. Extents are standard deviations, which a stray corner hardly moves."""
    along, across = np.nonzero(region)
    return max(float(along.std()), 0.1), max(float(across.std()), 0.1), len(along)
