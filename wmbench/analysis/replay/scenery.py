"""Drawing a replay's simulation where its video was taken: in the room, over the first frame, or among Gaussians."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import cv2
import mujoco
import numpy as np

from wmbench.analysis.replay.playback import Playback
from wmbench.analysis.replay.rtx import rtx_film
from wmbench.analysis.replay.source_video import pick_pictures
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.inputs.suite.look import PLAIN
from wmbench.render.cycles.program import Quality
from wmbench.render.cycles.tracer import Tracer
from wmbench.render.flat import FlatStudio
from wmbench.render.gl import find_backend
from wmbench.render.photo.backdrop import DISTINCT, clear_photo, is_alike
from wmbench.render.photo.hands import Hands
from wmbench.render.splats import can_draw
from wmbench.render.splats.composite import Location
from wmbench.render.studio.opengl import device
from wmbench.render.studio.renderer import Studio
from wmbench.render.studio.room import Setup, draw_backdrop
from wmbench.sim.physx.backends import ISAAC_SIM
from wmbench.utils.errors import WmbenchError

LATER_FRAMES = 6  # that tell what moves in a video
AT_THE_START = 0.3  # s; a hand that is found this early is taken to be in the first frame


@contextmanager
def film(
    playback: Playback, camera: Camera, samples: Sequence[int], trace: Quality | None = None
) -> Iterator[tuple[str, Iterator[Array]]]:
    """Yield the renderer's name, and its picture of each of the rollout's `samples`."""
    rollout, captured = playback.rollout, playback.looks and can_draw()
    if not (captured or trace) and playback.selected.setup.engine == ISAAC_SIM.engine and ISAAC_SIM.installed():
        with rtx_film(rollout, camera, samples) as filmed:
            yield filmed
        return
    name, studio = ("cycles", _open_tracer(playback, camera, trace)) if trace else _open_studio(playback, camera)

    @lru_cache(maxsize=1)
    def draw(sample: int) -> Array:
        joints, openings, poses, points = rollout.state(sample)
        return studio.draw(poses, points, arms=list(zip(joints, openings, strict=True)))

    yield name, map(draw, samples)


def _open_studio(playback: Playback, camera: Camera) -> tuple[str, Studio | FlatStudio | Location]:
    scene = playback.rollout.scene
    if playback.looks and can_draw():
        return "splats", Location(scene, camera, playback.looks, fine=True)
    photo, gl = _first_frame(playback, camera), _has_gl()
    if photo is not None and gl and is_alike(photo, draw_backdrop(Setup.of(scene.table, camera, scene.robots, True))):
        photo = None
    if photo is not None:
        hands = _find_hands(playback, camera, photo) if _shows_hands(playback) else None
        photo, scene = clear_photo(photo, scene, camera, hands)
        if hands and not playback.footage.shot:  # only a video tells where the hands are
            photo = None
    if gl:
        return "gl", Studio(scene, camera, photo=photo, fine=True)
    return "software", FlatStudio(scene, camera, photo)


def _open_tracer(playback: Playback, camera: Camera, quality: Quality) -> Tracer:
    """Open a tracer in the episode's room, or in the usual one if its suite is not at hand."""
    suite, selected = playback.own_suite, playback.selected
    look = suite.episode(selected.task, selected.episode).look if suite else PLAIN
    return Tracer(playback.rollout.scene, camera, look=look, quality=quality)


def _has_gl() -> bool:
    try:
        return bool(find_backend() and device())
    except (WmbenchError, mujoco.FatalError):
        return False


def _first_frame(playback: Playback, camera: Camera) -> Array | None:
    """Read the video's first frame or else the suite's, as `camera` sees it."""
    if shot := playback.footage.shot:
        return next(pick_pictures(shot, shot.time[:1], camera))
    if (frame := playback.suite_frame) is None:
        return None
    own = playback.selected.setup.camera
    scale = camera.fx / own.fx
    frame = cv2.resize(frame, (round(own.width * scale), round(own.height * scale)), interpolation=cv2.INTER_AREA)
    warp = camera.matrix @ np.linalg.inv(own.resized(*frame.shape[1::-1]).matrix)
    return cv2.warpAffine(frame, warp[:2], (camera.width, camera.height), borderMode=cv2.BORDER_REPLICATE)


def _shows_hands(playback: Playback) -> bool:
    evidence, run = playback.selected.files.evidence, playback.selected.run
    if evidence and evidence.trace:
        return evidence.trace.subject == "hand"
    if playback.own_suite:
        return playback.own_suite.actor == "hand"
    return bool(run and run.info["settings"].get("extractor") == "retarget")


def _find_hands(playback: Playback, camera: Camera, photo: Array) -> Hands:
    evidence, shot = playback.selected.files.evidence, playback.footage.shot
    if not (shot and evidence and (trace := evidence.trace)):
        return Hands(np.empty((0, 0, 2)), np.empty((0, 2), int), np.zeros(photo.shape[:2], bool))
    early = trace.keypoints[: max(1, np.searchsorted(trace.time, shot.time[0] + AT_THE_START))]
    first = np.isfinite(early).all(axis=(2, 3)).argmax(axis=0)
    keypoints = early[first, np.arange(len(first))] * camera.width / evidence.camera.width
    later = pick_pictures(shot, np.linspace(shot.time[0], shot.time[-1], LATER_FRAMES + 1)[1:], camera)
    changed = np.any([cv2.absdiff(frame, photo).max(axis=-1) > DISTINCT for frame in later], axis=0)
    return Hands(keypoints, trace.bones, changed)
