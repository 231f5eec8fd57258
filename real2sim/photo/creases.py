"""The edges within an object's outline, such as that between a box's top and front, which tell height from depth."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from real2sim.photo.outline import FAINTEST, sample_gradients
from wmbench.core.geometry import Array

CLEAR = 2.5  # px within the mask, nearer to whose outline an edge is the outline itself
HALO, HALO_SHARE = 6.0, 0.06  # px, and of the mask's depth, up to which it may be the halo of a sharpened outline
HALO_WEIGHT = 0.2  # of such an edge, beside one that is further in
SHARP = 2.5  # times the median change of colour across a line, that an edge has and shading does not
STEP = 0.5  # px between the lines that are tried
TILTS = np.linspace(-0.08, 0.08, 5)  # rad, by which they turn


@dataclass(frozen=True, eq=False)
class Creases:
    """Where the photo shows some of a shape's crease points."""

    indices: Array  # (N,) among the shape's, flattened
    pixels: Array  # (N, 2)
    normals: Array  # (N, 2)
    sharp: int  # how many of the lines stand out clearly from what is beside them

    def distances(self, projected: Array) -> Array:
        return ((projected.reshape(-1, 2)[self.indices] - self.pixels) * self.normals).sum(axis=1)


def find_creases(picture: Array, mask: Array, lines: Array, facing: Array, reach: float) -> Creases | None:
    """Look for each of the lines (L, P, 2) that is `facing` (L,) the camera, up to `reach` pixels to either side."""
    depth = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3)
    halo = min(HALO, HALO_SHARE * depth.max())
    offsets = np.arange(-np.ceil(reach), np.ceil(reach) + STEP, STEP)
    found, sharp = [], 0
    for index in np.flatnonzero(facing):
        along = np.gradient(lines[index], axis=0)
        normals = along[:, ::-1] * (1, -1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
        at = (lines[index][:, None] + normals[:, None] * offsets[:, None]).astype(np.float32)
        depths = cv2.remap(depth, at[..., 0], at[..., 1], cv2.INTER_LINEAR)  # (P, O)
        if (clear := depths > CLEAR)[:, len(offsets) // 2].mean() < 0.5:
            continue
        gradients = sample_gradients(picture, lines[index], normals, offsets) * clear[..., None]
        places = np.cumsum(np.linalg.norm(along, axis=1))
        shifts = np.rint(TILTS[:, None] * (places - places.mean()) / STEP).astype(int)  # (T, P)
        columns = (shifts[..., None] + np.arange(len(offsets))).clip(0, len(offsets) - 1)  # (T, P, O)
        # An edge changes the colour in one way all along, which a pattern does not.
        weighted = gradients * np.where(depths > halo, 1, HALO_WEIGHT)[..., None]
        strength, merit = (
            np.linalg.norm(one[np.arange(len(places))[:, None], columns].mean(axis=1), axis=-1)
            for one in (gradients, weighted)
        )
        tilt, best = np.unravel_index((merit * np.exp(-2 * (offsets / reach) ** 2)).argmax(), strength.shape)
        if strength[tilt, best] > FAINTEST:
            chosen = columns[tilt, :, best]
            kept = np.flatnonzero(clear[np.arange(len(places)), chosen])
            sharp += bool(strength[tilt, best] > SHARP * np.median(strength[tilt, clear.mean(axis=0) > 0.4]))
            found.append((index * len(places) + kept, at[kept, chosen[kept]], normals[kept]))
    if not found:
        return None
    indices, pixels, normals = map(np.concatenate, zip(*found, strict=True))
    return Creases(indices, pixels, normals, sharp)
