"""Writing videos and still images."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2
from av.video import reformatter  # and not all its names, which the PyAV 15 of LeRobot's evaluation lacks
from av.video.codeccontext import VideoCodecContext
from av.video.reformatter import ColorRange

from wmbench.core.geometry import Array
from wmbench.utils.files import replacing

_INDEX_FIRST = {"movflags": "faststart"}  # so that a browser can play an MP4 before it has all of it
_BT601 = 6  # FFmpeg's AVCOL_SPC_SMPTE170M


def write_video(
    path: Path,
    frames: Iterable[Array],
    fps: int | Fraction,
    quality: int = 20,
    comment: str | None = None,
    keyframes: int = 0,
) -> None:
    """Write RGB frames of even size as H.264.

    A lower `quality` number is a better picture. With `keyframes`, whole pictures are at most that many frames apart.
    """
    options = {"crf": str(quality), "preset": "fast"} | ({"g": str(keyframes)} if keyframes else {})
    with replacing(path) as temporary, av.open(str(temporary), "w", options=_INDEX_FIRST) as container:
        if comment:
            container.metadata["comment"] = comment
        stream = container.add_stream("libx264", rate=fps, options=options)
        for index, frame in enumerate(frames):
            if index == 0:
                set_format(stream.codec_context, frame)
            container.mux(stream.encode(to_yuv(frame)))
        container.mux(stream.encode())


def set_format(codec: VideoCodecContext, frame: Array) -> None:
    """Give an encoder the size of `frame`, and tag its stream with the colours that `to_yuv` makes."""
    codec.height, codec.width = frame.shape[:2]
    codec.pix_fmt, codec.colorspace, codec.color_range = "yuv420p", _BT601, ColorRange.MPEG
    codec.color_primaries = reformatter.ColorPrimaries.BT709
    codec.color_trc = reformatter.ColorTrc.IEC61966_2_1  # with those primaries, sRGB


def to_yuv(frame: Array) -> av.VideoFrame:
    """Convert an RGB frame with the BT.601 matrix, which the data loaders that ignore tags assume too."""
    picture = av.VideoFrame.from_ndarray(frame, format="rgb24")
    return picture.reformat(format="yuv420p", dst_colorspace="ITU601", dst_color_range="MPEG", threads=1)


def encode_png(image: Array) -> bytes:
    """Encode an RGB image as the content of a PNG file."""
    return cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1].tobytes()
