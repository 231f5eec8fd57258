"""Clips of successes, whole, cut and frozen, on which apparent success is tried."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from idm.extractor import InverseDynamics
from retarget.motion import actions_from
from wmbench.core.actions import Actions
from wmbench.core.geometry import Array
from wmbench.core.scene.surfaces import Surfaces
from wmbench.explain.apparent.apparent_success import apparent_success
from wmbench.explain.apparent.track_objects import track_objects
from wmbench.inputs import logs
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.clip import Clip, read_clip
from wmbench.inputs.video.decode import read_image

from . import hand_clips

WHOLE, FROZEN, BEFORE_MOVING, BEFORE_RELEASE = "whole", "frozen", "cut before the grasp", "cut before the release"
KINDS = (WHOLE, FROZEN, BEFORE_MOVING, BEFORE_RELEASE)
STILL = np.zeros(20, int)  # the frames of a frozen clip
GENERATED = {"put_in_box": (30, 85)}  # model-labelled, as `hand_clips.EVENTS`; this video of Wan 2.6 shows a success
HOLDING = 0.035  # m of opening in a log, under which the fingers hold something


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
        success = apparent_success(
            track_objects(clip, scene, actions), actions, clip.camera, scene, self.episode.task
        ).success
        return success, (time.process_time() - began) / clip.time[-1]


@cache
def _model() -> InverseDynamics:
    return InverseDynamics()


def read_trial(name: str, episode: Episode, path: Path, folder: Path, cuts: dict[str, int | None]) -> Trial:
    clip = read_clip(path, episode.camera, read_image(folder / str(episode.first_frame)))
    return Trial(name, episode, clip, lambda copy, _: _model().extract(copy, episode.scene.robots), cuts)


def real_robot(data: Path, number: int) -> Trial:
    episode = load_suite("robowm-robot").episode("discard_trash", number)
    held = np.flatnonzero(logs.read_log(data / f"robowm/GT/{episode.stem}.json").opening < HOLDING)
    cuts = {BEFORE_MOVING: int(held[0]), BEFORE_RELEASE: int(held[-1])}
    return read_trial("real robot", episode, data / f"real_robot/{episode.stem}.mp4", data / "robowm", cuts)


def real_hand(data: Path, task: str, models: Path | None = None) -> Trial:
    take = hand_clips.open_take(data / "real_hand", data / "robowm", task, models)
    grasp, release = hand_clips.EVENTS[task][:2] if task in hand_clips.EVENTS else GENERATED[task]
    scene = take.episode.scene

    def extract(clip: Clip, frames: Array) -> Actions:
        return actions_from(take.keypoints[frames], clip, scene.robots, Surfaces.of(scene))

    name = "generated hand" if task in GENERATED else "real hand"
    return Trial(name, take.episode, take.clip, extract, {BEFORE_MOVING: grasp, BEFORE_RELEASE: release})
