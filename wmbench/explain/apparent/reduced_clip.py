"""A clip made small, with each pixel reduced to its colour and to whether it still shows what the first frame did."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.explain.apparent import colour_histograms
from wmbench.explain.apparent.hand_hints import HandPoses
from wmbench.inputs.video.clip import Clip
from wmbench.inputs.video.subsampling import subsample

FOCAL, LONGEST_SIDE = 280, 512  # px; a 3 cm cube a metre away is then 8 px wide
GAP, MOST_FRAMES = 0.14, 120  # s between the frames that are looked at, unless that makes more than so many
# In the levels of `colour_histograms.to_log_planes`. A shadow changes brightness smoothly, and hue hardly at all.
HUE_CHANGE, TEXTURE_CHANGE, LIGHT_CHANGE = 4, 3, 40
NOISE = 3.0  # grey levels, from compression
SPARSE = 3  # px between the samples that a large region's colours are taken from
JITTER = 0.25  # px by which an edge may shift unnoticed
SHADOW_WIDTH = 11  # px; what changes brightness over less than this is no shadow


@dataclass(frozen=True, eq=False)
class ReducedClip:
    camera: Camera  # of the small frames
    time: Array  # (N,) s
    light: Array  # (N, H, W) logarithmic brightness
    colour: Array  # (N, H, W) bins of `colour_histograms`
    changed: Array  # (N, H, W) since the first frame, other than by a shadow or the exposure
    arm: Array  # (N, H, W) where a robot's arm is; nowhere in a video of hands


def choose_frames(time: Array) -> Array:
    return subsample(time, max(GAP, float(time[-1] - time[0]) / MOST_FRAMES))


def reduce_clip(clip: Clip, chosen: Array, arms: HandPoses | None = None, zoom: float = 1.0) -> ReducedClip:
    """Read the `chosen` frames, `zoom` times as large as usual.

    `arms` are given if the video shows the robot itself, and not a person's hands.
    """
    full = clip.camera
    scale = min(1.0, zoom * FOCAL / np.sqrt(full.fx * full.fy), zoom * LONGEST_SIDE / max(full.width, full.height))
    size = np.maximum(np.round(np.multiply([full.width, full.height], scale)), 2).astype(int)
    camera = full.resized(*size.tolist())
    shape = (len(chosen), camera.height, camera.width)
    light, colour, changed, arm = (np.zeros(shape, kind) for kind in (np.uint8, np.uint16, bool, bool))
    # Frames of a camera that drifts are stabilised for less once they are halved.
    halved = np.array([full.width, full.height]) // 2 if scale <= 0.5 and clip.shot and clip.shot.drift else None
    for now, planes in enumerate(_compare_with_first(clip.pick(chosen, halved), size)):
        light[now], colour[now], changed[now] = planes
    for now, mask in enumerate(arms.masks(camera) if arms else ()):
        arm[now] = mask
    _learn_behind_arm(arm, colour, changed)
    return ReducedClip(camera, clip.time[chosen], light, colour, changed, arm)


def _learn_behind_arm(arm: Array, colour: Array, changed: Array) -> None:
    """Correct `changed` (N, H, W) where the arm starts: what it uncovers there has not changed until it does again."""
    if arm[0].any():
        clear, seen = ~arm[:, arm[0]], colour[:, arm[0]]
        behind = seen[clear.argmax(axis=0), np.arange(seen.shape[1])]
        changed[:, arm[0]] &= ~clear | colour_histograms.differ(seen, np.broadcast_to(behind, seen.shape))


def _compare_with_first(frames: Iterator[Array], size: Array) -> Iterator[tuple[Array, Array, Array]]:
    first: list[Array] = []
    for frame in frames:
        planes = colour_histograms.to_log_planes(_shrink(frame, size))
        if not first:
            first = planes
            texture, *hues = _change_thresholds(first)
        planes = [_match_exposure(*pair) for pair in zip(planes, first, strict=True)]
        brighter, *shifts = (cv2.addWeighted(now, 1, then, -1, 128) for now, then in zip(planes, first, strict=True))
        smooth = cv2.blur(brighter, (SHADOW_WIDTH, SHADOW_WIDTH))
        changed = cv2.blur(cv2.absdiff(brighter, smooth), (3, 3)) > texture
        changed |= cv2.absdiff(brighter, 128) > LIGHT_CHANGE
        for shift, limit in zip(shifts, hues, strict=True):
            changed |= cv2.absdiff(cv2.blur(shift, (3, 3)), 128) > limit
        yield planes[0], colour_histograms.to_bins(planes), changed


def _shrink(frame: Array, size: Array) -> Array:
    """Shrink a frame quickly, at the price of a little aliasing, which is the same in every frame."""
    while np.all(frame.shape[1::-1] >= 2 * size):
        frame = cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(frame, size.tolist(), interpolation=cv2.INTER_LINEAR)


def _change_thresholds(first: list[Array]) -> Iterator[Array]:
    """Yield the change (H, W) that counts in each plane. It is larger at edges, and where the picture is dark."""
    noise = NOISE * colour_histograms.levels_per_grey(cv2.blur(first[0], (5, 5)))
    for plane, least, noisy in zip(first, (TEXTURE_CHANGE, HUE_CHANGE, HUE_CHANGE), (0.5, 1, 1), strict=True):
        edges = cv2.blur(cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), (3, 3))
        yield (least + noisy * noise + JITTER / 2 * edges).astype(np.uint8)


def _match_exposure(plane: Array, first: Array) -> Array:
    """Shift a plane to the first frame's level: cameras and video models let exposure and white balance drift."""
    drift = np.sort(first[::8, ::8].astype(np.int16) - plane[::8, ::8], axis=None, kind="stable")
    return cv2.add(plane, float(drift[len(drift) // 2]))
