"""Pictures of Gaussians on the CPU: with gradients for fitting, and with depth for everything else."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.render.splats import kernels
from wmbench.render.splats.gaussians import Splats
from wmbench.render.splats.project import Ellipses, Gaussians, project

MOST_THREADS = 8  # each walks the whole list of ellipses


class Drawing(NamedTuple):
    colour: Array  # (H, W, 3) from 0 to about 1, on black
    light: Array  # (H, W) the share of what lies behind that shows
    depth: Array  # (H, W) along the optical axis, at which half the light is gone; infinite if it never is

    def over(self, behind: Array | float = 0.0) -> Array:
        """Lay the drawing over `behind`. Both that and the result are RGB in bytes."""
        return np.clip(np.rint(255 * self.colour + self.light[..., None] * behind), 0, 255).astype(np.uint8)


def draw(splats: Splats | Gaussians, camera: Camera, solid: Array | None = None) -> Drawing:
    """Draw Gaussians. `solid` (H, W) is the depth of something opaque, which hides those behind it."""
    with torch.no_grad():
        table, _ = _sort(project(Gaussians.of(splats) if isinstance(splats, Splats) else splats, camera), camera)
    pixels = np.tile(np.array([0, 0, 0, 1, np.inf], np.float32), (camera.height, camera.width, 1))
    limit = np.ascontiguousarray(pixels[..., 4] if solid is None else solid, np.float32)
    _run_threads(lambda first, step: kernels.blend(table, pixels, limit, first, step))
    return Drawing(pixels[..., :3], pixels[..., 3], pixels[..., 4])


def blend(ellipses: Ellipses, camera: Camera) -> Tensor:
    """Blend ellipses, with gradients, into (H, W, 4): the colour on black, and the light that passes."""
    return _Blend.apply(camera, *ellipses)


class _Blend(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, camera: Camera, *ellipses: Tensor) -> Tensor:
        table, order = _sort(Ellipses(*ellipses), camera)
        pixels = np.zeros((camera.height, camera.width, 4), np.float32)
        pixels[..., 3] = 1
        _run_threads(lambda first, step: kernels.blend(table, pixels, None, first, step))
        context.kept = table, order, pixels, ellipses[0].shape[1]
        return torch.from_numpy(pixels)

    @staticmethod
    def backward(context: Any, *by_pixels: Tensor) -> tuple[Tensor | None, ...]:
        (table, order, result, count), incoming = context.kept, by_pixels[0].numpy()
        pixels = np.ones((*result.shape[:2], 5), np.float32)
        pixels[..., :3], pixels[..., 4] = incoming[..., :3], np.einsum("ijk,ijk->ij", incoming, result)

        def part(first: int, step: int) -> Array:
            gradients = np.empty((len(table), 9), np.float32)
            kernels.blend_backward(table, pixels, gradients, first, step)
            return gradients

        gradients = np.zeros((count, 9), np.float32)
        gradients[order] = sum(_run_threads(part))
        rows = torch.from_numpy(gradients).T.contiguous()
        return None, rows[:2], rows[2:5], rows[5], rows[6:], None


def _sort(ellipses: Ellipses, camera: Camera) -> tuple[Array, Array]:
    """Sort the ellipses that may show into a table (M, 12), nearest first, and return their indices (M,) too."""
    rows = np.vstack([values.detach().numpy() for values in ellipses]).astype(np.float32, copy=False)
    xx, xy, yy, opacity = rows[2:6]
    with np.errstate(all="ignore"):
        reach = 2 * np.log(1 / kernels.FAINTEST) / (xx * yy - xy * xy)
        half = np.array([[camera.width], [camera.height]], np.float32) / 2
        beside, above = np.maximum(np.abs(rows[:2] - half) - half - 1, 0)
        near = (beside**2 <= reach * yy) & (above**2 <= reach * xx)
        shown = np.flatnonzero(near & (opacity > kernels.FAINTEST) & (xx > 0) & np.isfinite(rows.sum(axis=0)))
    order = shown[np.argsort(rows[kernels.DEPTH, shown])]
    return np.ascontiguousarray(rows.T).take(order, axis=0), order


def _run_threads(work: Callable[[int, int], Any]) -> list[Any]:
    """Share `work` among as many threads as torch uses."""
    if (threads := min(torch.get_num_threads(), MOST_THREADS)) == 1:
        return [work(0, 1)]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, range(threads), [threads] * threads))
