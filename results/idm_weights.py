"""Make the weights that ship for `franka-robotiq`, `widowx` and `aloha`, in that order. The same command resumes.

python -m results.idm_weights ROBOT WORK DROID_CLIPS

WORK gets ROBOT.safetensors, and for `franka-robotiq` also the stages that results/robots.md measures.
Those that ship started from the Franka's weights of commit 3a75079.
"""

import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from idm.architecture import NetName
from idm.keypoints import Keypoints
from idm.recordings import load_with_camera
from idm.training.placement import define_keypoints
from idm.training.rendering import render_set
from idm.training.stages import Settings, adapt, pretrain
from idm.weights import SHIPPED, read_weights, shipped_weights, write_weights
from real2sim.calibrate import calibrate
from wmbench import with_robot
from wmbench.core.camera import Camera
from wmbench.core.geometry import rotation_with_z, transform
from wmbench.inputs.robots.load import load_robot
from wmbench.inputs.suite.camera_file import camera_text
from wmbench.inputs.suite.load import load_suite
from wmbench.utils.files import write_text

DROID = "franka-robotiq"
RENDERS = {
    DROID: {"arm": 4000, "fingers": 6000},
    "widowx": {"arm": 4000, "fingers": 8000},
    "aloha": {"arm": 2000, "fingers": 4500},
}
EXAMPLES: dict[str, Mapping[NetName, int]] = {
    DROID: {"arm": 5400, "hand": 20_000, "fingers": 32_000},
    "widowx": {"arm": 3600, "hand": 12_000, "fingers": 28_000},
    "aloha": {"arm": 2400, "hand": 9600, "fingers": 24_000},
}
ADAPTING: Mapping[NetName, int] = {"arm": 1800, "hand": 6400, "fingers": 12_800}
LEFT_OUT = ("new_0001_view1", "new_0008_view1", "val_18599_view1")  # of the first adaptation, which is measured on them
LAG = 0.03  # s
# DROID's cameras are clamped to the arm's desk on either side, and look at the table. These are metres from the base.
BESIDE_THE_BASE = [(0.0, 0.45, 0.4), (0.1, 0.35, 0.45), (0.15, 0.55, 0.35), (0.35, 0.6, 0.5), (-0.1, 0.35, 0.55)]
FOCAL = 526 / np.array([1280, 720])  # of DROID's cameras, in widths and heights of the picture


def usual_cameras(robot: str) -> list[Camera]:
    """List the cameras near which half of the renders are taken: those of `sim-robot`, and DROID's for its robot."""
    episodes = load_suite(with_robot("sim-robot", robot)).episodes
    cameras = [one.camera.seen_from(arm.world_from_base) for one in episodes for arm in one.scene.robots]
    places = [np.multiply(place, (1, side, 1)) for place in BESIDE_THE_BASE for side in (1, -1)]
    poses = [transform(place, rotation_with_z((0.55, 0, 0.15) - place)) for place in places]
    return cameras + [Camera(1, 1, 1.0, 1.0, 0.0, 0.0, pose) for pose in poses if robot == DROID]


def fit_cameras(clips: Path, weights: Path, folder: Path) -> None:
    """Fit each clip's camera to its whole log, with DROID's lens, so that the log labels its frames."""
    for video in sorted(clips.glob("*.mp4")):
        out, rough, log = folder / f"{video.stem}.yaml", folder.with_suffix(".yaml"), video.with_suffix(".csv")
        if not out.exists():
            camera = calibrate(video, log, robot=DROID, weights=weights).camera
            fx, fy = FOCAL * (camera.width, camera.height)
            write_text(rough, camera_text(replace(camera, fx=float(fx), fy=float(fy))))
            calibrate(video, log, rough, out, robot=DROID, weights=weights)


def report(net: NetName, step: int, steps: int, loss: float) -> None:
    if step % 50 == 0:
        print(f"{net} {step}/{steps}: {loss:.2f}", flush=True)


if __name__ == "__main__":
    name, work, clips = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    robot, renders, last = load_robot(name), work / f"{name}.renders", work / f"{name}.stage1"
    render_set(renders, Keypoints(define_keypoints(robot), robot), RENDERS[name], 0, usual_cameras(name), 1, max)
    start = {DROID: SHIPPED, "widowx": work / f"{DROID}.stage1"}.get(name) or shipped_weights("widowx")
    pretrain(renders, last, start, Settings(EXAMPLES[name]), report)
    if name == DROID:
        fit_cameras(clips, last, work / "cameras")
        recordings = load_with_camera(clips, clips, work / "cameras", None, robot)
        some = [recording for recording in recordings if recording.name not in LEFT_OUT]
        for chosen, out in (some, work / f"{name}.five"), (recordings, work / f"{name}.eight"):
            adapt(chosen, last, out, Settings(ADAPTING), report, renders=renders, lag=LAG)
            last = out
    write_weights(work / f"{name}.safetensors", read_weights(last), compact=True)
