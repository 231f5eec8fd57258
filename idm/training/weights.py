"""Trainable networks from weights and back: ImageNet's or another robot's to start from, or a model's file."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from idm.architecture import Architecture
from idm.definition import HAND_POINTS, Definition
from idm.networks import Networks
from idm.training.surface import sample_surface
from idm.weights import History, Weights, not_weights, read_weights, write_weights
from wmbench.core.geometry import Array
from wmbench.core.robot.model import RobotModel
from wmbench.utils.errors import WmbenchError

REPOSITORY = "timm/resnet18.a1_in1k"  # Apache-2.0
USUAL_SPAN = 2.0  # m


def weights_of(networks: Networks, history: History) -> Weights:
    """Copy the networks' parameters, in the half precision that they are stored in."""
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous().numpy()
        for name, tensor in networks.state_dict().items()
    }
    return Weights(networks.architecture, networks.definition, history, tensors)


def save_weights(path: Path, networks: Networks, history: History, robot: RobotModel) -> None:
    write_weights(path, weights_of(networks, history).with_surface(sample_surface(robot)))


def load_weights(path: Path) -> tuple[Networks, History]:
    weights = read_weights(path)
    try:
        networks = Networks(weights.architecture, weights.definition)
        networks.load_state_dict({name: torch.tensor(weights.tensors[name]) for name in networks.state_dict()})
    except (KeyError, TypeError, RuntimeError) as error:
        raise not_weights(path) from error
    return networks.eval(), weights.history


def fresh_networks(
    architecture: Architecture, definition: Definition, seed: int, backbone: Path | None = None
) -> Networks:
    """Make networks that start from `backbone`, a ResNet-18 in safetensors form, or from the published one.

    The arm view gets as many pixels for this robot's span as `architecture` has for `USUAL_SPAN`.
    """
    architecture = replace(
        architecture, pixels_per_metre=round(architecture.pixels_per_metre * USUAL_SPAN / definition.spans.arm)
    )
    backbone = find_backbone(backbone)
    torch.manual_seed(seed)
    networks = Networks(architecture, definition)
    try:
        published = load_file(backbone)
        for net in (networks.arm, networks.hand, networks.fingers):
            net.backbone.load_state_dict({name: published[name] for name in net.backbone.state_dict()})
    except (SafetensorError, KeyError, RuntimeError, OSError) as error:
        raise WmbenchError(f"{backbone} is not a ResNet-18 in safetensors form, such as {REPOSITORY}.") from error
    return networks


def inherit_networks(start: Weights, definition: Definition) -> Networks:
    """Make networks that start from those of any robot. Each keypoint starts as the one that is most like it."""
    scale = start.definition.spans.arm / definition.spans.arm
    pixels_per_metre = round(start.architecture.pixels_per_metre * scale)
    networks = Networks(replace(start.architecture, pixels_per_metre=pixels_per_metre), definition)
    tensors, twins = dict(start.tensors), _nearest_keypoints(start.definition, definition)
    for net in ("arm", "hand"):
        for name in (f"{net}.points.weight", f"{net}.points.bias", f"{net}.out_of_view"):
            by_point = tensors[name].reshape(start.definition.count, -1)
            tensors[name] = by_point[twins].reshape(-1, *tensors[name].shape[1:])
    networks.load_state_dict({name: torch.tensor(tensors[name]) for name in networks.state_dict()})
    return networks


def _nearest_keypoints(old: Definition, new: Definition) -> Array:
    """Find, for each of the `new` keypoints, the nearest `old` one that is as many links from the hand."""
    # A link further from the hand counts for more than any distance, which is in spans of the arm.
    before, after = (
        np.column_stack([np.divide(one.at_zero, one.spans.arm), 10 * np.subtract(one.links, one.links[-1])])[:-2]
        for one in (old, new)
    )
    on_links = np.linalg.norm(after[:, None] - before, axis=-1).argmin(axis=1)
    return np.append(on_links, np.arange(old.count - HAND_POINTS, old.count))


def find_backbone(given: Path | None) -> Path:
    """Return the `given` file of ImageNet weights, or else download the published one."""
    if given and not given.is_file():
        raise WmbenchError(f"The backbone {given} does not exist.")
    if given:
        return given
    way_out = f"or download model.safetensors of {REPOSITORY} yourself and give it as --backbone."
    try:
        from huggingface_hub import hf_hub_download
    except ImportError as error:
        raise WmbenchError(f"Training from the start needs: pip install huggingface-hub, {way_out}") from error
    try:
        return Path(hf_hub_download(REPOSITORY, "model.safetensors"))
    except OSError as error:
        raise WmbenchError(f"The ImageNet weights could not be downloaded. Check the network, {way_out}") from error
