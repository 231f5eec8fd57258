"""The default tracker: MediaPipe's palm detector and hand landmark model, run under LiteRT.

Hands are read some 15 times a second, and half as often while they move steadily. The rest is interpolated.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import cv2

from retarget.trackers.landmarks import LandmarkModel, Reading
from retarget.trackers.looks import Look, keypoints_of
from retarget.trackers.palms import PalmDetector
from retarget.trackers.search import Search
from wmbench.camera import Camera
from wmbench.files import sha256
from wmbench.geometry import Array
from wmbench.video.clip import Clip
from wmbench.video.thinning import spaced

WORKING_SIDE = 1280  # px; larger frames are shrunk first, or their close-ups would alias
GAP, LONGEST_LEAP = 0.085, 0.18  # s between readings
REFRAME_BEYOND = 0.08  # of the view's width; a hand that is further from where it was expected is read again
# Of the view's width, which is about 30 cm: the most that any keypoint is from where it was expected, and from where
# it was, in a steady motion.
SURPRISE, FAST = 0.05, 0.12


class MediaPipe:
    def __init__(self, palm: Path, landmarks: Path) -> None:
        self._hashes = {"palm_sha256": sha256(palm), "landmarks_sha256": sha256(landmarks)}
        self._palms, self._landmarks = PalmDetector(palm), LandmarkModel(landmarks)

    def describe(self) -> dict[str, Any]:
        return {"name": "mediapipe", **self._hashes}

    def track(self, clip: Clip, hands: int) -> Array:
        return self.track_sides(clip, hands)[0]

    def track_sides(self, clip: Clip, hands: int) -> tuple[Array, Array]:
        """Keypoints (T, N, 21, 3) as `Tracker.track` gives them, and the probability (T, N) of a right hand."""
        shrink = min(1.0, WORKING_SIDE / max(clip.camera.width, clip.camera.height))
        camera = clip.camera.resized(round(clip.camera.width * shrink), round(clip.camera.height * shrink))
        follower = _Follower(self._landmarks, Search(self._palms, self._landmarks, camera, hands), camera, clip.time)
        read = spaced(clip.time, GAP).tolist()
        frames = zip(read, clip.pick(read), strict=True)
        follower.look(*next(frames))
        for first in frames:
            second = next(frames, None)
            if second is None or not follower.leap(*second):
                for one in filter(None, (first, second)):
                    follower.look(*one)
        return keypoints_of(follower.looks, clip.time, hands)


class _Follower:
    def __init__(self, landmarks: LandmarkModel, search: Search, camera: Camera, time: Array) -> None:
        self._landmarks, self._search, self._camera, self._time = landmarks, search, camera, time
        self._numbers = count()
        self.looks: list[Look] = []

    def look(self, index: int, frame: Array) -> None:
        frame = self._shrunk(frame)
        self._add(index, frame, self._followed(frame, self._expected(index)))

    def leap(self, index: int, frame: Array) -> bool:
        """Look, if the hands get there steadily, so that the frame before can be passed over."""
        expected, (last, before) = self._expected(index), self.looks[-1]
        if not before or self._time[index] - self._time[last] > LONGEST_LEAP:
            return False
        if any(expected[n].offsets_from(before[n]).max() > FAST for n in before):
            return False
        frame = self._shrunk(frame)
        found = self._followed(frame, expected)
        if any(n not in found or found[n].offsets_from(expected[n]).max() > SURPRISE for n in expected):
            return False
        self._add(index, frame, found)
        return True

    def _shrunk(self, frame: Array) -> Array:
        size = (self._camera.width, self._camera.height)
        return frame if frame.shape[1::-1] == size else cv2.resize(frame, size, interpolation=cv2.INTER_AREA)

    def _expected(self, index: int) -> dict[int, Reading]:
        """Each hand moved on as a whole, at the speed that it had."""
        if len(self.looks) < 2:
            return self.looks[0].hands if self.looks else {}
        (first, earlier), (last, latest) = self.looks[-2:]
        ahead = (self._time[index] - self._time[last]) / (self._time[last] - self._time[first])
        steps = {n: (now.points - earlier.get(n, now).points).mean(axis=0) for n, now in latest.items()}
        return {n: replace(now, points=now.points + min(ahead, 2) * steps[n]) for n, now in latest.items()}

    def _followed(self, frame: Array, expected: dict[int, Reading]) -> dict[int, Reading]:
        found: dict[int, Reading] = {}
        for number, guess in expected.items():
            turn = guess.next_turn
            reading = self._landmarks.read(frame, self._camera, guess.view, turn)
            if not reading.is_a_hand_besides([]):  # it may have stopped short
                guess = self.looks[-1].hands[number]
                reading = self._landmarks.read(frame, self._camera, guess.view, turn)
            if reading.apart_from(guess) > REFRAME_BEYOND:
                reading = self._landmarks.read(frame, self._camera, reading.view, turn)
            if reading.is_a_hand_besides(list(found.values())):
                found[number] = reading
        return found

    def _add(self, index: int, frame: Array, found: dict[int, Reading]) -> None:
        others = self._search.others(frame, float(self._time[index]), list(found.values()))
        self.looks.append(Look(index, found | dict(zip(self._numbers, others, strict=False))))
