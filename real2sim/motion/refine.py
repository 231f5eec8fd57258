"""Training moving Gaussians on all times, which fills in what an object hid at the first."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import torch

from real2sim.capture.views import View
from real2sim.motion.trajectories import Moving
from real2sim.train.loop import take_step
from real2sim.train.state import State, gaussians_of
from wmbench.core.geometry import invert
from wmbench.render.splats.gaussians import join_splats, quat_product
from wmbench.render.splats.project import Gaussians

SETTLED = 0.4  # how far the rates have fallen at its start


def refine(
    moving: Moving, views: Sequence[View], steps: int, device: str, progress: Callable[[int, int], None]
) -> Moving:
    """Train the Gaussians along fixed paths. The first time, with the most sides, is shown as often as the rest."""
    paths, first = [path for _, path in moving.objects.values()], moving.time[0]
    parts = [moving.background, *(splats.moved(path.at(first)) for splats, path in moving.objects.values())]
    early = [view for view in views if view.time == first]
    views = [*views, *early * max((len(views) - len(early)) // len(early) - 1, 0)]
    state, counts = State.of(join_splats(parts), len(views), device), [len(part) for part in parts]

    def posed(gaussians: Gaussians, view: View) -> Gaussians:
        means, quats = list(gaussians.means.split(counts, dim=1)), list(gaussians.quats.split(counts, dim=1))
        for number, path in enumerate(paths, start=1):
            change = path.at(view.time or 0) @ invert(path.at(first))
            matrix, turn = (state.table.new_tensor(one) for one in (change[:3], quat_product(change[:3, :3])))
            means[number], quats[number] = matrix[:, :3] @ means[number] + matrix[:, 3:], turn @ quats[number]
        return gaussians._replace(means=torch.cat(means, dim=1), quats=torch.cat(quats, dim=1))

    for step in range(steps):
        take_step(state, views, SETTLED + (1 - SETTLED) * step / steps, posed)
        progress(step + 1, steps)
    whole, owners, objects = gaussians_of(state.table).splats(), np.repeat(range(len(counts)), counts), {}
    for number, (name, (_, path)) in enumerate(moving.objects.items(), start=1):
        objects[name] = whole[owners == number].moved(invert(path.at(first))), path
    return Moving(moving.time, whole[owners == 0], objects)
