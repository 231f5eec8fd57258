"""HaMeR, the tracker of RoboWM-Bench's paper. MediaPipe finds the hands, in place of detectron2 and ViTPose."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from retarget.trackers.hamer_network import HamerNetwork
from retarget.trackers.lifting import box_centre, camera_from_crop, lift
from retarget.trackers.mediapipe import MediaPipe
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.inputs.video.clip import Clip

RESCALE = 2.0  # of the box around the keypoints: the default of HaMeR's demo.py, not the 2.5 of its dataset class
BLUR_ABOVE = 2.2  # px of the frame for each of the picture's; a crop that shrinks more is blurred against aliasing
SAME_HAND = 0.5  # of its box; a hand that is nearer than this to one of the frame before is that hand


@dataclass(frozen=True, eq=False)
class Crop:
    """The square picture that HaMeR is shown of one hand, cut as its `ViTDetDataset` cuts it."""

    centre: Array  # (2,) px
    extent: Array  # (2,) px; unequal in a stretched video, so that the picture is not stretched
    right: bool  # HaMeR knows right hands only, and is shown a left one mirrored

    @classmethod
    def around(cls, pixels: Array, right: bool, camera: Camera, aspect: float) -> Crop:
        """Frame the keypoints `pixels` (21, 2). The network sees a middle strip, `aspect` times as wide as high."""
        focal = np.array([camera.fx, camera.fy])
        side = RESCALE * (np.ptp(pixels, axis=0) / focal / [aspect, 1]).max()
        return cls(box_centre(pixels), side * focal, right)

    @property
    def mirror(self) -> Array:
        """Return the factors (3,) between the picture's axes and the frame's."""
        return np.array([1.0 if self.right else -1.0, 1.0, 1.0])

    def picture(self, frame: Array, side: int) -> Array:
        """Cut out RGB (side, side, 3), black beyond the frame. The crop's centre lands on pixel `side / 2`."""
        shrink = self.extent / side
        if shrink.max() > BLUR_ABOVE:
            sigma = np.where(shrink > BLUR_ABOVE, (shrink / 2 - 1) / 2, 0.0)
            width, height = (2 * np.round(4 * sigma).astype(int) + 1).tolist()
            border = cv2.BORDER_REPLICATE
            frame = cv2.GaussianBlur(frame, (width, height), sigmaX=sigma[0], sigmaY=sigma[1], borderType=border)
        step = shrink * self.mirror[:2]
        frame_from_picture = np.column_stack([np.diag(step), self.centre - step * side / 2])
        return cv2.warpAffine(frame, frame_from_picture, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def pixels(self, points: Array, weak_camera: Array, focal: float) -> Array:
        """Project HaMeR's `points` (21, 3) to pixels (21, 2) of the frame.

        `weak_camera` is its `pred_cam`: a scale, and a shift in x and y. `focal` is the focal length that it
        assumes, in sides of the picture. The video's own plays no part here.
        """
        scale, x, y = weak_camera
        placed = points + np.array([x, y, 2 * focal / scale])
        return self.centre + self.extent * self.mirror[:2] * focal * placed[:, :2] / placed[:, 2:]


class Hamer:
    def __init__(self, network: HamerNetwork, finder: MediaPipe) -> None:
        self._network, self._finder = network, finder

    def describe(self) -> dict[str, Any]:
        return {"name": "hamer", "checkpoint_sha256": self._network.sha256, "boxes": self._finder.describe()}

    def track(self, clip: Clip, hands: int) -> Array:
        network, camera = self._network, clip.camera
        rough, right = self._finder.track_sides(clip, hands)
        boxed = (rough / rough[..., 2:] @ camera.matrix.T)[..., :2]
        is_right = stabilise_sides(boxed, right)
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
        return lift(pixels, shape @ camera_from_crop(boxed, camera).swapaxes(-1, -2), camera)


def stabilise_sides(pixels: Array, right: Array) -> Array:
    """Mark the right hands (T, N), by the mean of `right` (T, N) over the frames that each is tracked for.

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
