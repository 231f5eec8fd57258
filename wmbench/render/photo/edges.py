"""Finding a photo's edges beside the lines that a model expects."""

from __future__ import annotations

import cv2
import numpy as np

from wmbench.core.geometry import Array

SMOOTHING = 0.8  # px, against noise and JPEG blocks
HALF_CONTRAST = 3.0  # Lab levels a pixel that count half; saturating lets a faint rim vote beside a black line
CROSSING_PENALTY = 3.0  # an edge counts for nothing once it is 30 degrees off the expected line
STEP, FAR = 0.5, 4.0  # px between the places that are tried, which is doubled from this reach on
BEHIND = 3.0  # px from an edge, where its blur has ended


class Edges:
    """The gradients of an RGB picture (H, W, 3)."""

    def __init__(self, picture: Array) -> None:
        smooth = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_RGB2Lab).astype(np.float32), (0, 0), SMOOTHING)
        self._gradients = [cv2.Sobel(smooth, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1))]

    def contrast(self, pixels: Array, normals: Array, darkening: Array | None = None) -> Array:
        """Measure the contrast (N, K) across `normals` (N, 2) at pixels (N, K, 2), in Lab levels a pixel.

        Where `darkening` (N,) is true, only an edge counts that gets darker along its normal.
        """
        places = pixels.astype(np.float32)
        right, down = (cv2.remap(image, places, None, cv2.INTER_LINEAR) for image in self._gradients)
        x, y = normals.T[..., None, None].astype(np.float32)
        across, along = right * x + down * y, right * y - down * x
        contrast = np.sqrt(np.maximum(np.vecdot(across, across) - CROSSING_PENALTY * np.vecdot(along, along), 0))
        return contrast if darkening is None else contrast * ~(darkening[:, None] & (across[..., 0] > 0))

    def by_direction(self, angles: Array) -> Array:
        """Measure the contrast (D, H, W) at every pixel, across normals at `angles` (D,) from the x axis."""
        right, down = self._gradients
        products = np.array([cv2.transform(one, np.ones((1, 3))) for one in (right * right, right * down, down * down)])
        across = np.column_stack([np.cos(angles) ** 2, np.sin(2 * angles), np.sin(angles) ** 2])
        weights = (across - CROSSING_PENALTY * ((1, 0, 1) - across)).astype(np.float32)
        return np.sqrt(np.maximum(np.tensordot(weights, products, 1), 0))

    def match(
        self, pixels: Array, normals: Array, reach: float, darkening: Array | None = None, inside: Array | None = None
    ) -> tuple[Array, Array]:
        """Match pixels (N, 2) to strong edges about `reach` px along their normals at most.

        Return the offsets (N,) in px, and the strengths (N,) from 0 for no edge to 1. An edge counts as much as the
        image `inside` (H, W) says just behind it.
        """
        if not len(pixels):
            return np.zeros(0), np.zeros(0)
        step = STEP if reach < FAR else 2 * STEP
        offsets = step * np.arange(-round(2 * reach / step) - 1, round(2 * reach / step) + 2)
        places = pixels[:, None] + offsets[:, None] * normals[:, None]
        contrast = self.contrast(places, normals, darkening)
        before, here, after = contrast[:, :-2], contrast[:, 1:-1], contrast[:, 2:]
        # Only true peaks compete: the preference for near edges must not drag a match off its edge.
        strengths = here / (here + HALF_CONTRAST) * (here >= np.maximum(before, after))
        if inside is not None:
            behind = (places[:, 1:-1] - BEHIND * normals[:, None]).astype(np.float32)
            strengths *= cv2.remap(inside, behind, None, cv2.INTER_NEAREST)
        best = np.arange(len(pixels)), np.argmax(strengths * np.exp(-0.5 * (offsets[1:-1] / reach) ** 2), axis=1)
        summit = (after - before)[best] / np.maximum(2 * (2 * here - before - after)[best], 1e-6)
        return offsets[1:-1][best[1]] + step * np.clip(summit, -1, 1), strengths[best]
