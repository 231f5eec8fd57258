"""The default tracker: MediaPipe's palm detector and hand landmark model, run under LiteRT."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from retarget.keypoints import COUNT, FINGERS, INDEX, MIDDLE, RING, THUMB, WRIST
from retarget.trackers.close_up import CloseUp
from retarget.trackers.litert import ImageModel
from retarget.trackers.palms import PalmDetector
from wmbench.camera import Camera
from wmbench.files import sha256
from wmbench.geometry import Array
from wmbench.video.clip import Clip

WORKING_SIDE = 1280  # px; larger frames are shrunk first, or their close-ups would alias
# How the landmark model expects a hand to be framed: by these keypoints, which move little as the fingers bend.
FRAMING = (WRIST, *THUMB[:3], *(point for finger in FINGERS[1:] for point in finger[:2]))
MARGIN, SHIFT = 2.0, 0.1
# Each hand is read in these views (turn in rad, zoom), and in their mirror images. The mean is steadier than one
# reading, and treats left and right hands alike.
VIEWS = ((0.2, 1.05), (-0.2, 0.9))
# The model draws hands too flat, and MediaPipe's own factor of 2.5 too deep. With this one, the fingers on real
# boxes and handles close square to them.
DEPTH_GAIN = 1.7
STILL_THERE = 0.5  # the model's belief that keeps a hand
NEWLY_THERE = 0.8  # and that takes a new one on
SETTLING = 3  # readings of a new hand, each framed by the one before
REFRAME_BEYOND = 0.08  # of the view's width; a hand that moved further is read again
SAME_HAND = 0.15  # of the view's width, between two readings' keypoints
SAME_PALM = 0.2  # of the view's width, between its middle and that of a detected palm's view
IDLE = 0.25  # of the view's width, from where a hand was found
SPARE_EVERY, LOST_LATELY = 4, 12  # frames; a search that finds nothing costs as much as reading three frames


@dataclass(frozen=True, eq=False)
class _Reading:
    points: Array  # (21, 3)
    belief: float
    right: float  # the probability that it is a right hand

    def view(self) -> CloseUp:
        knuckle = self.points[[INDEX[0], MIDDLE[0], MIDDLE[0], RING[0]]].mean(axis=0)
        return CloseUp.around(self.points[list(FRAMING)], np.array([self.points[WRIST], knuckle]), MARGIN, SHIFT)

    def apart_from(self, other: _Reading) -> float:
        """How far the keypoints are from another's in the picture, in widths of the view."""
        flat, other_flat = (reading.points[:, :2] / reading.points[:, 2:] for reading in (self, other))
        return float(np.linalg.norm(flat - other_flat, axis=1).mean() / self.view().width)


class MediaPipe:
    def __init__(self, palm: Path, landmarks: Path) -> None:
        self._hashes = {"palm_sha256": sha256(palm), "landmarks_sha256": sha256(landmarks)}
        self._palms, self._landmarks = PalmDetector(palm), ImageModel(landmarks)

    def describe(self) -> dict[str, Any]:
        return {"name": "mediapipe", **self._hashes}

    def track(self, clip: Clip, hands: int) -> Array:
        return self.track_sides(clip, hands)[0]

    def track_sides(self, clip: Clip, hands: int) -> tuple[Array, Array]:
        """Keypoints (T, N, 21, 3) as `Tracker.track` gives them, and the probability (T, N) of a right hand."""
        shrink = min(1.0, WORKING_SIDE / max(clip.camera.width, clip.camera.height))
        camera = clip.camera.resized(round(clip.camera.width * shrink), round(clip.camera.height * shrink))
        frames: list[list[_Reading]] = []
        arrivals: list[_Reading] = []
        for frame in clip.frames():
            if shrink < 1:
                frame = cv2.resize(frame, (camera.width, camera.height), interpolation=cv2.INTER_AREA)
            found = self._follow(frame, camera, frames[-1] if frames else [])
            # A hand that is still where it was found may be an idle one, so the working one is looked for too.
            idle = any(reading.apart_from(arrival) < IDLE for reading in found for arrival in arrivals)
            lost = len(found) < max(map(len, frames[-LOST_LATELY:]), default=0)
            spare = len(frames) % SPARE_EVERY == 0 and (idle or lost or not frames)
            frames.append(self._search(frame, camera, found, hands + spare))
            arrivals += frames[-1][len(found) :]
        right = np.full((len(frames), max(hands, *map(len, frames))), np.nan)
        points = np.full((*right.shape, COUNT, 3), np.nan)
        for index, found in enumerate(frames):
            for slot, reading in enumerate(found):
                points[index, slot], right[index, slot] = reading.points, reading.right
        return points, right

    def _follow(self, frame: Array, camera: Camera, earlier: list[_Reading]) -> list[_Reading]:
        found: list[_Reading] = []
        for before in earlier:
            reading = self._read(frame, camera, before.view())
            if reading.apart_from(before) > REFRAME_BEYOND:
                reading = self._read(frame, camera, reading.view())
            if reading.belief > STILL_THERE and _is_new(reading, found):
                found.append(reading)
        return found

    def _search(self, frame: Array, camera: Camera, found: list[_Reading], hands: int) -> list[_Reading]:
        views = self._palms.find(frame, camera)
        while len(found) < hands and (view := next(views, None)):
            if any(view.apart_from(reading.view()) < SAME_PALM for reading in found):
                continue
            for _ in range(SETTLING):
                reading = self._read(frame, camera, view)
                if reading.belief <= STILL_THERE or not _is_new(reading, found):
                    break
                view = reading.view()
            else:
                if reading.belief > NEWLY_THERE:
                    found = [*found, reading]
        return found

    def _read(self, frame: Array, camera: Camera, view: CloseUp) -> _Reading:
        points, beliefs, right = [], [], []
        for turn, zoom in VIEWS:
            for mirrored in (False, True):
                varied, side = view.varied(turn, zoom, mirrored), self._landmarks.side
                landmarks, belief, is_right, _ = self._landmarks(varied.picture(frame, camera, side))
                points.append(varied.points(landmarks.reshape(COUNT, 3) / side * [1, 1, DEPTH_GAIN]))
                beliefs.append(float(belief[0]))
                right.append(1 - is_right[0] if mirrored else is_right[0])
        weights = np.add(beliefs, 1e-6) ** 4  # a view that lost the hand has no say
        return _Reading(np.average(points, 0, weights), float(np.mean(beliefs)), float(np.average(right, 0, weights)))


def _is_new(reading: _Reading, found: list[_Reading]) -> bool:
    return all(reading.apart_from(other) > SAME_HAND for other in found)
