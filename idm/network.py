"""The keypoint network: the first three stages of a ResNet-18, and a decoder at stride 8.

One copy looks at the whole arm. Another looks closely at the hand, and also reads how far the fingers are open.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from idm import keypoints
from wmbench.robot.kinematics import HAND

STRIDE = 8  # px
OPENING_BINS = 9  # from closed to fully open
ATTENTION_MAPS = 4
_HAND_POINTS = [index for index, link in enumerate(keypoints.LINKS) if link == HAND]
_IMAGENET_MEAN, _IMAGENET_STD = (123.7, 116.3, 103.5), (58.4, 57.1, 57.4)


@dataclass(frozen=True)
class Architecture:
    pixels_per_metre: float  # of the arm view
    hand_pixels: int  # side of the hand view
    decoder_width: int
    context_width: int


SIZES = {
    "small": Architecture(pixels_per_metre=270, hand_pixels=96, decoder_width=96, context_width=128),
    "large": Architecture(pixels_per_metre=420, hand_pixels=160, decoder_width=160, context_width=192),
}


class Prediction(NamedTuple):
    """For each keypoint, a guess from each of the N cells of the picture."""

    log_probability: Tensor  # (B, K, N + 1) that the point is in the cell; the last entry is "out of view"
    position: Tensor  # (B, K, N, 2) px
    log_spread: Tensor  # (B, K, N), of the position's expected error in px
    cells: Tensor  # (N, 2) centres in px
    opening_logits: Tensor  # (B, OPENING_BINS)


def _convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(outputs))


class _Block(nn.Module):
    """A residual block, with the parameter names of the published ImageNet weights."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1, self.bn1 = _convolution(inputs, outputs, stride=stride)
        self.conv2, self.bn2 = _convolution(outputs, outputs)
        self.downsample = _convolution(inputs, outputs, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        change = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        return (change + self.downsample(x)).relu_()


class Backbone(nn.Module):
    """The stem and first stage keep their ImageNet weights: generic edges carry over from renders to photographs."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = _convolution(3, 64, 7, 2)
        self.layer1 = nn.Sequential(_Block(64, 64), _Block(64, 64))
        self.layer2 = nn.Sequential(_Block(64, 128, 2), _Block(128, 128))
        self.layer3 = nn.Sequential(_Block(128, 256, 2), _Block(256, 256))
        for frozen in (self.conv1, self.bn1, self.layer1):
            frozen.requires_grad_(False)

    def train(self, mode: bool = True) -> Backbone:
        super().train(mode)
        self.bn1.eval()
        self.layer1.eval()
        return self

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        x = functional.max_pool2d(self.bn1(self.conv1(x)), 3, 2, 1).relu_()
        fine = self.layer2(self.layer1(x))
        return fine, self.layer3(fine)


class KeypointNet(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width, context = architecture.decoder_width, architecture.context_width
        self.backbone = Backbone()
        self.context = nn.Sequential(_Block(256, context, 2), _Block(context, context))
        self.from_context = _convolution(context, width, 1)
        self.from_coarse = _convolution(256, width, 1)
        self.from_fine = _convolution(128, width, 1)
        self.mix_coarse = _Block(width, width)
        self.mix_fine = _Block(width, width)
        self.points = nn.Conv2d(width, 4 * keypoints.COUNT, 1)
        self.out_of_view = nn.Parameter(torch.full((keypoints.COUNT,), 4.0))
        self.attention = nn.Conv2d(width, ATTENTION_MAPS, 1)
        clues = ATTENTION_MAPS * width + 2 * len(_HAND_POINTS)
        self.opening = nn.Sequential(
            nn.Linear(clues, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, OPENING_BINS)
        )

    def forward(self, images: Tensor) -> Prediction:
        """`images` are RGB bytes (B, H, W, 3)."""
        mean, std = (torch.tensor(values, device=images.device) for values in (_IMAGENET_MEAN, _IMAGENET_STD))
        fine, coarse = self.backbone(((images - mean) / std).permute(0, 3, 1, 2))
        x = self.from_context(self.context(coarse))
        x = self.mix_coarse((self.from_coarse(coarse) + _enlarge(x, coarse)).relu_())
        x = self.mix_fine((self.from_fine(fine) + _enlarge(x, fine)).relu_())

        batch, _, rows, columns = x.shape
        maps = self.points(x).reshape(batch, keypoints.COUNT, 4, rows * columns)
        logits = torch.cat([maps[:, :, 0], self.out_of_view.expand(batch, -1)[..., None]], dim=-1)
        cells = STRIDE * torch.cartesian_prod(torch.arange(rows), torch.arange(columns)).flip(-1).to(x)
        position = cells + STRIDE / 2 * maps[:, :, 1:3].transpose(-1, -2)
        # The opening is read from how the fingers look, and from where their tips are among the hand's points.
        looks = self.attention(x).flatten(2).softmax(-1) @ x.flatten(2).transpose(1, 2)
        hand = (maps[:, _HAND_POINTS, 0, :, None].softmax(2) * position[:, _HAND_POINTS]).sum(2).detach()
        shape = (hand - hand.mean(1, keepdim=True)) / STRIDE
        return Prediction(
            log_probability=logits.log_softmax(-1),
            position=position,
            log_spread=1.0 + maps[:, :, 3] / 2,
            cells=cells,
            opening_logits=self.opening(torch.cat([looks.flatten(1), shape.flatten(1)], dim=1)),
        )


def _enlarge(x: Tensor, like: Tensor) -> Tensor:
    """Double the resolution, keeping cells aligned whether or not the finer map's size is even."""
    return functional.interpolate(x, scale_factor=2)[..., : like.shape[2], : like.shape[3]]


class Networks(nn.Module):
    """Both networks of one model."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.arm = KeypointNet(architecture)
        self.hand = KeypointNet(architecture)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
