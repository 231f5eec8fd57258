"""The file that `wmbench policy train` writes: safetensors, with a JSON header under the metadata's key `wmbench`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Literal

import torch
from pydantic import NonNegativeInt, PositiveInt
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from wmbench.closed_loop.learning.demonstrations import network_size
from wmbench.closed_loop.learning.network import Network
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_bytes
from wmbench.utils.formats import check_format
from wmbench.utils.schema import Strict

FORMAT_VERSION = 1


class Header(Strict):
    """What a policy expects, and how it was trained."""

    format_version: int = FORMAT_VERSION
    kind: Literal["imitation policy"] = "imitation policy"
    robot: str
    rate: PositiveInt  # pictures and actions a second
    size: tuple[PositiveInt, PositiveInt]  # px; the width and height of the demonstrations
    values: PositiveInt  # in a state or an action
    chunk: PositiveInt  # actions that it predicts at once
    demonstrations: str  # a hash of what it learnt from
    episodes: PositiveInt
    steps: NonNegativeInt
    seed: NonNegativeInt

    def make_network(self) -> Network:
        width, height = network_size(self.size)
        return Network(height, width, self.values, self.chunk)


def write_policy(path: Path, header: Header, network: Network) -> None:
    tensors = {name: tensor.cpu().contiguous() for name, tensor in network.state_dict().items()}
    write_bytes(path, save(tensors, {"wmbench": header.model_dump_json()}))


def read_policy(path: Path) -> tuple[Header, Network]:
    if not path.is_file():
        raise WmbenchError(f"There is no policy file {path}. Make one with `wmbench policy train`.")
    try:
        with safe_open(path, "pt") as file, torch.random.fork_rng(devices=[]):
            content = json.loads((file.metadata() or {})["wmbench"])
            if content["kind"] == Header.model_fields["kind"].default:
                check_format(path, content["format_version"], FORMAT_VERSION)
            header = Header.model_validate(content)
            network = header.make_network()
            network.load_state_dict({name: file.get_tensor(name) for name in network.state_dict()})
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError, OSError) as error:
        cause = f"{path} is damaged, or not a policy that `wmbench policy train` wrote"
        raise WmbenchError(f"{cause}. Of a LeRobot checkpoint, give the folder.") from error
    return header, network.eval()
