"""The model's whole pass over a clip: find the arm, look closely at the hand, and fit one motion to both."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from idm import fit, gripper, views
from idm.detect import detect
from idm.network import Networks
from wmbench.actions import Actions
from wmbench.geometry import Array
from wmbench.robot.franka import MAX_OPENING, SQUEEZING_BELOW, Robot
from wmbench.robot.kinematics import arm
from wmbench.video.clip import Clip


@dataclass(frozen=True, eq=False)
class Track:
    time: Array  # (T,) s
    joints: Array  # (T, 7)
    opening: Array  # (T,) m, as each frame shows it
    squeezing: Array  # (T,)
    residual: Array  # (T,) m by which the fitted arm misses the keypoints; NaN where it was not found

    def actions(self) -> Actions:
        found = np.isfinite(self.residual)
        notes = {"arm_found": round(float(found.mean()), 3)}
        if found.any():
            notes["fit_residual"] = round(float(np.median(self.residual[found])), 5)
        return Actions(self.time, self.joints[:, None], np.where(self.squeezing, 0.0, MAX_OPENING)[:, None], notes)


def track(networks: Networks, clip: Clip, robot: Robot) -> Track:
    architecture, camera = networks.architecture, clip.camera.seen_from(robot.world_from_base)
    whole = views.arm_view(camera, architecture.pixels_per_metre)
    far = detect(networks.arm, clip.frames(), camera, [whole] * len(clip.time), whole)
    evidence = fit.Evidence(whole, [far])
    joints = fit.smooth(evidence, clip.time, robot.joints, fit.follow(evidence, robot.joints))

    centres = views.hand_centre(arm().link_poses(joints))
    close_ups = [views.hand_view(camera, centre, architecture.hand_pixels) for centre in centres]
    near = detect(networks.hand, clip.frames(), camera, close_ups, whole)
    opening = gripper.expected_opening(near)
    evidence = fit.align_camera(replace(evidence, sightings=[far, near], opening=opening), robot.joints)
    joints = fit.smooth(evidence, clip.time, robot.joints, fit.follow(evidence, robot.joints))

    squeezing = gripper.squeezing(near, at_start=robot.opening < SQUEEZING_BELOW)
    residual = np.asarray(evidence.residuals(joints) / architecture.pixels_per_metre)
    return Track(clip.time, joints, opening, squeezing, residual)
