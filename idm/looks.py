"""What the two keypoint networks have seen of a clip so far, and the motion that fits it."""

from __future__ import annotations

from copy import deepcopy
from itertools import islice, pairwise

import numpy as np

from idm import fit, keypoints, views
from idm.carry import carry
from idm.detect import Sightings, detect
from idm.networks import Networks
from wmbench.camera import Camera
from wmbench.geometry import Array
from wmbench.robot.kinematics import HAND
from wmbench.stages import stage
from wmbench.video.clip import Clip
from wmbench.video.thinning import filled

WINDOW_MARGIN, LEAST_MARGIN = 0.12, 0.05  # m around the arm's keypoints
FOUND_WITHIN, LEAST_FOUND = 0.03, 0.55  # m from the fit, and the share of the keypoints in the picture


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
        self._scale = networks.architecture.pixels_per_metre
        self._whole = views.arm_view(camera, self._scale)
        self._poses: dict[int, Array] = {}  # the joints at each look at the arm
        self._found = True  # at the last of them
        self.arm, self.hand = _Record(len(clip.time)), _Record(len(clip.time))

    @stage("arm network")
    def at_arm(self, frames: Array) -> None:
        """Each look is at the part of the picture where the earlier ones put the arm, or failing that at the whole."""
        for frame, picture in zip(frames.tolist(), self._clip.pick(frames), strict=True):
            around = self._poses_around(frame)
            pixels = fit.Evidence(self._whole, []).expected(around).reshape(-1, 2)
            window = views.window(self._whole, pixels, WINDOW_MARGIN * self._scale) if self._found else self._whole
            for view in dict.fromkeys((window, self._whole)):
                seen = detect(self._networks.arm, [picture], self._camera, [view], self._whole)
                self._poses[frame] = fit.follow(fit.Evidence(self._whole, [seen]), around[0])[0]
                self._found = self._shows_arm(view, seen, self._poses[frame])
                if self._found:
                    break
            self.arm.add(np.array([frame]), seen)

    def _poses_around(self, frame: int) -> Array:
        """Joints (2, 7) of the look before `frame`, and of the one after it or as the motion would go on."""
        before = [self._start] * 2 + [self._poses[index] for index in self.arm.read[self.arm.read < frame][-2:]]
        after = [self._poses[index] for index in self.arm.read[self.arm.read > frame][:1]]
        return np.array([before[-1], *(after or [2 * before[-1] - before[-2]])])

    def _shows_arm(self, view: Camera, seen: Sightings, joints: Array) -> bool:
        """Whether `view` has room around all that the picture shows of the arm, and the network found it there."""
        layout = keypoints.lay_out(joints, 0.0, self._whole)
        pixels = self._whole.project(layout.points)
        shown = self._camera.contains(self._camera.project(layout.points)) & (layout.clarity > fit.USABLE_CLARITY)
        found = np.linalg.norm(seen.pixels[0] - pixels, axis=1) < FOUND_WITHIN * self._scale
        if not shown.any() or (found & np.isfinite(seen.spread[0]))[shown].mean() < LEAST_FOUND:
            return False
        room = pixels[shown] + LEAST_MARGIN * self._scale * np.array([[[-1]], [[1]]])
        room = room.clip(0, [self._whole.width - 1, self._whole.height - 1])
        return bool(view.contains(room + np.array([view.cx - self._whole.cx, view.cy - self._whole.cy])).all())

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
        return np.asarray(np.isfinite(self.hand.seen.spread[:, keypoints.LINKS == HAND]).any(axis=1))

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
    def completed(self, joints: Array) -> tuple[Array, fit.Evidence]:
        """`joints` (T, 7) refitted, and the keypoints, which are carried into the frames that were not read."""
        evidence, greys = deepcopy(self.evidence()), dict[int, Array]()
        expected, small = evidence.expected(joints), enumerate(self._clip.greys())
        for first, last in pairwise(self.arm.read.tolist()):
            greys = {index: grey for index, grey in greys.items() if index == first}
            for index, grey in islice(small, last - first + 1 - len(greys)):
                greys[index] = views.resample(grey, self._camera.resized(*grey.shape[::-1]), self._whole)
            for seen, record in zip(evidence.sightings, (self.arm, self.hand), strict=True):
                for ends in pairwise(record.read[(first <= record.read) & (record.read <= last)]):
                    carry(seen, ends, greys, expected, self._scale)
        with stage("fit"):
            return fit.smooth(evidence, self._clip.time, self._start, joints), evidence
