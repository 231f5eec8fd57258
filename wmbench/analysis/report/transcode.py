"""Small copies of the scored videos, which any browser plays and whose clock is the video's own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from wmbench.core.geometry import Array
from wmbench.inputs.video.decode import open_video
from wmbench.inputs.video.downscale import downscale
from wmbench.inputs.video.encode import set_format, to_yuv
from wmbench.inputs.video.panels import Panel, crop_video
from wmbench.scoring.results.source_video import read_shot
from wmbench.utils.files import replacing

LONGER_SIDE, THUMBNAIL_SIDE = 640, 192  # px
THUMBNAIL_AT = 0.6  # of the frames; by then the arm is at work
TICK = Fraction(1, 1000)  # s
# Frequent key frames and no reordering keep seeking quick. The clips, not their frames, are shared among threads.
_H264 = {"crf": "27", "preset": "veryfast", "g": "24", "bf": "0", "threads": "1"}


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    fps: float | None
    still_times: Array | None  # of the scored frames, if the camera is known to stand still in them
    panel: Panel | None = None

    def frames(self) -> tuple[Array, Iterator[Array]]:
        """Return the scored frames' times, and the frames, stabilised. Raises `RejectedError`."""
        if self.still_times is not None:  # following the background again would take longer than all the rest
            video = crop_video(open_video(self.path, self.fps, keep=True), self.panel)
            kept = np.flatnonzero(np.isin(video.time, self.still_times))
            if len(kept) == len(self.still_times):
                return self.still_times, video.pick(kept.tolist())
        shot = read_shot(self.path, self.fps, self.panel)
        return shot.time, shot.frames()


def write_clip(source: Source, clip: Path, thumbnail: Path) -> None:
    """Write a thumbnail and then, atomically, the clip."""
    time, frames = source.frames()
    ticks = _ticks(time)
    with replacing(clip) as temporary, av.open(str(temporary), "w", "mp4", {"movflags": "faststart"}) as container:
        stream = container.add_stream("libx264", options=_H264, time_base=TICK)
        codec = stream.codec_context
        for index, (tick, frame) in enumerate(zip(ticks, frames, strict=True)):
            small = _shrink_to(frame, LONGER_SIDE)
            if index == 0:
                set_format(codec, small)
                codec.time_base = TICK
            if index == int(THUMBNAIL_AT * len(ticks)):
                picture = cv2.cvtColor(_shrink_to(small, THUMBNAIL_SIDE), cv2.COLOR_RGB2BGR)
                thumbnail.write_bytes(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes())
            encoded = to_yuv(small)
            encoded.pts, encoded.time_base = tick, TICK
            container.mux(stream.encode(encoded))
        container.mux(stream.encode())


def _ticks(time: Array) -> list[int]:
    """Return increasing ticks from 0: after a fade-in, the first frame is held so that the clock is not shifted."""
    ticks = np.floor(time / float(TICK)).astype(int)
    ticks[0] = 0
    steps = np.arange(len(ticks))
    return (np.maximum.accumulate(ticks - steps) + steps).tolist()


def _shrink_to(frame: Array, side: int) -> Array:
    size = np.array(frame.shape[1::-1])
    return downscale(frame, np.maximum(2 * np.round(size * min(1, side / size.max()) / 2), 2).astype(int))
