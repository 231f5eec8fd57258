"""Pictures with gradients: gsplat's on a GPU, and wmbench's own on a CPU."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from wmbench.core.camera import Camera
from wmbench.core.geometry import invert
from wmbench.render.splats import check_can_draw, harmonics
from wmbench.render.splats.project import NEAR, Gaussians, project
from wmbench.utils.device import choose_device, convolve_on_gpu
from wmbench.utils.errors import WmbenchError


def training_device(wanted: str | None = None) -> str:
    """Choose a GPU if gsplat can draw on it, and the CPU otherwise."""
    check_can_draw()
    return choose_device(wanted, draw_on_gpu)


def draw_on_gpu() -> None:
    """Raise an error unless gsplat draws a Gaussian. It is compiled on its first use, which takes minutes."""
    convolve_on_gpu()
    means, scales, quats, opacities, sh = (
        torch.ones(*shape, 1, device="cuda") for shape in ((3,), (3,), (4,), (), (1, 3))
    )
    try:
        _render_gsplat(
            Gaussians(means, scales, quats, opacities, sh), Camera(16, 16, 4, 4, 8, 8, np.eye(4))
        ).sum().item()
    except Exception as error:
        cause = "gsplat does not run, and needs a CUDA toolkit (nvcc) that matches torch"
        raise WmbenchError(f"{cause}. It gave {type(error).__name__}: {error}") from error


def render(gaussians: Gaussians, camera: Camera) -> Tensor:
    """Render (H, W, 4): the colour on black, and the light that passes."""
    if gaussians.means.is_cuda:
        return _render_gsplat(gaussians, camera)
    from wmbench.render.splats.raster import blend

    return blend(project(gaussians, camera), camera)


def gsplat_camera(camera: Camera, like: Tensor) -> tuple[Tensor, Tensor]:
    """Convert a camera to the `viewmats` and `Ks` of gsplat, which has the middle of the first pixel at 0.5."""
    matrix = camera.matrix + np.outer((0.5, 0.5, 0), (0, 0, 1))
    return like.new_tensor(invert(camera.world_from_camera)[None]), like.new_tensor(matrix[None])


def _render_gsplat(gaussians: Gaussians, camera: Camera) -> Tensor:
    from gsplat import rasterization

    means, scales, quats, opacities, sh = (values.movedim(-1, 0).contiguous() for values in gaussians)
    options = {"sh_degree": harmonics.COUNTS.index(sh.shape[1]), "near_plane": NEAR, "packed": False}
    view = *gsplat_camera(camera, means), camera.width, camera.height
    colour, alpha, _ = rasterization(means, quats, scales, opacities, sh, *view, **options)
    return torch.cat([colour[0], 1 - alpha[0]], dim=-1)
