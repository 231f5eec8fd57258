"""Networks made quicker for inference. They give the same answers, but for rounding."""

from __future__ import annotations

from copy import deepcopy
from itertools import pairwise

import torch
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

from idm.networks import Networks


def frozen(networks: Networks, device: torch.device) -> Networks:
    """A copy on `device` that cannot be trained: each normalisation is folded into the convolution before it."""
    copy = deepcopy(networks).eval().requires_grad_(False)
    for parent in list(copy.modules()):
        for (first, convolution), (second, normalisation) in pairwise(list(parent.named_children())):
            if isinstance(convolution, nn.Conv2d) and isinstance(normalisation, nn.BatchNorm2d):
                parent.add_module(first, fuse_conv_bn_eval(convolution, normalisation))
                parent.add_module(second, nn.Identity())
    return copy.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
