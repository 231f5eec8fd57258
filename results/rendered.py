"""Print the table of rendered clips in idm.md: real logs of every task, rendered and read by the shipped weights.

python results/rendered.py CLONE
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from idm.evaluate import evaluate
from idm.recordings import Recording
from idm.weights import SHIPPED
from wmbench.core.camera import Camera
from wmbench.core.geometry import rotation_with_z, transform
from wmbench.inputs import logs
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.video.clip import Clip
from wmbench.scoring.discovery.discover import Slot, discover
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.synthetic.demo.film import film

FPS = 10
LINGER = 0.5  # s after the log's end
TARGET = np.array([0.45, 0.1, 0.42])  # m
OTHER_CAMERAS = {"front left": (1.15, 0.75, 0.75), "right": (0.3, -0.85, 0.7)}


def record(slot: Slot, position: tuple[float, ...] | None) -> Recording:
    """The slot's log, executed and filmed from the suite's camera or from `position`."""
    camera: Camera = slot.episode.camera.resized(854, 480)
    if position:
        camera = replace(camera, world_from_camera=transform(position, rotation_with_z(TARGET - position)))
    rollout = MujocoEngine().execute(slot.episode.scene, logs.read_log(slot.path).actions(), LINGER)
    time = np.arange(0, rollout.time[-1], 1 / FPS)
    frames = list(film(camera, rollout, rollout, time, fine=False))
    log = logs.JointLog(rollout.joints[:, 0], rollout.opening[:, 0], 1 / rollout.time[1])
    return Recording(slot.episode.stem, "", Clip(time, camera, lambda: iter(frames)), log, slot.episode)


def main(clone: Path) -> None:
    suite = load_suite("robowm-robot")
    slots = [slot for slot in discover(clone / "GT", suite, (), logs.SUFFIXES).slots if slot.path]
    by_task = [[slot for slot in slots if slot.episode.task.name == task] for task in suite.tasks]
    first, last = [group[0] for group in by_task], [group[-1] for group in by_task]
    print("| Camera | Clips | Median mm | p90 mm | Succeed | Failed |\n|---|---|---|---|---|---|")
    for name, position in {"the suite's": None, **OTHER_CAMERAS}.items():
        result = evaluate(SHIPPED, [record(slot, position) for slot in (first if position else first + last)], lag=0)
        total = result["held_out"]
        failed = [row["name"].replace("/episode_00000", " ") for row in result["recordings"] if not row["success"]]
        figures = (total[key] for key in ("recordings", "median_mm", "p90_mm", "successes"))
        print("|", " | ".join(map(str, [name, *figures, ", ".join(failed)])), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
