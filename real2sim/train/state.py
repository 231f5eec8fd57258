"""What training changes: the Gaussians as one table, Adam's moments, and each view's exposure."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from wmbench.render.splats.gaussians import Splats
from wmbench.render.splats.project import Gaussians
from wmbench.utils.cache import lookup, store
from wmbench.utils.files import replacing

MEANS, SCALES, QUATS, OPACITY, COLOUR, HIGHER = slice(3), slice(3, 6), slice(6, 10), 10, slice(11, 14), slice(14, None)
MOMENTUM, MEMORY = 0.9, 0.99  # Adam's; short runs want a short memory


@dataclass(eq=False)
class State:
    step: Tensor  # () the number that are done
    table: Tensor  # (rows, N), with logarithms for scales and logits for opacities
    moments: Tensor  # (2, rows, N)
    strain: Tensor  # (2, N): the sum of the gradients by its place in a picture, and how many there were
    gains: Tensor  # (views, 3) logarithms

    @classmethod
    def of(cls, splats: Splats, views: int, device: str) -> State:
        means, scales, quats, opacities, sh = Gaussians.of(splats)
        table = torch.cat([means, scales.log(), quats, opacities.logit(1e-6)[None], sh.flatten(0, 1)]).to(device)
        zeros = (table.new_zeros(shape) for shape in ((2, *table.shape), (2, len(splats)), (views, 3)))
        return cls(torch.tensor(0), table, *zeros)

    def descend(self, gradient: Tensor, rates: Tensor) -> None:
        """Take one step of Adam, with a rate (rows, 1) for each row."""
        self.step += 1
        mean, square = self.moments[0].lerp_(gradient, 1 - MOMENTUM), self.moments[1].mul_(MEMORY)
        square.addcmul_(gradient, gradient, value=1 - MEMORY)
        unbias = np.sqrt(1 - MEMORY ** int(self.step)) / (1 - MOMENTUM ** int(self.step))
        self.table.addcdiv_(mean * rates, square.sqrt().add_(1e-15), value=-unbias)

    def save(self, path: Path, key: str) -> None:
        with replacing(path) as temporary:
            save_file({name: values.cpu().contiguous() for name, values in vars(self).items()}, temporary)
        store(path.with_suffix(".json"), key, int(self.step), [path])

    @classmethod
    def load(cls, path: Path, key: str, device: str) -> State | None:
        """Load the state that was saved with this `key`, if it is whole."""
        if (step := lookup(path.with_suffix(".json"), key)) is None:
            return None
        return cls(**load_file(path, device) | {"step": torch.tensor(step)})


def gaussians_of(table: Tensor) -> Gaussians:
    means, scales, quats, opacities, sh = table.split([3, 3, 4, 1, len(table) - COLOUR.start])
    return Gaussians(means, scales.exp(), quats, opacities[0].sigmoid(), sh.view(-1, 3, table.shape[1]))
