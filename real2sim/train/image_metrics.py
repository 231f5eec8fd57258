"""How alike two pictures (H, W, 3) are, with values from 0 to 1."""

from __future__ import annotations

from typing import Any

import cv2
import torch
from torch import Tensor
from torch.nn import functional

WINDOW, SIGMA = 11, 1.5  # px, as in Wang et al. (2004)
C1, C2 = 0.01**2, 0.03**2  # which keep the ratios stable, likewise
SSIM_SHARE = 0.2  # of the loss


def psnr(one: Tensor, other: Tensor) -> float:
    return float(-10 * torch.log10(functional.mse_loss(one, other).clamp(min=1e-10)))


def ssim(one: Tensor, other: Tensor) -> Tensor:
    """Average the structural similarity over the windows that lie wholly in the picture."""
    a, b, squares, product = (_blur(x) for x in (one, other, one * one + other * other, one * other))
    both, each = a * b, a * a + b * b
    local = (2 * both + C1) * (2 * (product - both) + C2) / ((each + C1) * (squares - each + C2))
    return local[WINDOW // 2 : -(WINDOW // 2), WINDOW // 2 : -(WINDOW // 2)].mean()


def loss(drawn: Tensor, wanted: Tensor) -> Tensor:
    return (1 - SSIM_SHARE) * functional.l1_loss(drawn, wanted) + SSIM_SHARE * (1 - ssim(drawn, wanted))


def convolve(picture: Tensor) -> Tensor:
    """Blur a picture in torch alone, which on a CPU takes ten times as long."""
    weights = picture.new_tensor(cv2.getGaussianKernel(WINDOW, SIGMA))[None, None]
    down = functional.conv2d(picture.permute(2, 0, 1)[:, None], weights, padding="same")
    return functional.conv2d(down, weights.mT, padding="same")[:, 0].permute(1, 2, 0)


def _blur(picture: Tensor) -> Tensor:
    return convolve(picture) if picture.is_cuda else _Blur.apply(picture)


class _Blur(torch.autograd.Function):
    """OpenCV's blur with a gradient. With zeros beyond the border, it is its own transpose."""

    @staticmethod
    def forward(_context: Any, picture: Tensor) -> Tensor:
        values = picture.detach().contiguous().numpy()
        return torch.from_numpy(cv2.GaussianBlur(values, (WINDOW, WINDOW), SIGMA, borderType=cv2.BORDER_CONSTANT))

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> Tensor:
        return _Blur.forward(context, gradients[0])
