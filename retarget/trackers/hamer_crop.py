"""The square picture that HaMeR is shown of one hand, cut as its `ViTDetDataset` cuts it."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from retarget.trackers.lifting import box_centre
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array

RESCALE = 2.0  # of the box around the keypoints: the default of HaMeR's demo.py, not the 2.5 of its dataset class
BLUR_ABOVE = 2.2  # px of the frame for each of the picture's; a crop that shrinks more is blurred against aliasing


@dataclass(frozen=True, eq=False)
class Crop:
    centre: Array  # (2,) px
    extent: Array  # (2,) px; unequal in a stretched video, so that the picture is not stretched
    right: bool  # HaMeR knows right hands only, and is shown a left one mirrored

    @classmethod
    def around(cls, pixels: Array, right: bool, camera: Camera, aspect: float) -> Crop:
        """The crop for keypoints `pixels` (21, 2). The network sees a middle strip, `aspect` times as wide as high."""
        focal = np.array([camera.fx, camera.fy])
        side = RESCALE * (np.ptp(pixels, axis=0) / focal / [aspect, 1]).max()
        return cls(box_centre(pixels), side * focal, right)

    @property
    def mirror(self) -> Array:
        """Factors (3,) between the picture's axes and the frame's."""
        return np.array([1.0 if self.right else -1.0, 1.0, 1.0])

    def picture(self, frame: Array, side: int) -> Array:
        """RGB (side, side, 3), black beyond the frame. The crop's centre lands on pixel `side / 2`."""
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
        """Where in the frame (21, 2) HaMeR sees its `points` (21, 3).

        `weak_camera` is its `pred_cam`: a scale, and a shift in x and y. `focal` is the focal length that it
        assumes, in sides of the picture. The video's own plays no part here.
        """
        scale, x, y = weak_camera
        placed = points + np.array([x, y, 2 * focal / scale])
        return self.centre + self.extent * self.mirror[:2] * focal * placed[:, :2] / placed[:, 2:]
