"""Check the readers on path-traced pictures. Usage: python -m results.traced frames|clips|sheets FOLDER [STEP]

Each takes every STEP-th first frame or clip of the varied suites, by default all. The suites are copied to
FOLDER, and what they lack is traced there, so a second call repeats no tracing. It needs Blender.
"""

import shutil
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

import wmbench
from idm.inference.model import load_model
from idm.observations import Observations
from idm.tracking import RIGID_WITHIN
from idm.weights import shipped_weights
from retarget.keypoints import INDEX, THUMB, seen
from retarget.trackers.choose import open_tracker
from wmbench.core.robot.kinematics import start_pose
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.clip import Clip
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import write_video
from wmbench.synthetic.experts.takes import FAITHFUL, make_take
from wmbench.synthetic.filming.film import film
from wmbench.synthetic.filming.first_frames import write_frame

SUITES = ("varied-robot", "varied-human")
PINCH_WITHIN = 0.03  # m across the line of sight, between the tracked fingertips' middle and the tool
CLIPS = (("pick_cube", 0, FAITHFUL), ("pick_cube", 0, "cheats_above"))
SIZE, FPS, SPEED = (640, 360), 6, 2.0
TILE, COLUMNS, ROWS = (400, 225), 4, 4


def list_frames(name: str, folder: Path, step: int) -> Iterator[tuple[Episode, Path]]:
    """Yield every `step`-th picture of a suite. The two suites start at different ones, so that they show more."""
    suite = wmbench.load_suite(folder / name)
    pictured = list({episode.first_frame: episode for episode in reversed(suite.episodes)}.values())[::-1]
    for episode in pictured[SUITES.index(name) * (step // 2) :: step]:
        yield episode, write_frame(suite, episode, trace="draft")


def copy_suites(folder: Path) -> None:
    for name in SUITES:
        shutil.copytree(wmbench.load_suite(name).folder, folder / name, dirs_exist_ok=True)


def hold_still(episode: Episode, path: Path) -> Clip:
    return Clip(np.zeros(1), episode.camera, lambda: iter([read_image(path)]))


def frames(folder: Path, step: int) -> None:
    networks, tracker = load_model(shipped_weights(FRANKA.name)), open_tracker("mediapipe")
    misses: dict[str, dict[str, float]] = {name: {} for name in SUITES}
    for episode, path in list_frames(SUITES[0], folder, step):
        arms = [Observations(networks, hold_still(episode, path), robot) for robot in episode.scene.robots]
        for arm in arms:
            arm.others = [other for other in arms if other is not arm]
        for arm in arms:
            arm.detect_arm_in(0, read_image(path))
        misses[SUITES[0]][episode.stem] = np.max([arm.start_misfit() for arm in arms])
    invented = []
    for episode, path in list_frames(SUITES[1], folder, step):
        camera, tools = episode.camera, [start_pose(robot)[:3, 3] for robot in episode.scene.robots]
        hands = tracker.track(hold_still(episode, path), len(tools))[0]
        pinches = hands[seen(hands)][:, [THUMB[-1], INDEX[-1]]].mean(axis=1)
        if not episode.look.hands.shown:
            invented.append(len(pinches) > 0)
            continue
        local = (tools - camera.position) @ camera.rotation
        apart = np.linalg.norm(pinches / pinches[:, 2:] * local[:, None, 2:] - local[:, None], axis=-1)
        misses[SUITES[1]][episode.stem] = apart.min(axis=1, initial=np.inf).max()
    for (name, found), limit in zip(misses.items(), (RIGID_WITHIN, PINCH_WITHIN), strict=True):
        unfit = {stem: f"{1000 * miss:.0f} mm" for stem, miss in found.items() if not miss <= limit}
        median, worst = 1000 * np.median([*found.values()]), 1000 * np.max([*found.values()])
        print(f"{name}: {len(found) - len(unfit)}/{len(found)} fit; median {median:.1f}, worst {worst:.1f} mm. {unfit}")
    print(f"A hand is found in {sum(invented)}/{len(invented)} frames that show none.")


def clips(folder: Path, step: int) -> None:
    for name, (task, number, kind) in product(SUITES, CLIPS[::step]):
        suite, video = wmbench.load_suite(folder / name), folder / "clips" / name / f"{task}-{number}-{kind}.mp4"
        episode = suite.episode(task, number)
        take = make_take(episode, kind, np.random.default_rng(0))
        assert take
        if not video.exists():
            write_video(video, film(take, suite.actor, SIZE, FPS, SPEED, trace="draft")[0], FPS)
        write_frame(suite, episode, trace="draft")
        run = wmbench.score(video, suite.folder, tasks=[task], episode=number, out=video.with_suffix(""))
        print(
            name,
            episode.stem,
            kind,
            f"is truly {take.success}, and is",
            *((row.status, row.success) for row in run.rows),
        )


def sheets(folder: Path, step: int) -> None:
    """Lay the frames out for looking at, a robot's beside a hand's."""
    pairs = zip(*(list_frames(name, folder, step) for name in SUITES), strict=False)
    paths = [path for pair in pairs for _, path in pair]
    for first in range(0, len(paths), COLUMNS * ROWS):
        shown = paths[first : first + COLUMNS * ROWS]
        sheet = Image.new("RGB", (COLUMNS * TILE[0], -(-len(shown) // COLUMNS) * TILE[1]))
        for index, path in enumerate(shown):
            tile = Image.fromarray(read_image(path)).resize(TILE, Image.Resampling.LANCZOS)
            sheet.paste(tile, (index % COLUMNS * TILE[0], index // COLUMNS * TILE[1]))
        sheet.save(folder / f"sheet{first // (COLUMNS * ROWS)}.jpg", quality=85)
    print(f"{len(paths)} frames of {np.mean([path.stat().st_size for path in paths]) / 1000:.0f} kB on average")


if __name__ == "__main__":
    copy_suites(Path(sys.argv[2]))
    step = int(sys.argv[3]) if sys.argv[3:] else 1
    {"frames": frames, "clips": clips, "sheets": sheets}[sys.argv[1]](Path(sys.argv[2]), step)
