"""A model's file: its networks in half precision, with their architecture and how they were trained."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from idm.networks import Architecture, Networks
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import replacing

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "shipped" / "fr3.safetensors"

History = list[dict[str, Any]]  # one record for each training stage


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
            if header["format_version"] > FORMAT_VERSION:
                raise WmbenchError(f"{path} was written by a newer wmbench. Upgrade to read it.")
            networks = Networks(Architecture(**header["architecture"]))
            networks.load_state_dict({name: file.get_tensor(name) for name in networks.state_dict()})
            return networks.eval(), header["history"]
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError, OSError) as error:
        raise WmbenchError(f"{path} is not a weights file written by `wmbench idm pretrain` or `adapt`.") from error
