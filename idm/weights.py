"""A model's file: its parameters, its architecture, its keypoints and the history of its training."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from idm.architecture import FINGER_TRUNK, KEYPOINT_TRUNK, Architecture
from idm.definition import Definition
from idm.inference.quantise import round_weights
from idm.surface import Surface
from wmbench.core.geometry import Array
from wmbench.core.robot.model import FRANKA
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import replacing
from wmbench.utils.formats import check_format

FORMAT_VERSION = 2  # version 1 is the same, without compact files and keypoints
SHIPPED = Path(__file__).parent / "shipped" / "fr3.safetensors"
FIRST_KEYPOINTS = SHIPPED.with_name("first_keypoints.json")  # those of a file that names none
SCALES = "_scales"  # follows the name of weights that are stored as integers
SURFACE = "surface"  # starts the names of its arrays

History = list[dict[str, Any]]  # one record for each training stage


@dataclass(frozen=True, eq=False)
class Weights:
    architecture: Architecture
    definition: Definition
    history: History
    tensors: dict[str, Array]  # by their names in torch, such as `arm.points.bias`

    def of(self, net: str) -> dict[str, Array]:
        """Select one network's tensors, under their names within it."""
        return {name.partition(".")[2]: one for name, one in self.tensors.items() if name.startswith(f"{net}.")}

    @property
    def surface(self) -> Surface | None:
        """The arm's surface, if the file has it."""
        return Surface(**arrays) if (arrays := self.of(SURFACE)) else None

    def with_surface(self, surface: Surface) -> Weights:
        return replace(self, tensors=self.tensors | {f"{SURFACE}.{name}": one for name, one in vars(surface).items()})


def shipped_robots() -> dict[str, Path]:
    """List the weights that come with wmbench, by their robots' names."""
    paths = sorted(SHIPPED.parent.glob(f"*{SHIPPED.suffix}"))
    return {FRANKA.name if path == SHIPPED else path.stem: path for path in paths}


def shipped_weights(robot: str) -> Path:
    """Find the weights that come with wmbench for the robot of that name."""
    if path := shipped_robots().get(robot):
        return path
    way_out = "Make them with `wmbench idm train --robot`, and give them as --weights."
    raise WmbenchError(f"wmbench has no weights that read videos of the robot {robot}. {way_out}")


def read_weights(path: Path) -> Weights:
    if not path.is_file():
        raise WmbenchError(f"The weights file {path} does not exist.")
    try:
        with safe_open(path, "np") as file:
            header = json.loads((file.metadata() or {})["wmbench"])
            check_format(path, header["format_version"], FORMAT_VERSION)
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (it is no mapping)
        for name in [name for name in tensors if name + SCALES in tensors]:
            tensors[name] = tensors[name] * tensors.pop(name + SCALES)[:, None, None, None]
        definition = Definition.from_json(header.get("keypoints") or json.loads(FIRST_KEYPOINTS.read_bytes()))
        if len(tensors["arm.out_of_view"]) != definition.count:
            raise not_weights(path)
        return Weights(Architecture(**header["architecture"]), definition, header["history"], tensors)
    except (SafetensorError, KeyError, TypeError, ValueError, IndexError, OSError) as error:
        raise not_weights(path) from error


def write_weights(path: Path, weights: Weights, compact: bool = False) -> None:
    """Write a model's file. A `compact` one is half the size: its trunks are rounded as scoring would round them."""
    tensors = dict(weights.tensors)
    trunks = {"arm": KEYPOINT_TRUNK, "hand": KEYPOINT_TRUNK, "fingers": FINGER_TRUNK} if compact else {}
    for name in (f"{net}.{layer.name}.weight" for net, trunk in trunks.items() for layer in trunk.layers[1:]):
        tensors[name], tensors[name + SCALES] = round_weights(tensors[name])
    header = {
        "architecture": asdict(weights.architecture),
        "keypoints": asdict(weights.definition),
        "history": weights.history,
    }
    with replacing(path) as temporary:
        temporary.write_bytes(save(tensors, {"wmbench": json.dumps({"format_version": FORMAT_VERSION, **header})}))


def not_weights(path: Path) -> WmbenchError:
    return WmbenchError(f"{path} is not a weights file written by `wmbench idm train`, `pretrain` or `adapt`.")
