"""Make the weights that ship for `franka-robotiq`, `aloha` and `widowx`. The same command resumes.

python -m results.idm_weights ROBOT WORK
"""

import sys
from pathlib import Path

import numpy as np

from idm.keypoints import Keypoints
from idm.training.placement import define_keypoints
from idm.training.rendering import render_set
from wmbench import with_robot
from wmbench.core.camera import Camera
from wmbench.core.geometry import rotation_with_z, transform
from wmbench.inputs.robots.load import load_robot
from wmbench.inputs.suite.load import load_suite

RENDERS = {
    "franka-robotiq": {"arm": 4000, "fingers": 6000},
    "aloha": {"arm": 3000, "fingers": 5000},
    "widowx": {"arm": 4000, "fingers": 8000},
}
# DROID's cameras are clamped to the arm's desk on either side, and look at the table. These are metres from the base.
BESIDE_THE_BASE = [(0.0, 0.45, 0.4), (0.1, 0.35, 0.45), (0.15, 0.55, 0.35), (0.35, 0.6, 0.5), (-0.1, 0.35, 0.55)]


def usual_cameras(robot: str) -> list[Camera]:
    """List the cameras near which half of the renders are taken: those of `sim-robot`, and DROID's for its robot."""
    episodes = load_suite(with_robot("sim-robot", robot)).episodes
    cameras = [one.camera.seen_from(arm.world_from_base) for one in episodes for arm in one.scene.robots]
    places = [np.multiply(place, (1, side, 1)) for place in BESIDE_THE_BASE for side in (1, -1)]
    poses = [transform(place, rotation_with_z((0.55, 0, 0.15) - place)) for place in places]
    return cameras + [Camera(1, 1, 1.0, 1.0, 0.0, 0.0, pose) for pose in poses if robot == "franka-robotiq"]


if __name__ == "__main__":
    name, work = sys.argv[1], Path(sys.argv[2])
    robot = load_robot(name)
    render_set(
        work / f"{name}.renders",
        Keypoints(define_keypoints(robot), robot),
        RENDERS[name],
        0,
        usual_cameras(name),
        1,
        lambda *_: None,
    )
