"""Reading one hand's keypoints with MediaPipe's landmark model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from retarget.keypoints import COUNT, FINGERS, INDEX, MIDDLE, RING, THUMB, WRIST
from retarget.trackers.close_up import CloseUp
from retarget.trackers.litert import ImageModel
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.utils.profiling import stage

# How the model expects a hand to be framed: by these keypoints, which move little as the fingers bend.
FRAMING = (WRIST, *THUMB[:3], *(point for finger in FINGERS[1:] for point in finger[:2]))
MARGIN, SHIFT = 2.0, 0.1
VIEWS = ((0.2, 1.05), (-0.2, 0.9))  # turn in rad, and zoom. Each errs in its own way, so they are taken in turn
# The model draws hands too flat, and MediaPipe's own factor of 2.5 too deep. With this one, the fingers on real
# boxes and handles close square to them.
DEPTH_GAIN = 1.7
STILL_THERE = 0.5  # the model's belief that keeps a hand
SAME_HAND = 0.15  # of the view's width, between two readings' keypoints


@dataclass(frozen=True, eq=False)
class Reading:
    points: Array  # (21, 3)
    belief: float
    right: float  # the probability that it is a right hand
    turn: int  # which of `VIEWS` it was read in

    @cached_property
    def view(self) -> CloseUp:
        knuckle = self.points[[INDEX[0], MIDDLE[0], MIDDLE[0], RING[0]]].mean(axis=0)
        return CloseUp.around(self.points[list(FRAMING)], np.array([self.points[WRIST], knuckle]), MARGIN, SHIFT)

    @property
    def next_turn(self) -> int:
        return (self.turn + 1) % len(VIEWS)

    def offsets_from(self, other: Reading) -> Array:
        """How far each keypoint (21,) is from another reading's in the picture, in widths of the view."""
        flat, other_flat = (reading.points[:, :2] / reading.points[:, 2:] for reading in (self, other))
        return np.linalg.norm(flat - other_flat, axis=1) / self.view.width

    def apart_from(self, other: Reading) -> float:
        return float(self.offsets_from(other).mean())

    def is_a_hand_besides(self, others: list[Reading]) -> bool:
        return self.belief > STILL_THERE and all(self.apart_from(other) > SAME_HAND for other in others)


class LandmarkModel:
    def __init__(self, path: Path) -> None:
        self._model = ImageModel(path)

    @stage("landmark network")
    def read(self, frame: Array, camera: Camera, view: CloseUp, turn: int) -> Reading:
        """The mean of one of `VIEWS` and its mirror image, which is steadier, and treats both hands alike."""
        points, beliefs, right, side = [], [], [], self._model.side
        for mirrored in (False, True):
            varied = view.varied(*VIEWS[turn], mirrored)
            landmarks, belief, is_right, _ = self._model(varied.picture(frame, camera, side))
            points.append(varied.points(landmarks.reshape(COUNT, 3) / side * [1, 1, DEPTH_GAIN]))
            beliefs.append(float(belief[0]))
            right.append(1 - is_right[0] if mirrored else is_right[0])
        weights = np.add(beliefs, 1e-6) ** 4  # a view that lost the hand has no say
        mean_points, mean_right = np.average(points, 0, weights), float(np.average(right, 0, weights))
        return Reading(mean_points, float(np.mean(beliefs)), mean_right, turn)
