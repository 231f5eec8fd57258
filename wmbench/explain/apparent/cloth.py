"""Following a cloth, as the part of the table that looks like it."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.core.geometry import Array, apply
from wmbench.core.scene.cloth import Cloth
from wmbench.explain.apparent.colour_histograms import histogram, odds
from wmbench.explain.apparent.pixel_likelihood import FEWEST_PIXELS, foreground, table_colours
from wmbench.explain.apparent.reduced_clip import Footage
from wmbench.explain.apparent.silhouettes import grown, pixels_per_metre, silhouette

CELL = 0.01  # m of the map of the table
AROUND = 0.75  # of the cloth's length, by which the map reaches beyond it
GRAIN, GRAINS = 0.04, 16  # m over which a pattern is measured, and the steps that it is measured in
STRAYING = 0.4  # odds against its being where it did not start, since an arm is as plain as a cloth
BORDER = 12  # cells around it that give the table's pattern
NEIGHBOURHOOD = 5  # cells that vote on one
HIDDEN_SHARE = 0.5  # of where it was, above which it is not seen


@dataclass(frozen=True, eq=False)
class Spread:
    centres: Array  # (N, 3) m, on the table
    seen: Array  # (N,)
    cover: Array  # (N, 3) its extent along and across, and its area, as shares of the first frame's


def follow_cloth(footage: Footage, cloth: Cloth) -> Spread | None:
    """None if the first frame does not show it."""
    camera, length = footage.camera, cloth.size[0]
    home = silhouette(camera, [cloth.points().reshape(-1, 3)])
    x, y = (np.arange(-side / 2 - AROUND * length, side / 2 + AROUND * length, CELL) for side in cloth.size)
    points = apply(cloth.world_from_body, np.stack(np.broadcast_arrays(x[:, None], y, 0.0), axis=-1))
    pixels = camera.project(points)
    column, row = np.round(pixels).clip(0, [camera.width - 1, camera.height - 1]).astype(int).transpose(2, 0, 1)
    inside = camera.contains(pixels)
    region = first = home[row, column] & inside
    if np.count_nonzero(first) < FEWEST_PIXELS:
        return None
    own = odds(histogram(footage.colour[0][home]), table_colours(footage, home, home))
    centres, seen, cover = [], [], []
    window = 2 * round(GRAIN * float(pixels_per_metre(camera, cloth.world_from_body[:3, 3])) / 2) + 1
    grains = [_grain(light, window)[row, column] for light in footage.light]
    by_grain = _grain_odds(grains[0], grown(first, -2), inside & grown(first, BORDER) & ~grown(first, 2))
    fronts = foreground(footage, home, home)
    for grain, colour, changed, front in zip(grains, footage.colour, footage.changed, fronts, strict=True):
        colour, changed = colour[row, column], changed[row, column]
        hidden = ~inside | grown(front, window // 2)[row, column]
        # What is unchanged far from any change is as it was. Near one, cloth and table may merely be alike.
        looks = own[colour] + by_grain[grain] - 1 - STRAYING * ~first
        votes = np.where(hidden, 0, np.where(grown(changed & ~hidden, 2), looks, first - 0.5))
        found = _joined(np.where(hidden, region & first, cv2.blur(votes, (NEIGHBOURHOOD,) * 2) > 0), region)
        seen.append(found is not None and np.mean(hidden[region]) < HIDDEN_SHARE)
        region = region if found is None else found
        centres.append(points[region].mean(axis=0))
        cover.append(_cover(region))
    start = cloth.points().mean(axis=(0, 1))
    return Spread(start + (np.array(centres) - centres[0]), np.array(seen), np.array(cover) / cover[0])


def _grain(light: Array, window: int) -> Array:
    """How much fine pattern (H, W) there is around each pixel, in GRAINS steps."""
    detail = cv2.blur(cv2.absdiff(light, cv2.blur(light, (5, 5))).astype(np.float32), (window, window))
    return (4 * np.log1p(2 * detail)).astype(int).clip(max=GRAINS - 1)


def _grain_odds(grain: Array, cloth: Array, table: Array) -> Array:
    """For each step (GRAINS,), the odds that it is the cloth's."""
    counts = (np.bincount(grain[mask], minlength=GRAINS) / max(mask.sum(), 1) for mask in (cloth, table))
    own, ground = (np.convolve(count, [1, 2, 3, 2, 1], "same") + 0.01 for count in counts)
    return own / (own + ground)


def _joined(mask: Array, before: Array) -> Array | None:
    """The connected part of `mask` that overlaps most with `before`."""
    _, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    overlaps = np.bincount(labels[before & mask])
    return labels == np.argmax(overlaps) if overlaps.sum() >= FEWEST_PIXELS else None


def _cover(region: Array) -> tuple[float, float, float]:
    """Standard deviations stand for the extents, since a stray corner hardly moves them."""
    along, across = np.nonzero(region)
    return max(float(along.std()), 0.1), max(float(across.std()), 0.1), len(along)
