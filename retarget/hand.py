"""One hand's keypoints in metres, smooth and without gaps."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import median_filter

from retarget.keypoints import INDEX, THUMB, seen
from retarget.size import sizes
from retarget.smoothing import fill, smooth
from wmbench.camera import Camera
from wmbench.geometry import Array, apply

KNUCKLE_SHARE = 0.15  # of the line between the knuckles that is added to that between the tips
ALONG_SIGHT = 0.5  # cosine between the closing axis and the line of sight

# Smoothing is measured in paces, not seconds, so that the same motion is read alike at any speed and frame rate.
PACE_DISTANCE = 0.01  # m across the line of sight; a pace is the frames that the hand needs for it when it moves
MOVING_PERCENTILE = 85
PACE_RANGE = (0.7, 6.0)  # frames
ACROSS_WIDTH, ALONG_WIDTH, SHAPE_WIDTH = 0.7, 2.0, 1.0  # paces; distance is by far the noisiest


@dataclass(frozen=True, eq=False)
class Hand:
    points: Array  # (T, 21, 3) in the world
    eye: Array  # (3,) where the camera is
    pace: float  # frames

    @classmethod
    def from_keypoints(cls, keypoints: Array, camera: Camera) -> Hand:
        """The hand of an adult's size that shows as a tracker's `keypoints` (T, 21, 3)."""
        points = fill(keypoints / sizes(keypoints)[:, None, None], seen(keypoints))
        pinch = (points[:, THUMB[-1]] + points[:, INDEX[-1]]) / 2
        distance = np.linalg.norm(pinch, axis=1, keepdims=True)
        direction, distance, shape = map(_despiked, (pinch / distance, distance, points - pinch[:, None]))
        pace = _pace(direction * np.median(distance))
        pinch = smooth(direction, ACROSS_WIDTH * pace) * smooth(distance, ALONG_WIDTH * pace)
        points = pinch[:, None] + smooth(shape, SHAPE_WIDTH * pace)
        return cls(apply(camera.world_from_camera, points), camera.position, pace)

    @property
    def thumb(self) -> Array:
        return self.points[:, THUMB[-1]]

    @property
    def index(self) -> Array:
        return self.points[:, INDEX[-1]]

    @property
    def pinch(self) -> Array:
        return (self.thumb + self.index) / 2

    @property
    def aperture(self) -> Array:
        """The distance (T,) between the two fingertips' keypoints, which lie inside the flesh."""
        return np.linalg.norm(self.index - self.thumb, axis=1)

    @property
    def closing(self) -> Array:
        """The direction (T, 3) from thumb to index, of no set length. It stays defined when the tips meet."""
        return self.index - self.thumb + KNUCKLE_SHARE * (self.points[:, INDEX[1]] - self.points[:, THUMB[1]])

    def heading(self, frame: int) -> Array:
        """The level unit vector (3,) from thumb to index."""
        level = self.closing[frame] * [1, 1, 0]
        return level / max(float(np.linalg.norm(level)), 1e-9)

    def closes_along_sight(self, frame: int) -> bool:
        """Whether one finger is behind the other, so that a wrong distance puts a finger where the object is."""
        ray = self.pinch[frame] - self.eye
        return bool(abs(self.heading(frame) @ ray) > ALONG_SIGHT * np.linalg.norm(ray))

    def travel_from(self, first: int, last: int) -> Array:
        """The length (T,) of the pinch's path before frame `first` or after `last`; 0 between them."""
        travelled = np.cumsum(np.linalg.norm(np.diff(self.pinch, axis=0, prepend=self.pinch[:1]), axis=1))
        return np.maximum(np.maximum(travelled[first] - travelled, travelled - travelled[last]), 0)

    def scaled(self, scale: float) -> Hand:
        """A hand that much larger and further away, which looks just the same."""
        return replace(self, points=self.eye + scale * (self.points - self.eye))


def _despiked(values: Array) -> Array:
    return median_filter(values, 3, mode="nearest", axes=[0])


def _pace(path: Array) -> float:
    steps = np.linalg.norm(np.diff(smooth(path, 1.5), axis=0), axis=1)
    speed = np.percentile(steps, MOVING_PERCENTILE) if len(steps) else 0.0
    return float(np.clip(PACE_DISTANCE / max(speed, 1e-9), *PACE_RANGE))
