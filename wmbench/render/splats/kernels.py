"""Blending sorted ellipses into pixels, and its gradient, compiled by numba.

Each ellipse is walked row by row over exactly the pixels in which it shows. Along a row a Gaussian's successive ratios
form a geometric series, so a pixel costs two products instead of an exponential. A call does every `step`th row from
`first`, and threads share a picture that way.
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit

from wmbench.core.geometry import Array

X, Y, XX, XY, YY, OPACITY, RED, GREEN, BLUE, DEPTH, DEPTH_X, DEPTH_Y = range(12)  # the columns of `ellipses`
FAINTEST, DENSEST, HIDDEN = 1 / 255, 0.999, 1e-4  # the limits of a Gaussian's alpha, and the light at which a ray ends
compiled = njit(nogil=True, cache=True, fastmath={"contract", "reassoc", "arcp", "nsz"}, error_model="numpy")


@compiled
def _rows(one: Array, height: int, first: int, step: int) -> tuple[int, int, float]:
    """Find an ellipse's first row and the end, and the squared distance in sigmas out to which it shows."""
    reach = 2 * math.log(one[OPACITY] / FAINTEST)
    half = math.sqrt(reach * one[XX] / max(np.float64(one[XX]) * one[YY] - np.float64(one[XY]) ** 2, 1e-30))
    top = math.ceil(min(max(one[Y] - half, 0.0), height))
    return top + (first - top) % step, math.floor(max(min(one[Y] + half, height - 1.0), -1.0)) + 1, reach


@compiled
def _span(one: Array, dy: float, reach: float, width: int) -> tuple[int, int, float, float]:
    """Find a row's first column and the end, the alpha in that column, and the ratio of the next one's to it."""
    xx, xy = np.float64(one[XX]), np.float64(one[XY])
    middle, lowest = one[X] - xy * dy / xx, (one[YY] - xy * xy / xx) * dy * dy
    half = math.sqrt(max(reach - lowest, 0.0) / xx)
    left = math.ceil(min(max(middle - half, 0.0), width))
    end = math.floor(max(min(middle + half, width - 1.0), -1.0)) + 1
    if left >= end:
        return 0, 0, 0.0, 0.0
    off = left - middle
    alpha = one[OPACITY] * math.exp(np.float32(-0.5 * (lowest + xx * off * off)))
    return left, end, np.float64(alpha), math.exp(-xx * (off + 0.5))


@compiled
def blend(ellipses: Array, pixels: Array, solid: Array | None, first: int, step: int) -> None:
    """Blend ellipses into `pixels` (H, W, 4): RGB, which starts at 0, and the light that passes, which starts at 1.

    With the depths `solid` (H, W), only what is nearer is drawn, and a fifth channel gets the median depth.
    Without them, numba compiles none of that.
    """
    for one in ellipses:
        top, bottom, reach = _rows(one, pixels.shape[0], first, step)
        red, green, blue, decay = one[RED], one[GREEN], one[BLUE], math.exp(-np.float64(one[XX]))
        for y in range(top, bottom, step):
            left, end, alpha, ratio = _span(one, y - one[Y], reach, pixels.shape[1])
            row, start = pixels[y], one[DEPTH] + one[DEPTH_Y] * (y - one[Y]) - one[DEPTH_X] * one[X]
            for x in range(np.uint32(left), np.uint32(end)):
                light, depth = row[x, 3], start + one[DEPTH_X] * x
                if light > HIDDEN and (solid is None or depth < solid[y, x]):
                    weight = np.float32(min(alpha, DENSEST)) * light
                    row[x, 0] += weight * red
                    row[x, 1] += weight * green
                    row[x, 2] += weight * blue
                    row[x, 3] = light - weight
                    if solid is not None and light >= 0.5 > light - weight:
                        row[x, 4] = depth
                alpha *= ratio
                ratio *= decay


@compiled
def blend_backward(ellipses: Array, pixels: Array, gradients: Array, first: int, step: int) -> None:
    """Fill `gradients` (N, 9), using up `pixels` (H, W, 5).

    A pixel holds the loss's gradient by RGB; then 1; then the product of the whole gradient with what `blend` gave.
    That last is what lies behind a Gaussian, once those before it are taken off.
    """
    for index, one in enumerate(ellipses):
        top, bottom, reach = _rows(one, pixels.shape[0], first, step)
        red, green, blue, decay = one[RED], one[GREEN], one[BLUE], math.exp(-np.float64(one[XX]))
        by_red = by_green = by_blue = np.float32(0)
        total = with_x = with_y = with_xx = with_xy = with_yy = np.float64(0)
        for y in range(top, bottom, step):
            dy = y - one[Y]
            left, end, alpha, ratio = _span(one, dy, reach, pixels.shape[1])
            row, dx = pixels[y], np.float32(left - one[X])
            plain = linear = square = np.float32(0)
            for x in range(np.uint32(left), np.uint32(end)):
                light = row[x, 3]
                if light > HIDDEN:
                    held = np.float32(min(alpha, DENSEST))
                    weight, own = held * light, row[x, 0] * red + row[x, 1] * green + row[x, 2] * blue
                    behind = row[x, 4] - weight * own
                    row[x, 3], row[x, 4] = light - weight, behind
                    by_red += weight * row[x, 0]
                    by_green += weight * row[x, 1]
                    by_blue += weight * row[x, 2]
                    if alpha < DENSEST:
                        by_log_alpha = weight * own - behind * held / (np.float32(1) - held)
                        plain += by_log_alpha
                        linear += by_log_alpha * dx
                        square += by_log_alpha * dx * dx
                alpha *= ratio
                ratio *= decay
                dx += np.float32(1)
            total, with_y, with_yy = total + plain, with_y + plain * dy, with_yy + plain * dy * dy
            with_x, with_xy, with_xx = with_x + linear, with_xy + linear * dy, with_xx + square
        own_row = gradients[index]
        own_row[X], own_row[Y] = one[XX] * with_x + one[XY] * with_y, one[XY] * with_x + one[YY] * with_y
        own_row[XX], own_row[XY], own_row[YY] = -0.5 * with_xx, -with_xy, -0.5 * with_yy
        own_row[OPACITY], own_row[RED], own_row[GREEN], own_row[BLUE] = total / one[OPACITY], by_red, by_green, by_blue
