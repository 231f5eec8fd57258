"""Running a network over a clip, and decoding its maps into keypoints with sigmas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch.utils.data import default_collate

from idm import crops, gravity, keypoints
from idm.finger_net import FingerNet
from idm.keypoint_net import STRIDE, KeypointNet, Prediction
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array

BATCH_PIXELS = {"cpu": 150_000, "cuda": 8_000_000}  # in one batch: what stays in a core's cache, or fills a GPU
PEAK_RADIUS = 1.5 * STRIDE  # px; the cells this near the likeliest one vote on the position
LEAST_CONFIDENCE = 0.3  # the probability at its peak below which a point counts as not seen


@dataclass(frozen=True, eq=False)
class Detections:
    """Where one network saw each keypoint in each frame, in the pixels of a common camera."""

    pixels: Array  # (T, K, 2)
    sigma: Array  # (T, K) expected error in px; infinite where the point was not seen
    opening: Array  # (T,) m

    def __getitem__(self, frames: slice) -> Detections:
        return Detections(self.pixels[frames], self.sigma[frames], self.opening[frames])


def detect(
    net: KeypointNet,
    frames: Iterable[Array],
    camera: Camera,
    frame_views: Sequence[Camera],
    common: Camera,
    expected: Array | None = None,
) -> Detections:
    """Show `net` each frame, taken by `camera`, through its view. The results are in the pixels of `common`.

    Among several arms, `expected` (T, arms, K, 3) is roughly where their keypoints are, with the wanted arm first.
    """

    def decode(prediction: Prediction, batch: slice) -> tuple[Array, Array, Array]:
        if expected is None:
            return _decode_peaks(prediction)
        places = [view.project(points) for view, points in zip(frame_views[batch], expected[batch], strict=True)]
        return _decode_peaks(_mask_other_arms(prediction, np.array(places)))

    inputs = ((crops.resample(frame, camera, view),) for frame, view in zip(frames, frame_views, strict=True))
    batches = _run(net, inputs, decode)
    pixels, sigma, opening = (np.concatenate(values).astype(float) for values in zip(*batches, strict=True))
    for index, view in enumerate(frame_views):
        along_ray = view.position + view.rays(pixels[index])
        pixels[index] = common.project(along_ray)
        sigma[index] *= np.where(camera.contains(camera.project(along_ray)), common.fx / view.fx, np.inf)
    return Detections(pixels, sigma, opening)


def read_fingers(net: FingerNet, frames: Iterable[Array], camera: Camera, tools: Array, size: int) -> Array:
    """Estimate each frame's probabilities (T, openings), given the tool's poses (T, 4, 4)."""
    close_ups = (crops.finger_view(camera, tool, size, down=gravity.down(camera, tool)) for tool in tools)
    inputs = (
        (crops.resample(frame, camera, view), keypoints.finger_probes(tool, view))
        for frame, tool, view in zip(frames, tools, close_ups, strict=True)
    )
    return np.concatenate(_run(net, inputs, lambda logits, _: logits.softmax(-1).cpu().numpy())).astype(float)


def _run(net: torch.nn.Module, inputs: Iterator[tuple[Array, ...]], decode: Callable[..., Any]) -> list[Any]:
    """Run `net` on `inputs` in batches, and list what `decode` makes of each output and its slice of the inputs."""
    device, outputs, done = next(net.parameters()).device, [], 0
    with torch.inference_mode(), _deterministic():
        for first in inputs:
            batch = [first, *islice(inputs, max(BATCH_PIXELS[device.type] // first[0][..., 0].size - 1, 0))]
            output = net(*(tensor.to(device) for tensor in default_collate(batch)))
            outputs.append(decode(output, slice(done, done + len(batch))))
            done += len(batch)
    return outputs


@contextmanager
def _deterministic() -> Iterator[None]:
    """Use one thread and full precision: a verdict must not depend on how sums are split or rounded."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
            yield
    finally:
        torch.set_num_threads(threads)


def _mask_other_arms(prediction: Prediction, places: Array) -> Prediction:
    """Mask the cells of each keypoint that are nearer to its twin on another arm.

    `places` (B, arms, K, 2) are the expected pixels, with the wanted arm first.
    """
    distances = (torch.from_numpy(places).to(prediction.cells)[..., None, :] - prediction.cells).norm(dim=-1)
    logits = prediction.log_probability.clone()
    logits[..., :-1].masked_fill_(distances[:, 0] > distances.amin(1), -torch.inf)
    return prediction._replace(log_probability=logits.log_softmax(-1))


def _decode_peaks(prediction: Prediction) -> tuple[Array, Array, Array]:
    probability = prediction.log_probability[..., :-1].exp()
    peak = prediction.cells[probability.argmax(-1)]
    votes = probability * ((prediction.cells - peak[:, :, None]).abs().amax(-1) <= PEAK_RADIUS)
    confidence = votes.sum(-1)
    votes = votes / confidence[..., None].clamp(min=1e-12)
    pixels = (votes[..., None] * prediction.position).sum(2)
    sigma = (votes * prediction.log_sigma).sum(-1).exp() / confidence
    sigma = torch.where(confidence > LEAST_CONFIDENCE, sigma, torch.inf)
    opening = prediction.opening_logits.softmax(-1).cpu().numpy() @ keypoints.OPENINGS
    return pixels.cpu().numpy(), sigma.cpu().numpy(), opening
