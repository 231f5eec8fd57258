"""Dropping the Gaussians that do not show, and splitting those that the pictures pull at hardest."""

from __future__ import annotations

import torch

from real2sim.train.state import MEANS, OPACITY, QUATS, SCALES, State
from wmbench.render.splats.project import rotations

FAINTEST = 0.03
MOST_GROWTH = 0.3  # of their number, in one round
APART, SHRUNK = 0.65, 0.7  # of a Gaussian's longest axis: how far each half moves, and its own length


def densify(state: State, count: int) -> None:
    """Grow towards `count` Gaussians. One is halved along its longest axis, which keeps the picture nearly as it is."""
    alive = state.table[OPACITY].sigmoid() > FAINTEST
    table, moments, (strain, seen) = state.table[:, alive], state.moments[..., alive], state.strain[:, alive]
    growth = min(max(count - table.shape[1], 0), int(MOST_GROWTH * table.shape[1]))
    chosen = (strain / seen.clamp(min=1).sqrt()).topk(growth).indices
    halves, each = table[:, chosen], torch.arange(growth, device=table.device)
    longest, axis = halves[SCALES].max(dim=0)
    shift = APART * longest.exp() * rotations(halves[QUATS])[:, axis, each]
    halves[SCALES][axis, each] += torch.tensor(SHRUNK).log()
    halves[OPACITY] = (1 - (1 - halves[OPACITY].sigmoid()) ** 0.75).logit(1e-4)
    table[:, chosen] = halves
    table[MEANS, chosen] += shift
    halves[MEANS] -= shift
    moments[0][:, chosen] = 0
    state.table, state.moments = torch.cat([table, halves], dim=1), torch.cat([moments, moments[..., chosen]], dim=2)
    state.strain = state.table.new_zeros(2, state.table.shape[1])
