"""What training minimises: the negative log-likelihood of the true keypoints and opening."""

from __future__ import annotations

import torch
from torch import Tensor

from idm.network import OPENING_BINS, STRIDE, Prediction
from wmbench.robot.franka import MAX_OPENING

TARGET_WIDTH = 0.55 * STRIDE  # px; the cells this near a point learn to locate it
OUT_OF_VIEW_WEIGHT = 0.3
OPENING_WEIGHT = 1.0


def losses(
    prediction: Prediction, pixels: Tensor, in_view: Tensor, weight: Tensor, opening: Tensor, opening_weight: Tensor
) -> dict[str, Tensor]:
    """`loss`, and two errors for the log: `pixels` and `opening_mm`. The arguments are batches of `Example`'s."""
    seen, unseen = weight * in_view, weight * ~in_view
    count = seen.sum().clamp(min=1)
    target = (-((prediction.cells - pixels[:, :, None]) ** 2).sum(-1) / (2 * TARGET_WIDTH**2)).softmax(-1)
    # Only the nearest few cells matter, and leaving out the rest saves time on a CPU.
    target, cell = target.topk(min(9, target.shape[-1]))
    position = prediction.position.gather(2, cell[..., None].expand(-1, -1, -1, 2))
    miss = (((position - pixels[:, :, None]) ** 2).sum(-1) + 0.01).sqrt()
    log_spread = prediction.log_spread.gather(2, cell).clamp(-2, 4)
    surprise = miss * (-log_spread).exp() + log_spread - prediction.log_probability.gather(2, cell)
    points = (seen * (target * surprise).sum(-1)).sum()
    points = points - OUT_OF_VIEW_WEIGHT * (unseen * prediction.log_probability[..., -1]).sum()

    bins = torch.linspace(0, MAX_OPENING, OPENING_BINS, device=opening.device)
    shares = (1 - (bins - opening[:, None]).abs() / bins[1]).clamp(min=0)
    log_shares = prediction.opening_logits.log_softmax(-1)
    known = opening_weight / opening_weight.sum().clamp(min=1)
    return {
        "loss": points / count - OPENING_WEIGHT * (known * (shares * log_shares).sum(-1)).sum(),
        "pixels": (seen * miss[..., 0]).sum() / count,
        "opening_mm": 1000 * (known * (log_shares.exp() @ bins - opening).abs()).sum(),
    }
