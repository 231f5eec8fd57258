"""Training examples: a random view of a labelled picture, with its labels. `augmentation` adds the rest."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from idm import crops, gravity
from idm.architecture import Architecture, NetName
from idm.keypoints import Keypoints
from idm.training.render_shards import Picture
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_from_vector, transform

ARM_WINDOW = (0.475, 0.355)  # shares of the arm's span in one example; the network is convolutional, and takes more
HAND_AIM_ERROR = 0.06  # share of the hand view, which is aimed from the arm network's estimate
TOOL_ERROR = (0.002, 0.04)  # m and rad; the finger view is aimed from the final fit, which is worse in small videos
TRAINABLE_CLARITY = 0.3  # below this, a hand point's name is too ambiguous to learn
CUT_SHARES = np.array([[0.2, 0.5], [0.2, 0.12]])  # of pictures lose their left and top, and their right and bottom


class KeypointExample(NamedTuple):
    image: Array  # (H, W, 4) bytes: RGB, and the background's share
    pixels: Array  # (K, 2)
    in_view: Array  # (K,)
    weight: Array  # (K,)
    opening: float  # share of the widest
    opening_weight: float


class FingerExample(NamedTuple):
    image: Array  # (H, W, 4)
    probes: Array  # (openings, 4, 2)
    opening: float
    opening_weight: float


def make_example(
    rng: Generator, picture: Picture, net: NetName, architecture: Architecture, keypoints: Keypoints
) -> KeypointExample | FingerExample:
    if net == "fingers":
        return _finger_example(rng, picture, architecture.finger_pixels, keypoints)
    layout, spans = keypoints.lay_out(picture.joints, picture.opening, picture.camera), keypoints.spans
    hand = keypoints.hand_centre(layout.link_poses)
    image, camera = _cut_edges(rng, picture.pixels(), picture.camera, hand, spans.hand)
    if net == "arm":
        view = _jitter_view(rng, _arm_view(rng, camera, hand, architecture.pixels_per_metre, keypoints), 0.06)
    else:
        centre = hand + rng.normal(0, HAND_AIM_ERROR * spans.hand * rng.choice([1, 1, 2]), 3)
        span, down = spans.hand * np.exp(rng.normal(0, 0.1)), gravity.down(camera, layout.link_poses[-1])
        view = _jitter_view(rng, crops.hand_view(camera, centre, architecture.hand_pixels, span, down), 0.12)

    pixels = view.project(layout.points)
    in_view = view.contains(pixels) & camera.contains(camera.project(layout.points))
    weight = (layout.clarity > TRAINABLE_CLARITY) & (picture.opening_known | ~keypoints.fingers)
    fingers_seen = net == "hand" and picture.opening_known and in_view[keypoints.fingers].any()
    image, opening = crops.resample(image, camera, view), picture.opening / keypoints.openings[-1]
    return KeypointExample(image, pixels.astype(np.float32), in_view, 1.0 * weight, opening, float(fingers_seen))


def _finger_example(rng: Generator, picture: Picture, size: int, keypoints: Keypoints) -> FingerExample:
    camera, worse = picture.camera, rng.choice([1, 1, 2.5])
    shift, turn = (rng.normal(0, worse * error, 3) for error in TOOL_ERROR)
    tool = keypoints.robot.tool_pose(picture.joints) @ transform(shift, rotation_from_vector(turn))
    view = crops.finger_view(camera, tool, size, keypoints.spans, gravity.down(camera, tool))
    zoom = rng.uniform(0.93, 1.08)
    view = _jitter_view(rng, view.mapped(zoom, (1 - zoom) * size / 2 + rng.uniform(-2, 2, 2), (size, size)), 0.06)
    image = crops.resample(picture.pixels(), camera, view)
    if rng.random() < 0.1:  # the top edge of the frame
        image[: rng.integers(size // 2)] = 0
    seen = picture.opening_known and camera.contains(camera.project(tool[:3, 3]))
    opening = picture.opening / keypoints.openings[-1]
    return FingerExample(image, keypoints.finger_probes(tool, view), opening, float(seen))


def _cut_edges(rng: Generator, image: Array, camera: Camera, hand: Array, span: float) -> tuple[Array, Camera]:
    """Move the picture's edges in, up to the hand or a little past it: in most footage the arm leaves the frame."""
    size, middle = np.array([camera.width, camera.height]), camera.project(hand)
    margins = rng.uniform(0.8, 2.5, (2, 2))
    margins.flat[rng.choice(4, p=[0.15, 0.6, 0.15, 0.1])] = rng.uniform(-0.1, 1.2)
    margins *= camera.fx * span / np.linalg.norm(hand - camera.position)
    margins[rng.random((2, 2)) > CUT_SHARES] = np.inf
    low = np.clip(middle - margins[0], 0, size - 32).astype(int)
    high = np.clip(middle + margins[1], low + 32, size).astype(int)
    return image[low[1] : high[1], low[0] : high[0]], camera.mapped(1, -low, tuple((high - low).tolist()))


def _arm_view(rng: Generator, camera: Camera, hand: Array, pixels_per_metre: float, keypoints: Keypoints) -> Camera:
    spans = keypoints.spans
    size = np.round(np.multiply(ARM_WINDOW, spans.arm * pixels_per_metre / crops.SIZE_MULTIPLE)) * crops.SIZE_MULTIPLE
    focal = crops.arm_focal(camera, pixels_per_metre * np.exp(rng.normal(0, 0.12)), spans)
    scale = focal / np.array([camera.fx, camera.fy])
    middle = scale * (camera.width, camera.height) / 2 + rng.normal(0, 0.12, 2) * size
    if rng.random() < 0.9:
        at_hand, slack = scale * camera.project(hand), size / 2 - 0.4 * spans.hand * pixels_per_metre
        middle = np.clip(middle, at_hand - slack, at_hand + slack)
    return camera.mapped(scale, size / 2 - middle, (int(size[0]), int(size[1])))


def _jitter_view(rng: Generator, view: Camera, usual_roll: float) -> Camera:
    roll = transform(rotation=rotation_from_vector([0, 0, rng.normal(0, usual_roll)]))
    return replace(view, fx=view.fx * rng.uniform(0.97, 1.03), world_from_camera=view.world_from_camera @ roll)
