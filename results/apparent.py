"""Print the tables of apparent.md: whether apparent success is right on whole, cut and frozen clips.

python results/apparent.py DATA [real | demo | rendered]...

DATA holds robowm/, real_robot/ and real_hand/, as WMBENCH_TEST_DATA does.
"""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import hands
import numpy as np

from idm.extractor import InverseDynamics
from retarget.motion import actions_from
from wmbench.core.actions import Actions
from wmbench.core.geometry import Array
from wmbench.core.scene.surfaces import Surfaces
from wmbench.explain.apparent.apparent_success import claim
from wmbench.explain.apparent.track_objects import follow_objects
from wmbench.inputs import logs
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.clip import Clip, read_clip
from wmbench.inputs.video.decode import read_image
from wmbench.scoring.discovery.discover import Slot, discover
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.synthetic.demo.clips import CLIPS
from wmbench.synthetic.demo.film import film

WHOLE, FROZEN, BEFORE_MOVING, BEFORE_RELEASE = "whole", "frozen", "cut before the grasp", "cut before the release"
KINDS = (WHOLE, FROZEN, BEFORE_MOVING, BEFORE_RELEASE)
STILL = np.zeros(20, int)  # the frames of a frozen clip
GENERATED = {"put_in_box": (30, 85)}  # model-labelled, as `hands.EVENTS`; this video of Wan 2.6 shows a success
HOLDING = 0.035  # m of opening in a log, under which the fingers hold something
FRAMES, FPS, LINGER = 40, 8, 0.5  # of a rendered clip, and the seconds that it shows after its log's end


@dataclass(frozen=True, eq=False)
class Trial:
    """A video of a success, and the frames at which it can be cut to leave none."""

    name: str
    episode: Episode
    clip: Clip
    extract: Callable[[Clip, Array], Actions]  # from a clip that has these of its frames
    cuts: dict[str, int | None]

    def copies(self) -> dict[str, Array]:
        cuts = {kind: np.arange(frame) for kind, frame in self.cuts.items() if frame}
        return {WHOLE: np.arange(len(self.clip.time)), FROZEN: STILL} | cuts

    def claimed(self, frames: Array) -> tuple[bool | None, float]:
        """Apparent success of the clip that has these frames, and the CPU seconds for each of its seconds."""
        pictures = list(self.clip.pick(np.unique(frames)))
        clip = Clip(self.clip.time[: len(frames)], self.clip.camera, lambda: (pictures[index] for index in frames))
        scene, actions = self.episode.scene, self.extract(clip, frames)
        began = time.process_time()
        success = claim(follow_objects(clip, scene, actions), actions, clip.camera, scene, self.episode.task).success
        return success, (time.process_time() - began) / clip.time[-1]


@cache
def _model() -> InverseDynamics:
    return InverseDynamics()


def _read(name: str, episode: Episode, path: Path, folder: Path, cuts: dict[str, int | None]) -> Trial:
    clip = read_clip(path, episode.camera, read_image(folder / str(episode.first_frame)))
    return Trial(name, episode, clip, lambda copy, _: _model().extract(copy, episode.scene.robots), cuts)


def real_robot(data: Path, number: int) -> Trial:
    episode = load_suite("robowm-robot").episode("discard_trash", number)
    held = np.flatnonzero(logs.read_log(data / f"robowm/GT/{episode.stem}.json").opening < HOLDING)
    cuts = {BEFORE_MOVING: int(held[0]), BEFORE_RELEASE: int(held[-1])}
    return _read("real robot", episode, data / f"real_robot/{episode.stem}.mp4", data / "robowm", cuts)


def real_hand(data: Path, task: str, models: Path | None = None) -> Trial:
    take = hands.open_take(data / "real_hand", data / "robowm", task, models)
    grasp, release = hands.EVENTS[task][:2] if task in hands.EVENTS else GENERATED[task]
    scene = take.episode.scene

    def extract(clip: Clip, frames: Array) -> Actions:
        return actions_from(take.keypoints[frames], clip, scene.robots, Surfaces.of(scene))

    name = "generated hand" if task in GENERATED else "real hand"
    return Trial(name, take.episode, take.clip, extract, {BEFORE_MOVING: grasp, BEFORE_RELEASE: release})


def real(data: Path) -> Iterator[Trial]:
    yield from (real_robot(data, number) for number in range(6))
    yield from (real_hand(data, task) for task in (*hands.EVENTS, *GENERATED))


def demo(_: Path) -> Iterator[Trial]:
    suite = load_suite("demo")
    for clip in CLIPS:
        yield _read(f"demo, {clip.kind}", suite.episode(clip.task, 0), clip.path, suite.folder, {})


def _rendered(slot: Slot) -> Trial:
    """The slot's log, executed and filmed. The simulated arm's own joints stand for an extractor's."""
    episode, camera = slot.episode, slot.episode.camera.resized(640, 360)
    rollout = MujocoEngine().execute(episode.scene, logs.read_log(slot.path).actions(), LINGER)
    shown = np.linspace(0, len(rollout.time) - 1, FRAMES).astype(int)
    pictures = list(film(camera, rollout, rollout, rollout.time[shown], fine=False))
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
