"""Looking for hands that are not being followed. After the first frame, that is done only where the picture changes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain

import cv2
import numpy as np

from retarget.trackers.close_up import CloseUp
from retarget.trackers.landmarks import Detection, LandmarkModel
from retarget.trackers.palms import PalmDetector
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.inputs.video.downscale import downscale
from wmbench.utils.profiling import stage

NEWLY_THERE = 0.8  # the landmark model's confidence that takes a new hand on
SETTLING = (0, 1, 0, 1)  # the views in which a new hand is read, each framed by the detection before
SAME_PALM = 0.2  # of the view's width, between its middle and that of a detected palm's view
IDLE = 0.25  # of the view's width, from where a hand was found
LOST_LATELY = 0.8  # s
# Seconds between searches in vain: for a hand that is lacking, which is tried at once a few times, and for a spare one.
PAUSE, EAGER_TRIES, SPARE_PAUSE = 0.16, 4, 0.5
THUMBNAIL = np.array([160, 90])  # px
CHANGED, LEAST_CHANGE = 16, 0.003  # grey levels, and the share of the picture; a hand that comes changes more


class Search:
    """The search for new hands in one clip, whose frames it is given in order."""

    def __init__(self, palms: PalmDetector, landmarks: LandmarkModel, camera: Camera, hands: int) -> None:
        self._palms, self._landmarks, self._camera, self._hands = palms, landmarks, camera, hands
        self._arrivals: list[Detection] = []
        self._known, self._lost_at = 0, -math.inf
        self._searched_at, self._in_vain = -math.inf, 0
        self._searched: Array | None = None

    @stage("palm network")
    def others(self, frame: Array, time: float, followed: list[Detection]) -> list[Detection]:
        """Find the hands besides those `followed`, if it is worth looking for any."""
        if len(followed) < self._known:
            self._lost_at, self._in_vain = time, 0
        self._known = len(followed)
        # A hand that is still where it was found may be an idle one, so the working one is looked for too.
        self._arrivals = [one for one in self._arrivals if any(hand.apart_from(one) < IDLE for hand in followed)]
        wanted = self._hands + (bool(self._arrivals) or time - self._lost_at < LOST_LATELY or self._searched is None)
        lacking = len(followed) < self._hands
        pause = SPARE_PAUSE if not lacking else PAUSE if self._in_vain >= EAGER_TRIES else 0.0
        if len(followed) >= wanted or time - self._searched_at < pause:
            return []
        thumbnail = cv2.cvtColor(downscale(frame, THUMBNAIL), cv2.COLOR_RGB2GRAY)
        if self._searched is None:
            views = self._palms.find(frame, self._camera)
        else:
            changed = self._changed(thumbnail, followed, lacking)
            if changed.mean() <= LEAST_CHANGE:
                return []
            middle = (np.argwhere(changed).mean(axis=0)[::-1] + 0.5) / THUMBNAIL
            views = self._palms.find_near(frame, self._camera, middle, self._in_vain % 2 == 1)
            if lacking and self._lost_at > -math.inf:  # the palm detector finds a small hand in few of its views
                views = chain(views, self._palms.find(frame, self._camera))
            if lacking:
                views = chain(views, self._palms.find_small(frame, self._camera, changed, self._in_vain % 2 == 1))
        new = self._settle(frame, views, followed, wanted - len(followed))
        self._searched, self._searched_at, self._in_vain = thumbnail, time, 0 if new else self._in_vain + 1
        self._arrivals += new
        self._known += len(new)
        return new

    def _changed(self, thumbnail: Array, followed: list[Detection], lacking: bool) -> Array:
        """Mask what has moved since the last search, but for the followed hands, and their arms if none is lacking."""
        changed = (cv2.absdiff(thumbnail, self._searched) > CHANGED).astype(np.uint8)
        matrix, hands = self._camera.resized(*THUMBNAIL).matrix, np.zeros_like(changed)
        for detection in followed:
            middle = matrix @ detection.view.camera_from_view[:, 2]
            reach = np.diag(matrix)[:2] * detection.view.width
            cv2.ellipse(hands, ((middle[:2] / middle[2]).tolist(), reach.tolist(), 0), 1, cv2.FILLED)
        if not lacking:
            _, regions = cv2.connectedComponents(cv2.dilate(changed, None) | hands)
            hands = np.isin(regions, regions[hands > 0])
        return np.asarray(changed > hands)

    def _settle(self, frame: Array, views: Iterator[CloseUp], followed: list[Detection], most: int) -> list[Detection]:
        new = list[Detection]()
        while len(new) < most and (view := next(views, None)):
            if any(view.apart_from(detection.view) < SAME_PALM for detection in followed + new):
                continue
            for turn in SETTLING:
                detection = self._landmarks.read(frame, self._camera, view, turn)
                if not detection.is_a_hand_besides(followed + new):
                    break
                view = detection.view
            else:
                new += [detection] if detection.confidence > NEWLY_THERE else []
        return new
