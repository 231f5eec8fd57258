"""Finding an arm's keypoints where its joints are known from a log, so that a camera can be fitted to them."""

from __future__ import annotations

import numpy as np

from idm import crops, gravity
from idm.detect import detect
from idm.inference.model import Model
from wmbench.core.geometry import Array
from wmbench.core.robot.model import RobotModel
from wmbench.inputs.video.clip import Clip


def find_logged_keypoints(networks: Model, clip: Clip, frames: Array, joints: Array, robot: RobotModel) -> Array:
    """Find each keypoint's pixel and sigma (T, K, 3) in `frames`, where the arm has `joints` (T, dof); NaN if unseen.

    The clip's camera, in the base frame, may be rough: it only aims the views. The surer network's answer is taken.
    """
    keypoints, camera, sizes = networks.keypoints(robot), clip.camera, networks.architecture
    whole, poses = crops.arm_view(camera, sizes.pixels_per_metre, keypoints.spans), robot.link_poses(joints)
    aims = zip(keypoints.hand_centre(poses), gravity.down(camera, poses[:, -1]), strict=True)
    close = [crops.hand_view(camera, centre, sizes.hand_pixels, keypoints.spans.hand, down) for centre, down in aims]
    arm, hand = (
        detect(net, clip.pick(frames), camera, views, camera)
        for net, views in ((networks.arm, [whole] * len(frames)), (networks.hand, close))
    )
    found = np.where((hand.sigma < arm.sigma)[..., None], *(np.dstack([one.pixels, one.sigma]) for one in (hand, arm)))
    return np.where(np.isfinite(found[..., 2:]), found, np.nan)
