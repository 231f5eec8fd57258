"""The three networks of one model, and the sizes that they come in."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import torch
from torch import nn

from idm.finger_net import FingerNet
from idm.keypoint_net import KeypointNet
from wmbench.utils.device import choose_device

NetName = Literal["arm", "hand", "fingers"]


@dataclass(frozen=True)
class Architecture:
    pixels_per_metre: float  # of the arm view
    hand_pixels: int  # side of the hand view
    finger_pixels: int  # side of the finger view
    decoder_width: int
    context_width: int


SIZES = {
    "small": Architecture(pixels_per_metre=270, hand_pixels=96, finger_pixels=80, decoder_width=96, context_width=128),
    "large": Architecture(
        pixels_per_metre=420, hand_pixels=160, finger_pixels=112, decoder_width=160, context_width=160
    ),
}


class Networks(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.arm = KeypointNet(architecture.decoder_width, architecture.context_width)
        self.hand = KeypointNet(architecture.decoder_width, architecture.context_width)
        self.fingers = FingerNet()


def best_device() -> torch.device:
    return torch.device(choose_device())
