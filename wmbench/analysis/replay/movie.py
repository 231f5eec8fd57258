"""The video and the simulation side by side, as an MP4."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from wmbench.analysis.replay import MARK
from wmbench.analysis.replay.caption import BACKGROUND, caption_at, draw_caption, draw_heading
from wmbench.analysis.replay.playback import Playback
from wmbench.analysis.replay.scenery import film
from wmbench.analysis.replay.source_video import fit_camera, pick_pictures
from wmbench.core.geometry import Array
from wmbench.inputs.video.encode import write_video
from wmbench.render.cycles.program import Quality

PANEL = (800, 600)  # px; each picture is fitted into this
DEFAULT_FPS, LEAST_FPS, MOST_FPS = 25, 8, 30


def write_movie(
    playback: Playback,
    path: Path,
    caption: str | bool = True,
    progress: Callable[[int, int], None] | None = None,
    trace: Quality | None = None,
) -> str:
    """Write the MP4, and return the name of its renderer."""
    camera = fit_camera(playback.footage.camera, PANEL)
    fps, times = frame_times(playback)
    shot, samples = playback.footage.shot, [playback.sample_at(time) for time in times]
    headings = ["Video", "Simulation"] if shot else [f"Simulation. {playback.footage.note}"]
    width = max(PANEL[0], len(headings) * camera.width)
    heading = np.hstack([draw_heading(text, width // len(headings)) for text in headings])

    title = caption if isinstance(caption, str) else None
    with film(playback, camera, samples, trace) as (renderer, simulated):

        def frames() -> Iterator[Array]:
            pictures = pick_pictures(shot, times, camera) if shot else None
            for number, (time, drawn) in enumerate(zip(times, simulated, strict=True)):
                panels = [*([next(pictures)] if pictures else []), drawn]
                row = np.hstack([_pad(panel, width // len(panels)) for panel in panels])
                below = [draw_caption(caption_at(playback, time, title), width)] if caption else []
                yield np.vstack([heading, row, *below])
                if progress:
                    progress(number + 1, len(times))

        write_video(path, frames(), fps, comment=MARK)
        return renderer


def frame_times(playback: Playback) -> tuple[int, Array]:
    """Return the frame rate, the video's own if that is a usual one, and each frame's time on the video's clock."""
    shot, (start, end) = playback.footage.shot, playback.span()
    rate = 1 / float(np.median(np.diff(shot.time))) if shot and len(shot.time) > 1 else DEFAULT_FPS
    fps = min(max(round(rate), LEAST_FPS), MOST_FPS)
    return fps, start + np.arange(math.ceil((end - start) * fps) + 1) / fps


def _pad(picture: Array, width: int) -> Array:
    spare = width - picture.shape[1]
    return cv2.copyMakeBorder(picture, 0, 0, spare // 2, spare - spare // 2, cv2.BORDER_CONSTANT, value=BACKGROUND)
