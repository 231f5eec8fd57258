"""Print the tables of analysis.md: whether apparent success is right on whole, cut and frozen clips.

python -m results.apparent DATA [real | demo | rendered]...

DATA holds robowm/, real_robot/ and real_hand/, as WMBENCH_TEST_DATA does.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from tests.real import hand_clips
from tests.real.apparent_trials import (
    BEFORE_MOVING,
    BEFORE_RELEASE,
    GENERATED,
    KINDS,
    WHOLE,
    Trial,
    read_trial,
    real_hand,
    real_robot,
)
from wmbench.core.actions import Actions
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.rollout import Rollout
from wmbench.inputs import logs
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.video.clip import Clip
from wmbench.render.renderer import Renderer
from wmbench.scoring.discovery.discover import discover
from wmbench.scoring.sources import Slot
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.synthetic.demo.clips import CLIPS

FRAMES, FPS, LINGER = 40, 8, 0.5  # of a rendered clip, and the seconds that it shows after its log's end


def real(data: Path) -> Iterator[Trial]:
    yield from (real_robot(data, number) for number in range(6))
    yield from (real_hand(data, task) for task in (*hand_clips.EVENTS, *GENERATED))


def demo(_: Path) -> Iterator[Trial]:
    suite = load_suite("demo")
    for clip in CLIPS:
        yield read_trial(f"demo, {clip.kind}", suite.episode(clip.task, 0), clip.path, suite.folder, {})


def film(camera: Camera, rollout: Rollout, samples: Array) -> Iterator[Array]:
    """Draw plain frames, without the studio's room."""
    wall = np.linspace((150, 158, 168), (70, 74, 82), camera.height).astype(np.uint8)[:, None]
    with Renderer(rollout.scene, camera.width, camera.height, shadows=False) as renderer:
        for sample in samples:
            rgb, mask = renderer.draw(camera, *rollout.state(sample)[:3])
            yield np.where(mask[..., None], rgb, wall)


def _rendered(slot: Slot) -> Trial:
    """The slot's log, executed and filmed. The simulated arm's own joints stand for an extractor's."""
    episode, camera = slot.episode, slot.episode.camera.resized(640, 360)
    rollout = MujocoEngine().execute(episode.scene, logs.read_log(slot.path).actions(), LINGER)
    shown = np.linspace(0, len(rollout.time) - 1, FRAMES).astype(int)
    pictures = list(film(camera, rollout, shown))
    moved = np.max([np.linalg.norm(c - c[0], axis=1) for c in map(rollout.centre, episode.scene.bodies)], axis=0)
    touched = np.searchsorted(shown, rollout.contacts.sample[np.char.startswith(rollout.contacts.on, "arm")])
    cuts = {BEFORE_MOVING: int(touched.min()) - 2}
    if "released" in str(episode.task.goal):
        opening = rollout.opening[shown, 0]
        carried = np.flatnonzero((moved[shown] > 0.02) & (opening < opening[np.argmax(moved[shown] > 0.02)] + 0.005))
        cuts[BEFORE_RELEASE] = int(carried[np.argmax(np.diff(carried, append=np.inf) > 1)])

    def extract(clip: Clip, frames: Array) -> Actions:
        return Actions(clip.time, rollout.joints[shown[frames]], rollout.opening[shown[frames]])

    clip = Clip(np.arange(FRAMES) / FPS, camera, partial(iter, pictures))
    return Trial(f"rendered, {episode.task.name}", episode, clip, extract, cuts)


def rendered(data: Path) -> Iterator[Trial]:
    suite = load_suite("robowm-robot")
    slots = [slot for slot in discover(data / "robowm/GT", suite, (), logs.SUFFIXES).slots if slot.path]
    for task in suite.tasks:
        yield from map(_rendered, [slot for slot in slots if slot.episode.task.name == task][2::3])


def main(data: Path, groups: list[str]) -> None:
    print(f"| Clips | {' | '.join(kind.capitalize() for kind in KINDS)} | CPU s a second | Wrong |\n{'|---' * 7}|")
    for group in groups or ("real", "demo", "rendered"):
        rows: dict[str, list[tuple[str, str, bool | None, float]]] = {}
        for trial in {"real": real, "demo": demo, "rendered": rendered}[group](data):
            label = f"{trial.episode.task.name} {trial.episode.number}"
            rows.setdefault(trial.name, []).extend((label, k, *trial.claimed(f)) for k, f in trial.copies().items())
        for name, row in rows.items():
            right = [[said is (kind == WHOLE) for _, own, said, _ in row if own == kind] for kind in KINDS]
            wrong = [f"{label} {kind}: {said}" for label, kind, said, _ in row if said is not (kind == WHOLE)]
            cost = np.median([cost for _, kind, _, cost in row if kind == WHOLE])
            counts = (f"{sum(group)}/{len(group)}" if group else "" for group in right)
            print("|", " | ".join([name, *counts, f"{cost:.3f}", "; ".join(wrong)]), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
