"""From Gaussians in space to ellipses in a picture, with gradients. The conventions are gsplat's.

Every quantity is a row (N,) of its own, which on a CPU is several times quicker than N small matrices.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from wmbench.core.camera import Camera
from wmbench.render.splats import harmonics
from wmbench.render.splats.gaussians import Splats

NEAR = 0.01  # in the scene's unit
BLUR = 0.3  # px^2 added to every ellipse, so that none falls between the pixels
BEYOND = 0.15  # of the picture's sides; further out the perspective's stretch is held, or ellipses would blow up


class Gaussians(NamedTuple):
    """`Splats` as tensors, with the Gaussians along the last axis."""

    means: Tensor  # (3, N)
    scales: Tensor  # (3, N)
    quats: Tensor  # (4, N) of any length
    opacities: Tensor  # (N,)
    sh: Tensor  # (K, 3, N)

    @classmethod
    def of(cls, splats: Splats) -> Gaussians:
        return cls(*(torch.from_numpy(np.moveaxis(one, 0, -1).astype("f4", "C")) for one in vars(splats).values()))

    def splats(self) -> Splats:
        unit = self._replace(quats=self.quats / self.quats.norm(dim=0))
        return Splats(*(np.moveaxis(one.detach().cpu().numpy(), -1, 0).copy() for one in unit))


class Ellipses(NamedTuple):
    centres: Tensor  # (2, N) px
    conics: Tensor  # (3, N): xx, xy and yy of the inverse covariance
    opacities: Tensor  # (N,); zero behind the camera
    colours: Tensor  # (3, N)
    depths: Tensor  # (3, N): at the centre, and its change with each pixel in x and in y. It has no gradient


def project(gaussians: Gaussians, camera: Camera) -> Ellipses:
    rotation, position = (gaussians.means.new_tensor(values) for values in (camera.rotation.T, camera.position))
    offsets = gaussians.means - position[:, None]
    x, y, depth = rotation @ offsets
    nearness = 1 / depth.clamp(min=NEAR)
    x, y = x * nearness, y * nearness
    axes = (rotation @ (rotations(gaussians.quats) * gaussians.scales).flatten(1)).view(3, 3, -1)
    right, down, ahead = axes
    u = (right - _clamp_slope(x, camera.width, camera.fx, camera.cx) * ahead) * (camera.fx * nearness)
    v = (down - _clamp_slope(y, camera.height, camera.fy, camera.cy) * ahead) * (camera.fy * nearness)
    uu, uv, vv = (u * u).sum(0) + BLUR, (u * v).sum(0), (v * v).sum(0) + BLUR
    conics = torch.stack([vv, -uv, uu]) / (uu * vv - uv * uv).clamp(min=BLUR**2)
    with torch.no_grad():
        with_u, with_v = (u * ahead).sum(0), (v * ahead).sum(0)
        depths = torch.stack([depth, conics[0] * with_u + conics[1] * with_v, conics[1] * with_u + conics[2] * with_v])
    centres = torch.stack([x * camera.fx + camera.cx, y * camera.fy + camera.cy])
    return Ellipses(
        centres, conics, gaussians.opacities * (depth > NEAR), _evaluate_colours(gaussians.sh, offsets), depths
    )


def _clamp_slope(slope: Tensor, side: int, focal: float, centre: float) -> Tensor:
    return slope.clamp((-centre - 0.5 - BEYOND * side) / focal, (side - centre - 0.5 + BEYOND * side) / focal)


def rotations(quats: Tensor) -> Tensor:
    """Turn quaternions (4, N) of any length into matrices (3, 3, N)."""
    w, x, y, z = quats * (2 / (quats * quats).sum(0)).sqrt()
    xx, yy, zz, xy, xz, yz, wx, wy, wz = x * x, y * y, z * z, x * y, x * z, y * z, w * x, w * y, w * z
    entries = [1 - yy - zz, xy - wz, xz + wy, xy + wz, 1 - xx - zz, yz - wx, xz - wy, yz + wx, 1 - xx - yy]
    return torch.stack(entries).view(3, 3, -1)


def _evaluate_colours(sh: Tensor, offsets: Tensor) -> Tensor:
    if len(sh) == 1:
        return (0.5 + harmonics.CONSTANT * sh[0]).clamp(min=0)
    x, y, z = offsets * (offsets * offsets).sum(0).clamp(min=1e-20).rsqrt()
    return (0.5 + (torch.stack(harmonics.basis(x, y, z, len(sh)))[:, None] * sh).sum(0)).clamp(min=0)
