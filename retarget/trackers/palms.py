"""Finding palms anywhere in a frame with MediaPipe's palm detector."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from retarget.trackers.close_up import CloseUp
from retarget.trackers.litert import ImageModel
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.inputs.video.downscale import downscale

ANCHOR_GRIDS = ((24, 2), (12, 6))  # cells a side, and anchors in each
LEAST_LOGIT = -1.0  # generous, since the landmark model has the last word
MOST_PALMS = 3  # from one look
CLOSE_CROP, MOST_CROPS = 0.35, 4  # share of the picture's shorter side, and their number in one search
PALM_MARGIN, PALM_SHIFT = 2.6, 0.5  # from a palm's box to the whole hand's, as the landmark model was trained
WRIST, MIDDLE_KNUCKLE = 0, 2  # among the detector's 7 keypoints


class PalmDetector:
    def __init__(self, path: Path) -> None:
        self._model = ImageModel(path)
        grids = [np.repeat((np.mgrid[:n, :n][::-1].reshape(2, -1).T + 0.5) / n, each, 0) for n, each in ANCHOR_GRIDS]
        self._anchors = np.concatenate(grids) * self._model.side

    def find(self, frame: Array, camera: Camera) -> Iterator[CloseUp]:
        """Yield views of likely hands: from the whole frame, then from closer crops, taken only if needed."""
        size = _extent(camera)
        looks = [(0.5, size.max()), (0.5, size.min()), (0.0, size.min()), (1.0, size.min())]
        for place, side in looks:
            for mirrored in (False, True):
                yield from self._look(frame, camera, place * (size - side), side, mirrored)

    def find_near(self, frame: Array, camera: Camera, middle: Array, mirrored: bool) -> Iterator[CloseUp]:
        """Yield views of likely hands from a crop around `middle` (2,), in shares of the frame, then from all of it."""
        size = _extent(camera)
        corner = np.clip(middle * size - size.min() / 2, 0, size - size.min())
        yield from self._look(frame, camera, corner, size.min(), mirrored)
        yield from self._look(frame, camera, (size - size.max()) / 2, size.max(), not mirrored)

    def find_small(self, frame: Array, camera: Camera, where: Array, mirrored: bool) -> Iterator[CloseUp]:
        """Yield views of likely hands from close crops, which cover the mask `where` (h, w) of the whole frame.

        An arm comes from the picture's edge, so the places that are furthest from there are tried first.
        """
        size = _extent(camera)
        places, side = (np.argwhere(where)[:, ::-1] + 0.5) / where.shape[::-1] * size, CLOSE_CROP * size.min()
        for _ in range(MOST_CROPS):
            if not len(places):
                return
            offsets = np.abs(places - places[np.minimum(places, size - places).prod(axis=1).argmax()]).max(axis=1)
            yield from self._look(frame, camera, places[offsets < side / 3].mean(axis=0) - side / 2, side, mirrored)
            places = places[offsets >= side / 3]

    def _look(self, frame: Array, camera: Camera, corner: Array, side: float, mirrored: bool) -> Iterator[CloseUp]:
        """Detect palms in the square of `corner` (2,) and `side` on the image plane, at distance 1."""
        n, focal = self._model.side, np.array([camera.fx, camera.fy])
        size = np.maximum(np.round([camera.width, camera.height] / focal * n / side), 1).astype(int)
        left, top = np.round(corner * n / side)
        square = cv2.warpAffine(downscale(frame, size), np.array([[1.0, 0, -left], [0, 1, -top]]), (n, n))
        boxes, logits = self._model(square[:, ::-1] if mirrored else square)
        logits, centres = logits[:, 0], boxes[:, :2] + self._anchors
        for _ in range(MOST_PALMS):
            best = int(np.argmax(logits))
            if logits[best] < LEAST_LOGIT:
                return
            reach = np.abs(boxes[best, 2:4]).max() / 2
            logits[np.linalg.norm(centres - centres[best], axis=1) <= reach] = -np.inf
            ends = boxes[best, 4:].reshape(-1, 2)[[WRIST, MIDDLE_KNUCKLE]] + self._anchors[best]
            up = (ends[1] - ends[0]) / max(float(np.linalg.norm(ends[1] - ends[0])), 1e-6) * reach
            across = up[::-1] * [1, -1]
            outline = centres[best] + np.array([-up, up, across, -across])
            if mirrored:
                outline[:, 0] = n - outline[:, 0]
            flat = (outline + np.array([left, top])) * side / n - np.add([camera.cx, camera.cy], 0.5) / focal
            points = np.column_stack([flat, np.ones(len(flat))])
            yield CloseUp.around(points, points[:2], PALM_MARGIN, PALM_SHIFT)


def _extent(camera: Camera) -> Array:
    """Measure the picture's width and height (2,) at distance 1."""
    return np.array([camera.width / camera.fx, camera.height / camera.fy])
