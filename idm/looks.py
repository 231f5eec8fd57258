"""What the two keypoint networks have seen of a clip so far, and the motion that fits it."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from idm import fit, keypoints, views
from idm.carry import carried
from idm.detect import Sightings, detect
from idm.networks import Networks
from wmbench.camera import Camera
from wmbench.geometry import Array
from wmbench.robot.kinematics import HAND
from wmbench.stages import stage
from wmbench.video.clip import Clip
from wmbench.video.thinning import filled


class _Record:
    """One network's sightings. In a frame that it was not shown, it saw nothing."""

    def __init__(self, frames: int) -> None:
        shape = (frames, keypoints.COUNT)
        self.seen = Sightings(np.zeros((*shape, 2)), np.full(shape, np.inf), np.zeros(frames))
        self.read = np.zeros(0, int)

    def add(self, frames: Array, new: Sightings) -> None:
        self.seen.pixels[frames], self.seen.spread[frames] = new.pixels, new.spread
        self.seen.opening[frames] = new.opening
        self.read = np.union1d(self.read, frames)

    def counts(self) -> Array:
        """How many frames (T, 1) each reading stands for, so that the path is as smooth however many are read."""
        counts = np.ones((len(self.seen.spread), 1))
        if len(self.read) > 1:
            counts[self.read, 0] = np.gradient(self.read)
        return counts


class Looks:
    def __init__(self, networks: Networks, clip: Clip, camera: Camera, start: Array) -> None:
        """`camera` is the clip's, in the arm's base frame. The arm has the joints `start` (7,) in frame 0."""
        self._networks, self._clip, self._camera, self._start = networks, clip, camera, start
        self._whole = views.arm_view(camera, networks.architecture.pixels_per_metre)
        self.arm, self.hand = _Record(len(clip.time)), _Record(len(clip.time))

    @stage("arm network")
    def at_arm(self, frames: Array) -> None:
        if len(frames):
            pictures, whole = self._clip.pick(frames), self._whole
            self.arm.add(frames, detect(self._networks.arm, pictures, self._camera, [whole] * len(frames), whole))

    @stage("hand network")
    def at_hand(self, frames: Array, centres: Array) -> None:
        """`centres` (T, 3) are where the hand is expected."""
        if len(frames):
            size = self._networks.architecture.hand_pixels
            aimed = [views.hand_view(self._camera, centre, size) for centre in centres[frames]]
            self.hand.add(
                frames, detect(self._networks.hand, self._clip.pick(frames), self._camera, aimed, self._whole)
            )

    def saw_hand(self) -> Array:
        """Whether (T,) the close view showed any of the hand."""
        return np.isfinite(self.hand.seen.spread[:, keypoints.LINKS == HAND]).any(axis=1)

    def evidence(self) -> fit.Evidence:
        if not len(self.hand.read):
            return fit.Evidence(self._whole, [self.arm.seen])
        opening = filled(self.hand.read, self._clip.time, self.hand.seen.opening[self.hand.read])
        return fit.align_camera(fit.Evidence(self._whole, [self.arm.seen, self.hand.seen], opening), self._start)

    @stage("fit")
    def followed(self) -> Array:
        """Joints (T, 7), fitted to one frame after the other, and interpolated where none was read."""
        read = np.union1d(self.arm.read, self.hand.read)
        return filled(read, self._clip.time, fit.follow(self.evidence(), self._start, read))

    @stage("fit")
    def smoothed(self, guess: Array) -> Array:
        """Joints (T, 7), fitted to all frames at once."""
        counts = np.array([record.counts() for record in (self.arm, self.hand) if len(record.read)])
        return fit.smooth(self.evidence(), self._clip.time, self._start, guess, counts)

    @stage("optical flow")
    def completed(self, joints: Array) -> Array:
        """`joints` (T, 7) refitted, with the keypoints carried into the frames that were not read."""
        evidence, scale = self.evidence(), self._networks.architecture.pixels_per_metre
        greys = [
            views.resample(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), self._camera, self._whole)
            for frame in self._clip.frames()
        ]
        expected = evidence.expected(joints)
        sightings = [carried(record.seen, record.read, greys, expected, scale) for record in (self.arm, self.hand)]
        with stage("fit"):
            return fit.smooth(replace(evidence, sightings=sightings), self._clip.time, self._start, joints)
