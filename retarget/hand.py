"""One hand's keypoints, smooth and without gaps, at the distance that an adult's hand would have."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import median_filter

from retarget.config import HAND
from retarget.keypoints import INDEX, MIDDLE, THUMB, WRIST, seen
from retarget.proportions import measure_sizes
from retarget.skin import Skin
from retarget.smoothing import smooth, smooth_along
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.inputs.video.subsampling import fill_in

THUMB_TIP, INDEX_TIP, MIDDLE_TIP = THUMB[-1], INDEX[-1], MIDDLE[-1]


@dataclass(frozen=True, eq=False)
class Hand:
    """A hand's keypoints at an adult's size. A hand of any other size has the same `rays`, times that size."""

    rays: Array  # (T, 21, 3) m from the camera to each keypoint, in the world's axes
    eye: Array  # (3,) where the camera is
    seen: Array  # (T,)
    pace: float  # frames
    skin: Skin | None = None

    @classmethod
    def from_keypoints(cls, keypoints: Array, camera: Camera, frames: Array) -> Hand:
        """Smooth a tracker's `keypoints` (N, 21, 3), and keep the `frames` (T,) among them."""
        found, adult = seen(keypoints), keypoints / measure_sizes(keypoints)[:, None, None]
        points = fill_in(np.flatnonzero(found), np.arange(len(found)), adult[found]) @ camera.rotation.T
        distance = np.linalg.norm(points[:, [THUMB_TIP, INDEX_TIP]].mean(axis=1), axis=1)
        # At one distance, so that an error in it moves nothing across the picture.
        unit, distance = points / distance[:, None, None], median_filter(distance, 3, mode="nearest")
        middle = unit[:, [THUMB_TIP, INDEX_TIP]].mean(axis=1)
        steps = _steps(smooth(middle, 1.5) * np.median(distance))[found]
        pace = float(np.clip(HAND.pace / max(np.percentile(steps, HAND.moving_percentile), 1e-9), *HAND.pace_frames))
        unit = smooth(unit, HAND.smoothing * pace)
        # The second term lets a hand that stands still in the picture come nearer.
        travel = np.cumsum(_steps(smooth(middle, pace)) * distance + HAND.pace / pace / 8)
        distance = smooth_along(distance, travel, HAND.distance_smoothing)
        rays = (unit * distance[:, None, None])[frames]
        return cls(rays, camera.position, found[frames], pace * len(frames) / len(keypoints))

    def __len__(self) -> int:
        return len(self.rays)

    @cached_property
    def pinch(self) -> Array:
        """Compute the ray (T, 3) to the middle between the tips of thumb and index."""
        return self.rays[:, [THUMB_TIP, INDEX_TIP]].mean(axis=1)

    @cached_property
    def distance(self) -> Array:
        return np.linalg.norm(self.pinch, axis=1)

    @cached_property
    def aperture(self) -> Array:
        """Measure the distance (T,) between the keypoints of thumb and index tip, which lie inside the flesh."""
        return np.linalg.norm(self.rays[:, INDEX_TIP] - self.rays[:, THUMB_TIP], axis=1)

    @cached_property
    def travel(self) -> Array:
        """Measure the length (T,) of the fingers' path so far, across the picture. Their closing adds little."""
        middle = self.rays[:, [*THUMB[2:], *INDEX[1:]]].mean(axis=1)
        return np.cumsum(_steps(unit(middle)) * self.distance)

    @cached_property
    def pause(self) -> Array:
        """Rate how far (T,) the hand stands still, from 0 to 1. One that is out of sight does not."""
        if len(self) < 3:
            return np.zeros(len(self))
        speed = np.gradient(self.travel)
        usual = max(np.percentile(speed[self.seen], HAND.moving_percentile), HAND.pace / HAND.pace_frames[1] / 2)
        inner = self.seen & np.append(True, self.seen[:-1]) & np.append(self.seen[1:], True)
        return inner / (1 + (speed / usual / HAND.pause) ** 2)

    @property
    def gone(self) -> bool:
        """Tell whether the hand has left by the end: it is not tracked, and no skin is where it last was."""
        return not self.seen[-1] and self.skin is not None and self.skin.covered(self.eye + self.rays)[-1] < HAND.gone

    def points(self, frames: slice) -> bool:
        """Tell whether the index is mostly straight in `frames`, with the middle finger curled and the thumb away."""
        rays = self.rays[frames]
        bones = np.linalg.norm(np.diff(rays[:, list(INDEX)], axis=1), axis=-1).sum(axis=1)
        spans = rays[:, [INDEX_TIP, INDEX_TIP, MIDDLE_TIP]] - rays[:, [INDEX[0], WRIST, WRIST]]
        reach, index, middle = np.linalg.norm(spans, axis=-1).T
        straight, curled = np.median(reach / bones) > HAND.straight, np.median(middle / index) < HAND.curled
        return bool(straight and curled and np.median(self.aperture[frames]) > HAND.thumb_away)

    def closing(self, frame: int) -> float:
        """Measure by how many metres the hand is seen to close or curl around `frame`; infinite if it starts there."""
        before, after = self.within(frame, -HAND.closing_within[0]), self.within(frame, HAND.closing_within[1])
        if self.travel[frame] < HAND.closing_within[0]:
            return np.inf
        spans = self.rays[:, [INDEX_TIP, MIDDLE_TIP, INDEX_TIP]] - self.rays[:, [THUMB_TIP, THUMB_TIP, WRIST]]
        lengths = np.linalg.norm(spans, axis=-1)
        return float((lengths[before].max(axis=0) - lengths[after].min(axis=0)).max())

    def digits(self, frame: int, finger: int) -> Array:
        """Follow the tips (T, 2, 3) of the thumb and of a finger that grip at `frame`.

        A tracker often takes a finger that stands out for the one that grips. So each tip is moved towards the other
        by as much as the picture then shows more skin between them than its own flesh.
        """
        tips = self.rays[:, [THUMB_TIP, finger]]
        if self.skin is None:
            return tips
        line, near = tips[:, 1] - tips[:, 0], range(len(self))[self.within(frame, HAND.pace)][-3:]
        lengths = np.linalg.norm(line, axis=1)
        bands = HAND.flesh * unit(np.cross(line, tips[:, 0]))
        skin = np.median([self.skin.gap(at, self.eye + tips[at], bands[at]) * lengths[at] for at in near], axis=0)
        # If the thumb is not where it is tracked, or the hand is in the way, that is no gap between two digits.
        along_thumb = self.eye + np.linspace(self.rays[:, THUMB[2]], tips[:, 0], 5, axis=1)
        thumb = self.skin.covered(along_thumb)[near].mean() > 0.5
        clear = thumb and skin[0] < 2 * HAND.flesh and lengths[near[-1]] - skin.sum() > HAND.flesh
        inward = clear * np.clip(skin - HAND.flesh, 0, HAND.misplaced) * [1, -1]
        return tips + inward[:, None] * unit(line)[:, None]

    def within(self, frame: int, travel: float) -> slice:
        """Select the frames from `frame` to where the hand has gone `travel` metres on, or back if that is negative."""
        end = int(np.searchsorted(self.travel, self.travel[frame] + travel))
        return slice(frame, max(end, frame) + 1) if travel > 0 else slice(max(min(end, frame) - 1, 0), frame + 1)


def unit(vectors: Array) -> Array:
    """Scale vectors (..., N) to length 1, and leave those of no length."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def _steps(path: Array) -> Array:
    return np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1)
