"""From traced light to a camera's picture: exposure, a lens's dark corners, a tone curve and a sensor's noise."""

from __future__ import annotations

import cv2
import numpy as np

from wmbench.core.colour import GAMMA
from wmbench.core.geometry import Array

GREY, ADAPTATION = 0.22, 0.75  # the mean light that exposure aims for, and how far it follows a scene's
VIGNETTE = 0.22  # of the light, lost in the corners
SHOULDER, CONTRAST = 1.8, 1.16  # how late highlights fade; the power by which darker parts fall off
CROSSTALK = 0.13  # of each colour, that a sensor takes for grey
NOISE = 1.3  # grey levels
REACH, NEIGHBOUR = 2, 0.45  # px to the neighbours whose light a draft's pixel may take, and their weight beside its own
ALIKE = 0.03  # of white; a neighbour whose colour differs by this counts half
BLACK = 0.02  # keeps the ratio of two dark pixels finite


def choose_exposure(light: Array) -> float:
    """Choose the gain of a camera that makes up for some of a scene's brightness."""
    return float(GREY / max(float(light.mean()), 1e-3)) ** ADAPTATION


def develop(light: Array, exposure: float, flat: Array | None = None) -> Array:
    """Turn linear light (H, W, 3) into an RGB picture.

    `flat` is a larger picture of the same view, without shadows. The result then has its size and its finest detail.
    """
    height, width = light.shape[:2]
    x, y = (np.linspace(-side, side, side, dtype=np.float32) ** 2 / (width**2 + height**2) for side in (width, height))
    light = cv2.transform(light.clip(0, None), (1 - CROSSTALK) * np.eye(3) + CROSSTALK / 3)
    light = GREY * (light * (exposure / GREY * (1 - VIGNETTE * np.add.outer(y, x)))[..., None]) ** CONTRAST
    picture = (light / (1 + light**SHOULDER) ** (1 / SHOULDER)) ** (1 / GAMMA)
    if flat is not None:
        picture = _add_detail(picture, flat / np.float32(255))
    noise = np.random.default_rng(0).standard_normal(picture.shape[:2], np.float32)[..., None]
    return np.clip(255 * picture + NOISE * noise + 0.5, 0, 255).astype(np.uint8)


def _add_detail(picture: Array, flat: Array) -> Array:
    """Enlarge a picture by lighting `flat` as that is lit.

    This is joint bilateral upsampling of their ratio: a pixel takes its light from the neighbours of its own colour.
    """
    height, width = flat.shape[:2]
    small = cv2.resize(flat, picture.shape[1::-1], interpolation=cv2.INTER_AREA)
    lit, unlit = (
        cv2.copyMakeBorder(cv2.resize(one + BLACK, (width, height)), *[REACH] * 4, cv2.BORDER_REPLICATE)
        for one in (picture, small)
    )
    flat, sums = flat + BLACK, np.zeros((2, *flat.shape), np.float32)
    for down, right in ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)):
        near = np.s_[REACH * (1 + down) :, REACH * (1 + right) :]
        pair = [one[near][:height, :width] for one in (lit, unlit)]
        apart = cv2.transform(cv2.absdiff(pair[1], flat), np.full((3, 3), 1 / (3 * ALIKE)))
        weight = (NEIGHBOUR if down or right else 1.0) / (1 + apart * apart)
        for total, one in zip(sums, pair, strict=True):
            cv2.accumulateProduct(one, weight, total)
    return sums[0] / sums[1] * flat - BLACK
