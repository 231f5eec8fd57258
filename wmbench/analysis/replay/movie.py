"""The video and the simulation side by side, as an MP4."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from wmbench.analysis.replay.caption import BACKGROUND, caption_at, draw_caption, draw_heading
from wmbench.analysis.replay.playback import Playback
from wmbench.analysis.replay.rtx import rtx_film
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.rollout import Rollout
from wmbench.inputs.video.encode import write_video
from wmbench.inputs.video.first_shot import Shot
from wmbench.render.renderer import open_renderer
from wmbench.render.splats import can_draw
from wmbench.render.splats.composite import Location
from wmbench.render.splats.scene_splats import Looks
from wmbench.render.visual_model import WALL
from wmbench.sim.physx.backends import ISAAC_SIM

PANEL = (800, 600)  # px; each picture is fitted into this
DEFAULT_FPS, LEAST_FPS, MOST_FPS = 25, 8, 30
MARK = "wmbench replay"  # the file's comment, by which a replay is told from a user's video


def write_movie(playback: Playback, path: Path, progress: Callable[[int, int], None] | None = None) -> str:
    """Write the MP4, and return the name of its renderer."""
    camera = panel_camera(playback.footage.camera)
    fps, times = frame_times(playback)
    shot, samples = playback.footage.shot, [playback.sample_at(time) for time in times]
    headings = ["Video", "Simulation"] if shot else [f"Simulation. {playback.footage.note}"]
    width = max(PANEL[0], len(headings) * camera.width)
    heading = np.hstack([draw_heading(text, width // len(headings)) for text in headings])

    rtx = playback.selected.setup.engine == ISAAC_SIM.engine and ISAAC_SIM.installed()
    film: Callable[..., Any] = rtx_film if rtx else _film
    if playback.looks and can_draw():
        film = partial(_film_with_splats, playback.looks)
    with film(playback.rollout, camera, samples) as (renderer, simulated):

        def frames() -> Iterator[Array]:
            pictures = _pictures(shot, times, camera) if shot else None
            for number, (time, drawn) in enumerate(zip(times, simulated, strict=True)):
                panels = [*([next(pictures)] if pictures else []), drawn]
                row = np.hstack([_pad(panel, width // len(panels)) for panel in panels])
                yield np.vstack([heading, row, draw_caption(caption_at(playback, time), width)])
                if progress:
                    progress(number + 1, len(times))

        write_video(path, frames(), fps, comment=MARK)
        return renderer


@contextmanager
def _film(rollout: Rollout, camera: Camera, samples: Sequence[int]) -> Iterator[tuple[str, Iterator[Array]]]:
    """Yield the renderer's name, and its picture of each sample."""
    wall = np.linspace(*WALL, camera.height).astype(np.uint8)[:, None]
    with open_renderer(rollout.scene, camera.width, camera.height) as renderer:
        drawn = (renderer.draw(camera, *rollout.state(sample)) for sample in samples)
        yield renderer.name, (np.where(mask[..., None], rgb, wall) for rgb, mask in drawn)


@contextmanager
def _film_with_splats(
    looks: Looks, rollout: Rollout, camera: Camera, samples: Sequence[int]
) -> Iterator[tuple[str, Iterator[Array]]]:
    location, states = Location(rollout.scene, camera, looks), (rollout.state(sample) for sample in samples)
    yield "splats", (location.draw(*rest, arms=list(zip(joints, gaps, strict=True))) for joints, gaps, *rest in states)


def panel_camera(camera: Camera) -> Camera:
    """Resize a camera to fit a panel, with the even sides that H.264 needs."""
    scale = min(PANEL[0] / camera.width, PANEL[1] / camera.height)
    return camera.resized(*(2 * max(1, round(side * scale / 2)) for side in (camera.width, camera.height)))


def frame_times(playback: Playback) -> tuple[int, Array]:
    """Return the frame rate, the video's own if that is a usual one, and each frame's time on the video's clock."""
    shot, (start, end) = playback.footage.shot, playback.span()
    rate = 1 / float(np.median(np.diff(shot.time))) if shot and len(shot.time) > 1 else DEFAULT_FPS
    fps = min(max(round(rate), LEAST_FPS), MOST_FPS)
    return fps, start + np.arange(math.ceil((end - start) * fps) + 1) / fps


def _pictures(shot: Shot, times: Array, camera: Camera) -> Iterator[Array]:
    """Yield the video's frame that is nearest to each of `times`."""
    indices, repeats = np.unique(np.searchsorted((shot.time[1:] + shot.time[:-1]) / 2, times), return_counts=True)
    for frame, count in zip(shot.pick(indices), repeats, strict=True):
        yield from [cv2.resize(frame, (camera.width, camera.height), interpolation=cv2.INTER_AREA)] * count


def _pad(picture: Array, width: int) -> Array:
    spare = width - picture.shape[1]
    return cv2.copyMakeBorder(picture, 0, 0, spare // 2, spare - spare // 2, cv2.BORDER_CONSTANT, value=BACKGROUND)
