"""Weights: ImageNet's to start from, and a model's file, in half precision with its architecture and history."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save

from idm.networks import Architecture, Networks
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import replacing
from wmbench.utils.formats import check_format

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "shipped" / "fr3.safetensors"

History = list[dict[str, Any]]  # one record for each training stage
REPOSITORY = "timm/resnet18.a1_in1k"  # Apache-2.0


def save_weights(path: Path, networks: Networks, history: History) -> None:
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).contiguous()
        for name, tensor in networks.state_dict().items()
    }
    header = {"format_version": FORMAT_VERSION, "architecture": asdict(networks.architecture), "history": history}
    with replacing(path) as temporary:
        temporary.write_bytes(save(tensors, {"wmbench": json.dumps(header)}))


def load_weights(path: Path) -> tuple[Networks, History]:
    if not path.is_file():
        raise WmbenchError(f"The weights file {path} does not exist.")
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["wmbench"])
            check_format(path, header["format_version"], FORMAT_VERSION)
            networks = Networks(Architecture(**header["architecture"]))
            networks.load_state_dict({name: file.get_tensor(name) for name in networks.state_dict()})
            return networks.eval(), header["history"]
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError, OSError) as error:
        raise WmbenchError(f"{path} is not a weights file written by `wmbench idm pretrain` or `adapt`.") from error


def fresh_networks(architecture: Architecture, seed: int, backbone: Path | None = None) -> Networks:
    """Make networks that start from `backbone`, a ResNet-18 in safetensors form, or from the published one."""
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
