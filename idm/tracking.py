"""The model's whole pass over a clip: find the arm, look at the hand, fit one motion to both, read the fingers."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from idm import fit, gripper, keypoints, views
from idm.detect import detect, read_fingers
from idm.networks import Networks
from wmbench.actions import Actions
from wmbench.geometry import Array
from wmbench.robot.franka import Robot
from wmbench.robot.kinematics import HAND, arm
from wmbench.video.clip import Clip


@dataclass(frozen=True, eq=False)
class Track:
    time: Array  # (T,) s
    joints: Array  # (T, 7)
    gripper: Array  # (T,) m
    residual: Array  # (T,) m by which the fitted arm misses the keypoints; NaN where it was not found

    def actions(self) -> Actions:
        found = np.isfinite(self.residual)
        notes = {"arm_found": round(float(found.mean()), 3)}
        if found.any():
            notes["fit_residual"] = round(float(np.median(self.residual[found])), 5)
        return Actions(self.time, self.joints[:, None], self.gripper[:, None], notes)


def track(networks: Networks, clip: Clip, robot: Robot) -> Track:
    architecture, camera = networks.architecture, clip.camera.seen_from(robot.world_from_base)
    whole = views.arm_view(camera, architecture.pixels_per_metre)
    far = detect(networks.arm, clip.frames(), camera, [whole] * len(clip.time), whole)
    evidence = fit.Evidence(whole, [far])
    joints = fit.smooth(evidence, clip.time, robot.joints, fit.follow(evidence, robot.joints))

    centres = views.hand_centre(arm().link_poses(joints))
    close_ups = [views.hand_view(camera, centre, architecture.hand_pixels) for centre in centres]
    near = detect(networks.hand, clip.frames(), camera, close_ups, whole)
    evidence = fit.align_camera(replace(evidence, sightings=[far, near], opening=near.opening), robot.joints)
    joints = fit.smooth(evidence, clip.time, robot.joints, fit.follow(evidence, robot.joints))

    camera, tools = replace(camera, world_from_camera=evidence.camera.world_from_camera), arm().tool_pose(joints)
    openings = read_fingers(networks.fingers, clip.frames(), camera, tools, architecture.finger_pixels)
    # The finger network answers even where there is no hand, so it is asked only where the hand network saw one.
    in_view = camera.contains(camera.project(tools[:, :3, 3])) & np.isfinite(
        near.spread[:, keypoints.LINKS == HAND]
    ).any(axis=1)
    residual = np.asarray(evidence.residuals(joints) / architecture.pixels_per_metre)
    speed = np.append(0.0, np.linalg.norm(np.diff(tools[:, :3, 3], axis=0), axis=1) / np.diff(clip.time))
    return Track(clip.time, joints, gripper.commands(openings, in_view, speed, robot.opening), residual)
