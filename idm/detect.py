"""Running a network over a clip, and turning its maps into points with error bars."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch

from idm import views
from idm.network import STRIDE, KeypointNet, Prediction
from wmbench.camera import Camera
from wmbench.geometry import Array

BATCH = 8  # frames
PEAK_RADIUS = 1.5 * STRIDE  # px; the cells this near the likeliest one vote on the position
LEAST_CONFIDENCE = 0.3  # the probability at its peak below which a point counts as not seen


@dataclass(frozen=True, eq=False)
class Sightings:
    """Where one network saw each keypoint in each frame, in the pixels of a common camera."""

    pixels: Array  # (T, K, 2)
    spread: Array  # (T, K) expected error in px; infinite where the point was not seen
    opening: Array  # (T, bins) probabilities

    def __getitem__(self, frames: slice) -> Sightings:
        return Sightings(self.pixels[frames], self.spread[frames], self.opening[frames])


def detect(
    net: KeypointNet, frames: Iterable[Array], camera: Camera, frame_views: Sequence[Camera], common: Camera
) -> Sightings:
    """Show `net` each frame, taken by `camera`, through its view. The results are in the pixels of `common`."""
    device = next(net.parameters()).device
    images = (views.resample(frame, camera, view) for frame, view in zip(frames, frame_views, strict=True))
    batches = []
    with torch.inference_mode(), _one_thread():
        while batch := list(islice(images, BATCH)):
            batches.append(_peaks(net(torch.from_numpy(np.stack(batch)).to(device))))
    pixels, spread, opening = (np.concatenate(values).astype(float) for values in zip(*batches, strict=True))
    for index, view in enumerate(frame_views):
        along_ray = view.position + view.rays(pixels[index])
        pixels[index] = common.project(along_ray)
        spread[index] *= np.where(camera.contains(camera.project(along_ray)), common.fx / view.fx, np.inf)
    return Sightings(pixels, spread, opening)


@contextmanager
def _one_thread() -> Iterator[None]:
    """Sums split over threads round differently, and a verdict must not depend on the number of cores or workers."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _peaks(prediction: Prediction) -> tuple[Array, Array, Array]:
    probability = prediction.log_probability[..., :-1].exp()
    peak = prediction.cells[probability.argmax(-1)]
    votes = probability * ((prediction.cells - peak[:, :, None]).abs().amax(-1) <= PEAK_RADIUS)
    confidence = votes.sum(-1)
    votes = votes / confidence[..., None].clamp(min=1e-12)
    pixels = (votes[..., None] * prediction.position).sum(2)
    spread = (votes * prediction.log_spread).sum(-1).exp() / confidence
    spread = torch.where(confidence > LEAST_CONFIDENCE, spread, torch.inf)
    return pixels.cpu().numpy(), spread.cpu().numpy(), prediction.opening_logits.softmax(-1).cpu().numpy()
