"""What the two keypoint networks have seen of a clip so far, and the motion that fits it."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from idm import crops, fit, gravity
from idm.definition import HAND_POINTS
from idm.detect import Detections, detect
from idm.inference.model import Model
from idm.keypoints import Keypoints, Layout
from idm.optical_flow import propagate
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert
from wmbench.core.robot.robot import Robot
from wmbench.inputs.video.clip import Clip
from wmbench.inputs.video.subsampling import fill_in
from wmbench.utils.profiling import stage

WINDOW_MARGIN, LEAST_MARGIN = 0.12, 0.05  # m around the arm's keypoints
FOUND_WITHIN, LEAST_FOUND = 0.03, 0.55  # m from the fit, and the share of the keypoints in the picture
WRIST_PIXELS = 9 * crops.SIZE_MULTIPLE  # side of the arm network's view of a tipped hand
SAME_ROLL = np.radians(15)  # a view that is rolled this near to the hand's lean is as good as an exact one
MOST_ROLLS = 3
ASIDE = 0.025 * np.array([(0, 1), (0.87, -0.5), (-0.87, -0.5)])  # m across the line of sight, in three directions


class _Record:
    """One network's detections. In a frame that it was not shown, it saw nothing."""

    def __init__(self, frames: int, keypoints: Keypoints) -> None:
        shape = (frames, len(keypoints))
        self.seen = Detections(np.zeros((*shape, 2)), np.full(shape, np.inf), np.zeros(frames))
        self.read = np.zeros(0, int)

    def add(self, frames: Array, new: Detections) -> None:
        self.seen.pixels[frames], self.seen.sigma[frames] = new.pixels, new.sigma
        self.seen.opening[frames] = new.opening
        self.read = np.union1d(self.read, frames)

    def counts(self) -> Array:
        """Count the frames (T, 1) that each detection stands for, so that the path is as smooth however many."""
        counts = np.ones((len(self.seen.sigma), 1))
        if len(self.read) > 1:
            counts[self.read, 0] = np.gradient(self.read)
        return counts


class Observations:
    """The detections of one arm, in its base frame."""

    def __init__(self, networks: Model, clip: Clip, robot: Robot) -> None:
        camera = clip.camera.seen_from(robot.world_from_base)
        self._networks, self._clip, self._camera, self._start = networks, clip, camera, robot.joints
        self._world_from_base, self.keypoints = robot.world_from_base, networks.keypoints(robot.model)
        self.others: Sequence[Observations] = ()  # of the other arms in the picture
        self._scale = networks.architecture.pixels_per_metre
        self._whole = crops.arm_view(camera, self._scale, self.keypoints.spans)
        self._poses: dict[int, Array] = {}  # the joints in each frame that the arm was detected in
        self._found = True  # at the last of them
        self._aligned: Camera | None = None  # `_whole`, turned to fit both networks' detections in frame 0
        self.arm, self.hand = _Record(len(clip.time), self.keypoints), _Record(len(clip.time), self.keypoints)

    def detect_arm(self, frames: Array) -> None:
        for frame, picture in zip(frames.tolist(), self._clip.pick(frames), strict=True):
            self.detect_arm_in(frame, picture)

    @stage("arm network")
    def detect_arm_in(self, frame: int, picture: Array) -> None:
        """Detect the arm in the window where earlier frames put it, or failing that in the whole picture."""
        around = self._poses_around(frame)
        pixels = self._measure([]).expected(around).reshape(-1, 2)
        window = crops.window(self._whole, pixels, WINDOW_MARGIN * self._scale) if self._found else self._whole
        likely = around.mean(axis=0)
        expected = self._among_others([frame], likely[None])
        for view in dict.fromkeys((window, self._whole)):
            seen = detect(self._networks.arm, [picture], self._camera, [view], self._whole, expected)
            joints = fit.fit_in_sequence(self._measure([seen]), around[0])[0]
            doubtful = (joints, likely) if self.keypoints.definition.hanging_only else ()
            tipped = [pose for pose in doubtful if abs(self._roll(pose)) > SAME_ROLL]
            tries = [self._with_wrist(picture, seen, pose, expected) for pose in tipped]
            if tries:
                fits = [*tries, (seen, joints)]
                seen, joints = max(fits, key=lambda one: self._inliers(one[0], self._layout(one[1])).sum())
            self._found = self._shows_arm(view, seen, joints)
            if self._found:
                break
        self._poses[frame] = joints
        self.arm.add(np.array([frame]), seen)

    def start_misfit(self) -> float:
        """Measure by how many metres frame 0 misses the known start pose. It is NaN if no arm was found."""
        measured = fit.align_camera(self._measure([self.arm.seen[:1]]), self._start)
        camera = replace(self._camera, world_from_camera=measured.camera.world_from_camera)
        return float(measured.misfit(self._start[None], camera)[0]) / self._scale

    @stage("hand network")
    def start_misfit_of_hand(self, picture: Array) -> float:
        """Measure the same in close views of the hand, which clutter around the arm does not confuse.

        The network imagines a hand in the middle of a view that has none, so each view is aimed beside the known one.
        """
        poses, size = self.keypoints.robot.link_poses(self._start), self._networks.architecture.hand_pixels
        centre, down = self.keypoints.hand_centre(poses), gravity.down(self._camera, poses[-1])
        across = crops.hand_view(self._camera, centre, size, self.keypoints.spans.hand, down).rotation[:, :2]
        expected, misfits = self._among_others([0], self._start[None]), []
        for aim in centre + ASIDE @ across.T:
            view = crops.hand_view(self._camera, aim, size, self.keypoints.spans.hand, down)
            seen = detect(self._networks.hand, [picture], self._camera, [view], self._whole, expected)
            misfits.append(self._measure([seen]).misfit(self._start[None], view, self._camera)[0])
        return float(np.median(misfits)) / self._scale

    def _measure(self, detections: Sequence[Detections], opening: Array | None = None) -> fit.Measurements:
        return fit.Measurements(self.keypoints, self._whole, detections, opening)

    def _roll(self, joints: Array) -> float:
        return float(gravity.roll(self._camera, self.keypoints.robot.link_poses(joints)[-1]))

    def _with_wrist(
        self, picture: Array, level: Detections, joints: Array, expected: Array | None
    ) -> tuple[Detections, Array]:
        """Replace the wrist's `level` detections by those of a rolled view, aimed at `joints`, and refit."""
        wrist = self.keypoints.links >= self.keypoints.robot.dof - 1  # these tip over with the hand
        for _ in range(MOST_ROLLS):
            hand, roll = self.keypoints.robot.link_poses(joints)[-1], self._roll(joints)
            down = gravity.down(self._camera, hand)
            view = crops.hand_view(self._camera, hand[:3, 3], WRIST_PIXELS, WRIST_PIXELS / self._scale, down)
            close = detect(self._networks.arm, [picture], self._camera, [view], self._whole, expected)
            pixels = np.where(wrist[:, None], close.pixels, level.pixels)
            seen = Detections(pixels, np.where(wrist, close.sigma, level.sigma), close.opening)
            joints = fit.fit_in_sequence(self._measure([seen]), joints)[0]
            if np.cos(self._roll(joints) - roll) > np.cos(SAME_ROLL):
                break
        return seen, joints

    def _among_others(self, frames: Sequence[int], joints: Array) -> Array | None:
        """Stack the keypoints (N, arms, K, 3) of this arm at `joints` (N, dof) and of the others; None if alone."""
        if not self.others:
            return None
        points = [self._layout(joints).points]
        for other in self.others:
            likely = [other._poses.get(frame, other._poses_around(frame).mean(axis=0)) for frame in frames]
            layout = other._layout(np.array(likely))
            points.append(apply(invert(self._world_from_base) @ other._world_from_base, layout.points))
        return np.stack(points, axis=1)

    def _layout(self, joints: Array) -> Layout:
        return self.keypoints.lay_out(joints, 0.0, self._whole)

    def _poses_around(self, frame: int) -> Array:
        """Return the joints (2, dof) detected before `frame`, and those after it or as the motion would go on."""
        before = [self._start] * 2 + [self._poses[index] for index in self.arm.read[self.arm.read < frame][-2:]]
        after = [self._poses[index] for index in self.arm.read[self.arm.read > frame][:1]]
        return np.array([before[-1], *(after or [2 * before[-1] - before[-2]])])

    def _inliers(self, seen: Detections, layout: Layout) -> Array:
        """Mark the keypoints (K,) that were seen where `layout` puts them."""
        miss = np.linalg.norm(seen.pixels[0] - self._whole.project(layout.points), axis=1)
        return (miss < FOUND_WITHIN * self._scale) & np.isfinite(seen.sigma[0])

    def _shows_arm(self, view: Camera, seen: Detections, joints: Array) -> bool:
        """Tell whether `view` has room around all that the picture shows of the arm, and the arm was found."""
        layout = self._layout(joints)
        pixels = self._whole.project(layout.points)
        shown = self._camera.contains(self._camera.project(layout.points)) & (layout.clarity > fit.USABLE_CLARITY)
        if not shown.any() or self._inliers(seen, layout)[shown].mean() < LEAST_FOUND:
            return False
        room = pixels[shown] + LEAST_MARGIN * self._scale * np.array([[[-1]], [[1]]])
        room = room.clip(0, [self._whole.width - 1, self._whole.height - 1])
        return bool(view.contains(room + np.array([view.cx - self._whole.cx, view.cy - self._whole.cy])).all())

    @stage("hand network")
    def detect_hand(self, frames: Array, joints: Array) -> None:
        """Detect the hand in `frames`, in close views that are aimed by the expected `joints` (T, dof)."""
        if len(frames):
            self._aligned = self._aligned if frames[0] else None
            size, poses = self._networks.architecture.hand_pixels, self.keypoints.robot.link_poses(joints[frames])
            aims = zip(self.keypoints.hand_centre(poses), gravity.down(self._camera, poses[:, -1]), strict=True)
            aimed = [
                crops.hand_view(self._camera, centre, size, self.keypoints.spans.hand, down) for centre, down in aims
            ]
            pictures, expected = self._clip.pick(frames), self._among_others(frames.tolist(), joints[frames])
            self.hand.add(frames, detect(self._networks.hand, pictures, self._camera, aimed, self._whole, expected))

    def saw_hand(self) -> Array:
        """Mark the frames (T,) in which the close view showed any of the hand."""
        return np.asarray(np.isfinite(self.hand.seen.sigma[:, -HAND_POINTS:]).any(axis=1))

    def measurements(self) -> fit.Measurements:
        if not len(self.hand.read):
            return self._measure([self.arm.seen])
        opening = self.keypoints.openings[-1] * fill_in(
            self.hand.read, self._clip.time, self.hand.seen.opening[self.hand.read]
        )
        measured = self._measure([self.arm.seen, self.hand.seen], opening)
        self._aligned = self._aligned or fit.align_camera(measured, self._start).camera
        return replace(measured, camera=self._aligned)

    @stage("fit")
    def fit_in_sequence(self) -> Array:
        """Fit joints (T, dof) to one frame after the other, and interpolate them where none was read."""
        read = np.union1d(self.arm.read, self.hand.read)
        if not len(self.hand.read):  # they were fitted so as they were detected
            return fill_in(read, self._clip.time, np.array([self._poses[frame] for frame in read]))
        return fill_in(read, self._clip.time, fit.fit_in_sequence(self.measurements(), self._start, read))

    @stage("fit")
    def fit_jointly(self, guess: Array) -> Array:
        """Fit joints (T, dof) to all frames at once."""
        counts = np.array([record.counts() for record in (self.arm, self.hand) if len(record.read)])
        return fit.fit_jointly(self.measurements(), self._clip.time, self._start, guess, counts)

    @stage("optical flow")
    def fit_with_flow(self, joints: Array) -> tuple[Array, fit.Measurements]:
        """Propagate the keypoints into the frames that were not read, and refit `joints` (T, dof) to them."""
        measured, greys = deepcopy(self.measurements()), dict[int, Array]()
        expected, small = measured.expected(joints), enumerate(self._clip.greys())
        for first, last in pairwise(self.arm.read.tolist()):
            greys = {index: grey for index, grey in greys.items() if index == first}
            for index, grey in islice(small, last - first + 1 - len(greys)):
                greys[index] = crops.resample(grey, self._camera.resized(*grey.shape[::-1]), self._whole)
            for seen, record in zip(measured.detections, (self.arm, self.hand), strict=True):
                for ends in pairwise(record.read[(first <= record.read) & (record.read <= last)]):
                    propagate(seen, ends, greys, expected, self._scale)
        with stage("fit"):
            return fit.fit_jointly(measured, self._clip.time, self._start, joints), measured
