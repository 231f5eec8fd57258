"""The model's whole pass over a clip: find the arm, look at the hand, fit one motion to both, read the fingers.

Each network is shown frames at even steps first, and those between only where they can change the result.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from idm import edges, gravity, gripper
from idm.definition import OPENING_BINS
from idm.detect import read_fingers
from idm.inference.model import Model
from idm.keypoints import Keypoints
from idm.observations import SAME_ROLL, Observations
from idm.pinches import press_pinches
from wmbench.core.actions import Actions
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.robot.robot import Robot
from wmbench.core.trace import Trace
from wmbench.inputs.video.clip import Clip
from wmbench.inputs.video.downscale import downscale
from wmbench.inputs.video.subsampling import add_detours, fill_in, find_bends, find_midpoints, snap_to_read, subsample
from wmbench.utils.errors import CannotFollowError
from wmbench.utils.profiling import stage

ARM_GAP, HAND_GAP = 0.3, 0.13  # s between the frames that are read first
ARM_STRIDE = 0.15  # m; the arm is looked at halfway between two frames in which a link is further apart
HAND_STRIDE = 0.05  # m; the same for the hand
SHARP_BEND = 0.015  # m; a straight line would miss the tool's path there by a quarter of this
WELL_AIMED = 0.025  # m across the line of sight, as in the hand network's training
LOST = 0.06  # m; with its view this far off, the hand may be anywhere
SAME_FINGERS = 0.25  # of the probability may move between two readings of the fingers, or those between are read
MOST_ROUNDS = 3
RIGID_WITHIN = 0.01  # m; true first frames of a Franka miss by up to 5 mm, and those with another gripper by 26 or more
HAND_WITHIN = 0.02  # m; true frames of DROID miss by up to 15 mm, and arms that are turned by 0.1 rad by 35 or more


@dataclass(frozen=True, eq=False)
class Track:
    keypoints: Keypoints
    time: Array  # (T,) s
    joints: Array  # (T, dof)
    targets: Array  # (T, dof) the same, but pressing on where the fingers pinch
    gripper: Array  # (T,) m
    residual: Array  # (T,) m by which the fit misses the keypoints in the nearest frame read; NaN if not found
    misfit: Array  # (T,) m; the same for the worst part of the arm
    pixels: Array  # (T, K, 2) of the keypoints, in the clip's camera; NaN where one was not seen

    def notes(self) -> dict[str, float]:
        found = np.isfinite(self.residual)
        notes = {"arm_found": round(float(found.mean()), 3)}
        if found.any():
            notes["fit_residual"] = round(float(np.median(self.residual[found])), 5)
        return notes


def actions_of(tracks: Sequence[Track]) -> Actions:
    """Combine the tracks of one arm, or of two from the picture's left to its right, into actions."""
    suffixes = ("",) if len(tracks) == 1 else ("_left", "_right")
    notes = {k + suffix: v for one, suffix in zip(tracks, suffixes, strict=True) for k, v in one.notes().items()}
    by_arm = ((one.targets, one.gripper, one.pixels, one.misfit) for one in tracks)
    joints, targets, pixels, residual = (np.stack(values, axis=1) for values in zip(*by_arm, strict=True))
    time, reachable = tracks[0].time, np.zeros_like(residual)
    # An arm that fits badly even in the true first frame must fit far worse later to be called distorted.
    at_first = float(np.nan_to_num(residual[0]).max())
    tolerance = 2 * at_first if at_first > RIGID_WITHIN else RIGID_WITHIN
    trace = Trace(time, pixels, tracks[0].keypoints.bones, residual, tolerance, reachable, "arm")
    return Actions(time, joints, targets, notes, trace=trace)


def track(networks: Model, clip: Clip, robot: Robot, every_frame: bool = False) -> Track:
    """Track one arm. With `every_frame` none is skipped: the slow way, which the quick one is tested against."""
    return track_all(networks, clip, [robot], every_frame)[0]


def track_all(
    networks: Model, clip: Clip, robots: Sequence[Robot], every_frame: bool = False, *, check_start: bool = False
) -> list[Track]:
    """Track each arm. They look alike, so they are first detected in turn, each away from the others.

    With `check_start`, an arm that cannot be fitted in frame 0 raises `CannotFollowError`. Measuring and adapting the
    networks go without it, since they are for arms that fit badly.
    """
    arm_frames, hand_frames = (np.arange(len(clip.time)),) * 2 if every_frame else _first_frames(clip)
    arms = [Observations(networks, clip, robot) for robot in robots]
    for observed in arms:
        observed.others = [other for other in arms if other is not observed]
    for frame, picture in zip(arm_frames.tolist(), clip.pick(arm_frames), strict=True):
        for observed in arms:
            observed.detect_arm_in(frame, picture)
        if check_start and frame == 0:
            names = ("the arm",) if len(robots) == 1 else ("the left arm", "the right arm")
            for observed, name in zip(arms, names, strict=True):
                _check_start(observed, picture, name, robots[0].model.name)
    return [_finish(networks, clip, robot, observed, hand_frames) for robot, observed in zip(robots, arms, strict=True)]


def _check_start(observed: Observations, picture: Array, name: str, robot: str) -> None:
    """Raise unless the arm called `name`, or at least its hand, fits the `picture` of frame 0, which no model drew."""
    if (misfit := observed.start_misfit()) <= RIGID_WITHIN or observed.start_misfit_of_hand(picture) <= HAND_WITHIN:
        return
    off = f"{name} is {1000 * misfit:.0f} mm from its start pose, where {1000 * RIGID_WITHIN:.0f} mm are allowed"
    cause = f"it does not find {name} where the suite puts it" if np.isnan(misfit) else off
    raise CannotFollowError(
        f"wmbench cannot follow this robot or view: in the first frame {cause}. It needs the robot {robot}, with "
        "its own gripper, in view. Check the suite's camera and start joints, or see `wmbench idm adapt`."
    )


def _finish(networks: Model, clip: Clip, robot: Robot, observed: Observations, hand_frames: Array) -> Track:
    time, camera = clip.time, clip.camera.seen_from(robot.world_from_base)
    joints = _follow_arm(observed)
    joints = _follow_hand(observed, np.union1d(hand_frames, observed.arm.read), time, camera, joints)
    joints, carried = observed.fit_with_flow(joints)
    pixels = carried.best_pixels(joints)
    whole = replace(carried.camera, world_from_camera=camera.world_from_camera)
    pixels = camera.project(whole.position + whole.rays(pixels))

    measured = observed.measurements()
    camera = replace(camera, world_from_camera=measured.camera.world_from_camera)
    looked, scale = snap_to_read(observed.arm.read, time), networks.architecture.pixels_per_metre
    worst = measured.misfit(joints, camera)[looked] / scale
    residual = np.where(np.isfinite(worst), measured.residuals(joints)[looked] / scale, np.nan)
    pixels[np.isnan(worst)] = np.nan

    sharpness = 0.0
    if networks.surface:
        joints, camera, sharpness = edges.refine(clip, camera, networks.surface, carried, joints, observed.hand.read)
    tools = robot.model.tool_pose(joints)
    openings = _read_fingers(networks, observed.keypoints, clip, camera, tools, hand_frames)
    # The finger network answers even where there is no hand, so it is asked only where the hand network saw one.
    in_view = (
        camera.contains(camera.project(tools[:, :3, 3])) & observed.saw_hand()[snap_to_read(observed.hand.read, time)]
    )
    speed = np.append(0.0, np.linalg.norm(np.diff(tools[:, :3, 3], axis=0), axis=1) / np.diff(time))
    sight = (tools[:, :2, 3] - camera.position[:2]).T
    end_on = np.abs(np.sum(sight * tools[:, :2, 1].T, axis=0)) / np.maximum(np.hypot(*sight), 1e-9)
    fingers = gripper.commands(openings, in_view, speed, robot.opening, robot.model.gripper, end_on)
    targets = press_pinches(joints, fingers, openings @ np.linspace(0, 1, OPENING_BINS), robot, sharpness)
    return Track(observed.keypoints, time, joints, targets, fingers, residual, worst, pixels)


def _first_frames(clip: Clip) -> tuple[Array, Array]:
    """Choose the first frames for the arm network, and those for the other two."""
    thumbnails = [downscale(grey, np.maximum(np.array(grey.shape[::-1]) // 4, 1)) for grey in clip.greys()]
    hand_frames = subsample(clip.time, HAND_GAP)
    arm_frames = np.unique(snap_to_read(hand_frames, clip.time)[subsample(clip.time, ARM_GAP)])
    return add_detours(arm_frames, thumbnails), add_detours(hand_frames, thumbnails)


def _follow_arm(observed: Observations) -> Array:
    """Estimate joints (T, dof) that are good enough to aim the hand's view."""
    joints, robot = observed.fit_in_sequence(), observed.keypoints.robot
    for _ in range(MOST_ROUNDS - 1):
        strides = np.linalg.norm(np.diff(robot.link_poses(joints[observed.arm.read])[..., :3, 3], axis=0), axis=-1)
        frames = find_midpoints(observed.arm.read, strides.max(axis=1) > ARM_STRIDE)
        if not len(frames):
            break
        observed.detect_arm(frames)
        joints = observed.fit_in_sequence()
    return observed.fit_jointly(joints)


def _follow_hand(observed: Observations, frames: Array, time: Array, camera: Camera, joints: Array) -> Array:
    aims, keypoints, robot = joints.copy(), observed.keypoints, observed.keypoints.robot
    observed.detect_hand(frames, aims)
    joints = observed.fit_jointly(observed.fit_in_sequence())
    for _ in range(MOST_ROUNDS - 1):
        # The hand network finds a hand even in a view that has none, so the arm network is asked where it went.
        read, arm_read = observed.hand.read, observed.arm.read
        lost = np.setdiff1d(read[_off_aim(keypoints, aims, joints, camera)[read] > LOST], arm_read)
        arm_frames = find_midpoints(arm_read, np.diff(np.searchsorted(lost, arm_read)) > 0)
        if len(arm_frames):
            observed.detect_arm(arm_frames)
            joints = observed.fit_jointly(observed.fit_in_sequence())
        path = robot.tool_pose(joints[read])[:, :3, 3]
        hasty = (find_bends(read, time, path) > SHARP_BEND) | (
            np.linalg.norm(np.diff(path, axis=0), axis=1) > HAND_STRIDE
        )
        aimed_roll, roll = (gravity.roll(camera, robot.link_poses(values)[:, -1]) for values in (aims, joints))
        misrolled = np.cos(aimed_roll - roll) < np.cos(SAME_ROLL)
        misaimed = read[((_off_aim(keypoints, aims, joints, camera) > WELL_AIMED) | misrolled)[read]]
        frames = np.unique([*find_midpoints(read, hasty), *arm_frames, *misaimed])
        if not len(frames):
            break
        aims[frames] = joints[frames]
        observed.detect_hand(frames, aims)
        joints = observed.fit_jointly(joints)
    return joints


def _off_aim(keypoints: Keypoints, aims: Array, joints: Array, camera: Camera) -> Array:
    """Measure how far (T,) the hand is from where the joints `aims` (T, dof) put it, across the line of sight."""
    aimed, sight = (keypoints.hand_centre(keypoints.robot.link_poses(q)) - camera.position for q in (aims, joints))
    return np.linalg.norm(np.cross(aimed, sight), axis=1) / np.linalg.norm(sight, axis=1)


@stage("finger network")
def _read_fingers(
    networks: Model, keypoints: Keypoints, clip: Clip, camera: Camera, tools: Array, frames: Array
) -> Array:
    """Estimate each frame's probabilities (T, openings), reading more frames where they change."""
    found: dict[int, Array] = {}
    size = networks.architecture.finger_pixels
    while len(frames):
        new = read_fingers(networks.fingers, keypoints, clip.pick(frames), camera, tools[frames], size)
        found |= zip(frames, new, strict=True)
        read = np.array(sorted(found))
        probabilities = np.array([found[frame] for frame in read])
        frames = find_midpoints(read, np.abs(np.diff(probabilities, axis=0)).sum(axis=1) / 2 > SAME_FINGERS)
    return fill_in(read, clip.time, probabilities)
