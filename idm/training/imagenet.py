"""Fresh networks, whose backbones start from ImageNet weights."""

from __future__ import annotations

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from idm.networks import Architecture, Networks
from wmbench.utils.errors import WmbenchError

REPOSITORY = "timm/resnet18.a1_in1k"  # Apache-2.0


def fresh_networks(architecture: Architecture, seed: int, backbone: Path | None = None) -> Networks:
    """`backbone` is a ResNet-18 in safetensors form; without it, the published one is downloaded once."""
    backbone = backbone or _download()
    torch.manual_seed(seed)
    networks = Networks(architecture)
    try:
        published = load_file(backbone)
        for net in (networks.arm, networks.hand, networks.fingers):
            net.backbone.load_state_dict({name: published[name] for name in net.backbone.state_dict()})
    except (SafetensorError, KeyError, RuntimeError, OSError) as error:
        raise WmbenchError(f"{backbone} is not a ResNet-18 in safetensors form, such as {REPOSITORY}.") from error
    return networks


def _download() -> Path:
    way_out = f"or download model.safetensors of {REPOSITORY} yourself and give it as --backbone."
    try:
        from huggingface_hub import hf_hub_download
    except ImportError as error:
        raise WmbenchError(f"Training from the start needs: pip install huggingface-hub, {way_out}") from error
    try:
        return Path(hf_hub_download(REPOSITORY, "model.safetensors"))
    except OSError as error:
        raise WmbenchError(f"The ImageNet weights could not be downloaded. Check the network, {way_out}") from error
