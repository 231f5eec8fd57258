"""HaMeR, the tracker of RoboWM-Bench's paper. Another tracker gives it the boxes and sides of the hands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from retarget.trackers.hamer_crop import Crop
from retarget.trackers.lifting import box_centre, camera_from_crop, lift, turned
from wmbench.core.geometry import Array
from wmbench.inputs.video.clip import Clip

if TYPE_CHECKING:
    from retarget.trackers.hamer_network import HamerNetwork

SAME_HAND = 0.5  # of its box; a hand that is nearer than this to one of the frame before is that hand


class Finder(Protocol):
    """Takes the place of detectron2 and ViTPose."""

    def track_sides(self, clip: Clip, hands: int) -> tuple[Array, Array]:
        """Keypoints (T, N, 21, 3) in the camera's frame, and the probability (T, N) of a right hand."""

    def describe(self) -> dict[str, Any]: ...


class Hamer:
    def __init__(self, network: HamerNetwork, finder: Finder) -> None:
        self._network, self._finder = network, finder

    def describe(self) -> dict[str, Any]:
        return {"name": "hamer", "checkpoint_sha256": self._network.sha256, "boxes": self._finder.describe()}

    def track(self, clip: Clip, hands: int) -> Array:
        network, camera = self._network, clip.camera
        rough, right = self._finder.track_sides(clip, hands)
        boxed = (rough / rough[..., 2:] @ camera.matrix.T)[..., :2]
        is_right = steady_sides(boxed, right)
        pixels, shape = np.full_like(boxed, np.nan), np.full_like(rough, np.nan)
        for index, frame in enumerate(clip.frames()):
            slots = _seen(boxed[index])
            crops = [Crop.around(boxed[index, slot], is_right[index, slot], camera, network.aspect) for slot in slots]
            if not crops:
                continue
            outputs = network(np.stack([crop.picture(frame, network.side) for crop in crops]))
            for slot, crop, points, weak_camera in zip(slots, crops, *outputs, strict=True):
                pixels[index, slot] = crop.pixels(points, weak_camera, network.focal)
                shape[index, slot] = points * crop.mirror
        return lift(pixels, turned(camera_from_crop(boxed, camera), shape), camera)


def steady_sides(pixels: Array, right: Array) -> Array:
    """Whether each hand (T, N) is a right one, by the mean `right` (T, N) over the frames that it is followed for.

    One frame's mistake would otherwise show HaMeR that hand mirrored, and turn it inside out.
    """
    centres, labels = box_centre(pixels), np.arange(right.size).reshape(right.shape)
    for index in range(1, len(pixels)):
        before = _seen(pixels[index - 1])
        for slot in _seen(pixels[index]):
            apart = np.linalg.norm(centres[index - 1, before] - centres[index, slot], axis=-1)
            if before and apart.min() < SAME_HAND * np.ptp(pixels[index, slot], axis=0).max():
                labels[index, slot] = labels[index - 1, before.pop(int(apart.argmin()))]
    return np.bincount(labels.ravel(), np.nan_to_num(right - 0.5).ravel())[labels] >= 0


def _seen(pixels: Array) -> list[int]:
    return np.flatnonzero(np.isfinite(pixels).all(axis=(1, 2))).tolist()
