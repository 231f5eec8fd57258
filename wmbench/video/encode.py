"""Writing videos and still images."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import av
import cv2

from wmbench.files import replacing
from wmbench.geometry import Array

_INDEX_FIRST = {"movflags": "faststart"}  # so that a browser can play an MP4 before it has all of it


def write_video(
    path: Path, frames: Iterable[Array], fps: int, quality: int = 20, comment: str | None = None, keyframes: int = 0
) -> None:
    """Write RGB frames of even size as H.264.

    A lower `quality` number is a better picture. With `keyframes`, whole pictures are at most that many frames apart.
    """
    options = {"crf": str(quality), "preset": "fast"} | ({"g": str(keyframes)} if keyframes else {})
    with replacing(path) as temporary, av.open(str(temporary), "w", options=_INDEX_FIRST) as container:
        if comment:
            container.metadata["comment"] = comment
        stream = container.add_stream("libx264", rate=fps, options=options)
        codec = stream.codec_context
        for index, frame in enumerate(frames):
            if index == 0:
                codec.height, codec.width = frame.shape[:2]
                codec.pix_fmt = "yuv420p"
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        container.mux(stream.encode())


def encode_png(image: Array) -> bytes:
    """An RGB image as the content of a PNG file."""
    return cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1].tobytes()
