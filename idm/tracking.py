"""The model's whole pass over a clip: find the arm, look at the hand, fit one motion to both, read the fingers.

Each network is shown frames at even steps first, and those between only where they can change the result.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from idm import gripper, keypoints, views
from idm.detect import read_fingers
from idm.looks import Looks
from idm.networks import Networks
from idm.rigidity import RIGID_WITHIN, misfit
from wmbench.actions import Actions
from wmbench.camera import Camera
from wmbench.geometry import Array
from wmbench.robot.franka import Robot
from wmbench.robot.kinematics import arm
from wmbench.stages import stage
from wmbench.trace import Trace
from wmbench.video.clip import Clip
from wmbench.video.shrink import shrunk
from wmbench.video.thinning import bends, between, filled, nearest, spaced, with_detours

ARM_GAP, HAND_GAP = 0.3, 0.13  # s between the first looks
ARM_STRIDE = 0.15  # m; the arm is looked at halfway between two frames in which a link is further apart
HAND_STRIDE = 0.05  # m; the same for the hand
SHARP_BEND = 0.015  # m; a straight line would miss the tool's path there by a quarter of this
WELL_AIMED = 0.025  # m across the line of sight, as in the hand network's training
LOST = 0.06  # m; with its view this far off, the hand may be anywhere
SAME_FINGERS = 0.25  # of the probability may move between two readings of the fingers, or those between are read
MOST_ROUNDS = 3


@dataclass(frozen=True, eq=False)
class Track:
    time: Array  # (T,) s
    joints: Array  # (T, 7)
    gripper: Array  # (T,) m
    residual: Array  # (T,) m by which the fit misses the keypoints, at the nearest look at the arm; NaN if not found
    misfit: Array  # (T,) m; the same for the worst part of the arm
    pixels: Array  # (T, K, 2) of the keypoints, in the clip's camera; NaN where one was not seen

    def actions(self) -> Actions:
        found = np.isfinite(self.residual)
        notes = {"arm_found": round(float(found.mean()), 3)}
        if found.any():
            notes["fit_residual"] = round(float(np.median(self.residual[found])), 5)
        residual, reachable = self.misfit[:, None], np.zeros((len(self.time), 1))
        trace = Trace(self.time, self.pixels[:, None], keypoints.BONES, residual, RIGID_WITHIN, reachable, "arm")
        return Actions(self.time, self.joints[:, None], self.gripper[:, None], notes, trace=trace)


def track(networks: Networks, clip: Clip, robot: Robot, every_frame: bool = False) -> Track:
    """With `every_frame` nothing is passed over, which is the slow way that the quick one is tested against."""
    time, camera = clip.time, clip.camera.seen_from(robot.world_from_base)
    looks = Looks(networks, clip, camera, robot.joints)
    arm_frames, hand_frames = (np.arange(len(time)),) * 2 if every_frame else _first_looks(clip)
    joints = _follow_arm(looks, arm_frames)
    joints = _follow_hand(looks, np.union1d(hand_frames, looks.arm.read), time, camera, joints)
    joints, carried = looks.completed(joints)
    pixels = carried.best_pixels(joints)
    whole = replace(carried.camera, world_from_camera=camera.world_from_camera)
    pixels = camera.project(whole.position + whole.rays(pixels))

    evidence, tools = looks.evidence(), arm().tool_pose(joints)
    camera = replace(camera, world_from_camera=evidence.camera.world_from_camera)
    openings = _read_fingers(networks, clip, camera, tools, hand_frames)
    # The finger network answers even where there is no hand, so it is asked only where the hand network saw one.
    in_view = camera.contains(camera.project(tools[:, :3, 3])) & looks.saw_hand()[nearest(looks.hand.read, time)]
    looked, scale = nearest(looks.arm.read, time), networks.architecture.pixels_per_metre
    worst = misfit(evidence, joints, camera)[looked] / scale
    residual = np.where(np.isfinite(worst), evidence.residuals(joints)[looked] / scale, np.nan)
    pixels[np.isnan(worst)] = np.nan
    speed = np.append(0.0, np.linalg.norm(np.diff(tools[:, :3, 3], axis=0), axis=1) / np.diff(time))
    return Track(time, joints, gripper.commands(openings, in_view, speed, robot.opening), residual, worst, pixels)


def _first_looks(clip: Clip) -> tuple[Array, Array]:
    """The frames for the arm network, and those for the other two."""
    thumbnails = [shrunk(grey, np.maximum(np.array(grey.shape[::-1]) // 4, 1)) for grey in clip.greys()]
    hand_frames = spaced(clip.time, HAND_GAP)
    arm_frames = np.unique(nearest(hand_frames, clip.time)[spaced(clip.time, ARM_GAP)])
    return with_detours(arm_frames, thumbnails), with_detours(hand_frames, thumbnails)


def _follow_arm(looks: Looks, frames: Array) -> Array:
    """Joints (T, 7) that are good enough to aim the hand's view."""
    for _ in range(MOST_ROUNDS):
        looks.at_arm(frames)
        joints = looks.followed()
        strides = np.linalg.norm(np.diff(arm().link_poses(joints[looks.arm.read])[..., :3, 3], axis=0), axis=-1)
        frames = between(looks.arm.read, strides.max(axis=1) > ARM_STRIDE)
        if not len(frames):
            break
    return looks.smoothed(joints)


def _follow_hand(looks: Looks, frames: Array, time: Array, camera: Camera, joints: Array) -> Array:
    aims = _centres(joints)
    looks.at_hand(frames, aims)
    joints = looks.smoothed(looks.followed())
    for _ in range(MOST_ROUNDS - 1):
        # The hand network finds a hand even in a view that has none, so the arm network is asked where it went.
        read, arm_read = looks.hand.read, looks.arm.read
        lost = np.setdiff1d(read[_off_aim(aims, joints, camera)[read] > LOST], arm_read)
        arm_frames = between(arm_read, np.diff(np.searchsorted(lost, arm_read)) > 0)
        if len(arm_frames):
            looks.at_arm(arm_frames)
            joints = looks.smoothed(looks.followed())
        path = arm().tool_pose(joints[read])[:, :3, 3]
        hasty = (bends(read, time, path) > SHARP_BEND) | (np.linalg.norm(np.diff(path, axis=0), axis=1) > HAND_STRIDE)
        misaimed = read[_off_aim(aims, joints, camera)[read] > WELL_AIMED]
        frames = np.unique([*between(read, hasty), *arm_frames, *misaimed])
        if not len(frames):
            break
        aims[frames] = _centres(joints[frames])
        looks.at_hand(frames, aims)
        joints = looks.smoothed(joints)
    return joints


def _off_aim(aims: Array, joints: Array, camera: Camera) -> Array:
    """How far (T,) the hand is from `aims` (T, 3), across the line of sight."""
    sight = _centres(joints) - camera.position
    return np.linalg.norm(np.cross(aims - camera.position, sight), axis=1) / np.linalg.norm(sight, axis=1)


def _centres(joints: Array) -> Array:
    return views.hand_centre(arm().link_poses(joints))


@stage("finger network")
def _read_fingers(networks: Networks, clip: Clip, camera: Camera, tools: Array, frames: Array) -> Array:
    """Each frame's probabilities (T, openings)."""
    found: dict[int, Array] = {}
    size = networks.architecture.finger_pixels
    while len(frames):
        found |= zip(
            frames, read_fingers(networks.fingers, clip.pick(frames), camera, tools[frames], size), strict=True
        )
        read = np.array(sorted(found))
        probabilities = np.array([found[frame] for frame in read])
        frames = between(read, np.abs(np.diff(probabilities, axis=0)).sum(axis=1) / 2 > SAME_FINGERS)
    return filled(read, clip.time, probabilities)
