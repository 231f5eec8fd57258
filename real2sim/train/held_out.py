"""Measuring a fit on views that it has not seen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from real2sim.capture.views import View
from real2sim.scene.previews import write_picture
from real2sim.train.image_metrics import psnr, ssim
from wmbench.render.splats.gaussians import Splats
from wmbench.render.splats.raster import draw

EVERY = 8
BEHIND = 127.0  # the grey where no Gaussian is


def split(views: Sequence[View]) -> tuple[list[View], list[View]]:
    """Split views into those to train on, and every eighth from the fifth: a walk's ends have no view beyond them."""
    held = list(views[EVERY // 2 :: EVERY])
    return [view for view in views if view not in held], held


def measure(splats_at: Callable[[View], Splats], views: Sequence[View], folder: Path) -> dict[str, Any]:
    """Score each view, and write it beside its rendering. Nothing is fitted to these photos, not even exposure."""
    rows: list[dict[str, Any]] = []
    for number, view in enumerate(views):
        drawn, path = draw(splats_at(view), view.camera).over(BEHIND), folder / f"{number:03d}.png"
        write_picture(path, np.hstack([view.picture, drawn]))
        pair = torch.from_numpy(drawn) / 255, torch.from_numpy(view.picture) / 255
        scores = {"psnr": psnr(*pair), "ssim": float(ssim(*pair))}
        size = {"width": view.camera.width, "height": view.camera.height}
        rows.append({"name": view.name, **scores, **size, "picture": f"{folder.name}/{path.name}"})
    means = {key: float(np.mean([row[key] for row in rows])) if rows else None for key in ("psnr", "ssim")}
    return means | {"held_out": rows}
