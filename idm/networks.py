"""The three networks of one model, and the sizes that they come in."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import torch
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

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


SIZES = {"small": Architecture(270, 96, 80, 96, 128), "large": Architecture(420, 160, 112, 160, 160)}


class Networks(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.arm = KeypointNet(architecture.decoder_width, architecture.context_width)
        self.hand = KeypointNet(architecture.decoder_width, architecture.context_width)
        self.fingers = FingerNet()


def best_device() -> torch.device:
    return torch.device(choose_device())


def freeze(networks: Networks, device: torch.device) -> Networks:
    """Copy the networks to `device` for inference, with each normalisation folded into the convolution before it."""
    copy = deepcopy(networks).eval().requires_grad_(False)
    for parent in list(copy.modules()):
        for (first, convolution), (second, normalisation) in pairwise(list(parent.named_children())):
            if isinstance(convolution, nn.Conv2d) and isinstance(normalisation, nn.BatchNorm2d):
                parent.add_module(first, fuse_conv_bn_eval(convolution, normalisation))
                parent.add_module(second, nn.Identity())
    return copy.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
