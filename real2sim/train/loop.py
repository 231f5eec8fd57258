"""Fitting Gaussians to views in the ground frame, by gradient descent."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from real2sim.capture.views import View
from real2sim.train import image_metrics
from real2sim.train.densify import densify
from real2sim.train.initialisation import seed_gaussians
from real2sim.train.rasterisers import render
from real2sim.train.state import COLOUR, HIGHER, MEANS, OPACITY, QUATS, SCALES, State, gaussians_of
from wmbench.render.splats.gaussians import Splats
from wmbench.render.splats.project import Gaussians
from wmbench.utils.digests import digest

SEEDED = 0.4  # of the Gaussians
COARSE, GROWING, ROUNDS = 0.3, (0.1, 0.7), 14  # shares of the steps: at half the size, and with densification
MOVING = (0.6, 0.02)  # px by which a mean moves in a step, at the start and at the end
RATES = ((SCALES, 0.012), (QUATS, 0.004), (OPACITY, 0.05), (COLOUR, 0.015), (HIGHER, 0.0005))
LAST_RATE = 0.2  # of those, at the end
GAIN_RATE = 0.2  # the share of a view's error in brightness that one look at it takes away
FADING = 0.01  # the loss for the mean opacity; it clears away what no picture needs
SUNK = (0.002, 0.15)  # depths under the table from which a Gaussian is lifted; a plain table would sag
THINNEST = 0.05  # px
SAVE_EVERY = 30.0  # s
CHECKPOINT_VERSION = 1  # in a checkpoint's key, in place of the code: an upgrade should not cost hours of training

Progress = Callable[[int, int], None]
Pose = Callable[[Gaussians, View], Gaussians]


@dataclass(frozen=True)
class Effort:
    size: int  # px of a picture's longer side
    steps: int
    gaussians: int  # at most
    harmonics: int  # coefficients of a colour
    frames: int  # taken from a video


EFFORTS = {"cpu": Effort(384, 2400, 50_000, 1, 36), "cuda": Effort(1600, 15_000, 1_000_000, 4, 120)}


def train(
    views: Sequence[View], effort: Effort, device: str, checkpoint: Path | None = None, progress: Progress | None = None
) -> Splats:
    """Train Gaussians on views. It goes on from `checkpoint`, to the result that it would have had without a break."""
    key = digest(CHECKPOINT_VERSION, [(view.camera.world_from_camera.round(4) + 0.0).tolist() for view in views])
    if not (state := State.load(checkpoint, key, device) if checkpoint else None):
        first = seed_gaussians(views, int(SEEDED * effort.gaussians))
        state = State.of(first.with_harmonics(effort.harmonics), len(views), device)
    sizes = [[view.fitted(side) for view in views] for side in (effort.size // 2, effort.size)]
    rounds, saved = (np.linspace(*GROWING, ROUNDS) * effort.steps).astype(int), time.monotonic()
    while (step := int(state.step)) < effort.steps:
        share = step / effort.steps
        take_step(state, sizes[share >= COARSE], share)
        if step in rounds:
            densify(state, int(np.interp(share, GROWING, (SEEDED, 1)) * effort.gaussians))
        if checkpoint and (time.monotonic() - saved > SAVE_EVERY or step + 1 == effort.steps):
            state.save(checkpoint, key)
            saved = time.monotonic()
        if progress:
            progress(step + 1, effort.steps)
    return gaussians_of(state.table).splats()


def take_step(state: State, views: Sequence[View], share: float, pose: Pose | None = None) -> None:
    """Train on the next view. `share` is how far the rates have fallen; `pose` moves the Gaussians to its time."""
    passes, place = divmod(int(state.step), len(views))
    index = np.random.default_rng(passes).permutation(len(views))[place]
    view, table = views[index], state.table.detach().requires_grad_()
    gaussians, wanted = gaussians_of(table), torch.from_numpy(view.picture).to(table.device) / 255
    layers = render(pose(gaussians, view) if pose else gaussians, view.camera)
    behind = table.new_tensor(np.random.default_rng(int(state.step)).random(3))  # a changing one makes surfaces opaque
    drawn = layers[..., :3] * state.gains[index].exp() + layers[..., 3:] * behind
    (gradient,) = torch.autograd.grad(image_metrics.loss(drawn, wanted) + FADING * gaussians.opacities.mean(), table)
    pull = gradient.nan_to_num_(0, 0, 0)[MEANS].square().sum(dim=0).sqrt()
    away = (state.table[MEANS] - table.new_tensor(view.camera.position)[:, None]).square().sum(dim=0).sqrt()
    state.strain += torch.stack([pull * away, pull > 0])
    state.descend(gradient, _learning_rates(table, share, view.camera.fx))
    state.table[SCALES].clamp_(min=np.log(THINNEST / view.camera.fx))
    heights = state.table[MEANS][2]
    heights.masked_fill_((heights < -SUNK[0]) & (heights > -SUNK[1]), -SUNK[0])
    state.gains[index] += GAIN_RATE * ((wanted.mean((0, 1)) + 0.01) / (drawn.detach().mean((0, 1)) + 0.01)).log()
    state.gains -= state.gains.mean(dim=0)


def _learning_rates(table: Tensor, share: float, focal: float) -> Tensor:
    rates = np.full((len(table), 1), MOVING[0] * (MOVING[1] / MOVING[0]) ** share / focal)
    for rows, rate in RATES:
        rates[rows] = rate * LAST_RATE**share
    return table.new_tensor(rates)
