"""How strongly a photo suggests that an object's line passes through a pixel, in a given direction."""

from __future__ import annotations

import cv2
import numpy as np

from wmbench.core.geometry import Array

PATTERN_WIDTH = 11  # px; a median this wide removes print of half that width, such as a tablecloth's lines
SMOOTHING = 1.0  # px, against noise and JPEG blocks
HALF_CONTRAST = 2.0  # Lab levels a pixel that count half; saturating lets a faint rim vote beside a black line
FINE_SHARE = 0.3  # the say of the unfiltered photo, which alone shows thin rims
CROSSING_PENALTY = 3.0  # an edge counts for nothing once it is 30 degrees off the model's line
COLOUR_BINS = 32  # for each Lab channel
COLOUR_REACH = (1.0, 3.0)  # px to each side of the outline at which colours are compared
SURROUNDINGS = 40  # px around an object that show what its background looks like
CORE_MARGIN = 3  # px inside the outline from which colours are taken as the object's


class Evidence:
    """The edges and colours of one photo (height, width, 3), in BGR."""

    def __init__(self, photo: Array) -> None:
        lab = cv2.cvtColor(photo, cv2.COLOR_BGR2Lab)
        plain = cv2.medianBlur(lab, PATTERN_WIDTH)
        self._fine, self._plain = _structure_tensor(lab), _structure_tensor(plain)
        self._bins = (lab // (256 // COLOUR_BINS)).astype(np.int32) @ COLOUR_BINS ** np.arange(3, dtype=np.int32)

    def edges(self, pixels: Array, normals: Array) -> Array:
        """Rate from 0 to 1 (N, K) the edge across each of `normals` (N, 2) at its pixels (N, K, 2)."""
        fine, plain = (_strength(_look_up(tensor, pixels), normals) for tensor in (self._fine, self._plain))
        return FINE_SHARE * fine + (1 - FINE_SHARE) * plain

    def belonging(self, mask: Array) -> Array:
        """Rate each pixel from 0 to 1 by how much more usual its colour is in `mask` than around it."""
        core = cv2.erode(mask, np.ones((2 * CORE_MARGIN + 1,) * 2, np.uint8))
        around = cv2.dilate(mask, np.ones((2 * SURROUNDINGS + 1,) * 2, np.uint8)) - mask
        inside, outside = self._histogram(core), self._histogram(around)
        return (inside / (inside + outside)).astype(np.float32)[self._bins]

    def _histogram(self, mask: Array) -> Array:
        counts = np.bincount(self._bins[mask.view(bool)], minlength=COLOUR_BINS**3)
        return counts / max(counts.sum(), 1) + 1 / COLOUR_BINS**3  # an unseen colour belongs to neither side


def colour_step(belonging: Array, pixels: Array, normals: Array) -> Array:
    """Rate from 0 to 1 (N, K) how far the object's colours give way to others, outwards across pixels (N, K, 2)."""
    steps = [
        _look_up(belonging, pixels - reach * normals[:, None]) - _look_up(belonging, pixels + reach * normals[:, None])
        for reach in COLOUR_REACH
    ]
    return np.maximum(np.mean(steps, axis=0), 0)


def _structure_tensor(lab: Array) -> Array:
    """Sum the products xx, xy and yy (height, width, 3) of the gradients over the channels."""
    smooth = cv2.GaussianBlur(lab.astype(np.float32), (0, 0), SMOOTHING)
    x, y = (cv2.Sobel(smooth, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    return cv2.merge([cv2.transform(product, np.ones((1, 3))) for product in (x * x, x * y, y * y)])


def _strength(tensor: Array, normals: Array) -> Array:
    xx, xy, yy = np.moveaxis(tensor, -1, 0)
    x, y = normals.T[..., None].astype(np.float32)
    across = xx * x * x + 2 * xy * x * y + yy * y * y
    contrast = np.sqrt(np.maximum(across - CROSSING_PENALTY * (xx + yy - across), 0))
    return contrast / (contrast + HALF_CONTRAST)


def _look_up(image: Array, pixels: Array) -> Array:
    return cv2.remap(image, pixels.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
