"""Adam for the heads and norms, and orthogonalised momentum (the Muon method) for the convolutions.

Each convolution's step is sized relative to its own weights, so pretrained and new layers share one rate.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn

from idm.layers import has_fast_bfloat16

RELATIVE_STEP = 0.018  # share of a convolution's norm that it moves in one step, at the peak rate
HEAD_RATE = 3e-3
MOMENTUM = 0.9
ADAM_BETAS = (0.9, 0.99)
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


class Optimiser:
    """An optimiser whose whole state is `tensors`, a flat mapping that a safetensors checkpoint can hold."""

    def __init__(self, net: nn.Module) -> None:
        self._parameters = {name: p for name, p in net.named_parameters() if p.requires_grad}
        self.tensors = {f"mean.{name}": torch.zeros_like(p) for name, p in self._parameters.items()}
        for name, parameter in self._parameters.items():
            if parameter.ndim < 4 or name.startswith(("points.", "attention.")):
                self.tensors[f"square.{name}"] = torch.zeros_like(parameter)

    @torch.no_grad()
    def step(self, number: int, rate: float) -> None:
        """Apply and clear the gradients. `number` counts from 1; `rate` is a share of the peak."""
        nn.utils.clip_grad_norm_(self._parameters.values(), 5.0)
        for name, parameter in self._parameters.items():
            gradient, parameter.grad = parameter.grad, None
            if gradient is None:
                continue
            mean, square = self.tensors[f"mean.{name}"], self.tensors.get(f"square.{name}")
            if square is None:
                direction = _orthogonalise(gradient.lerp(mean.lerp_(gradient, 1 - MOMENTUM), MOMENTUM))
                norm = parameter.norm()
                parameter.sub_(direction * (rate * RELATIVE_STEP * norm / (direction.norm() + 1e-12)))
                parameter.mul_(norm / parameter.norm())  # a norm layer follows, so only the direction matters
            else:
                first, second = (1 - beta**number for beta in ADAM_BETAS)
                mean.lerp_(gradient, 1 - ADAM_BETAS[0])
                square.lerp_(gradient**2, 1 - ADAM_BETAS[1])
                parameter.addcdiv_(mean, (square / second).sqrt() + 1e-8, value=-rate * HEAD_RATE / first)


def _orthogonalise(update: Tensor) -> Tensor:
    """Push the singular values of `update` towards 1."""
    x = update.flatten(1)
    tall = x.shape[0] > x.shape[1]
    x = (x.T if tall else x) / (x.norm() + 1e-12)
    x = x.bfloat16() if has_fast_bfloat16(x.device) else x
    a, b, c = _NEWTON_SCHULZ
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return (x.T if tall else x).reshape(update.shape).float()
