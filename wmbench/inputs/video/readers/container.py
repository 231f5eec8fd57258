"""Videos that FFmpeg decodes: MP4, MOV, Matroska, WebM, AVI and raw streams."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, dropwhile
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorTrc, VideoReformatter

from wmbench.core.geometry import Array
from wmbench.inputs.video.error_messages import damaged
from wmbench.inputs.video.readers.base import Video, times_at_rate
from wmbench.inputs.video.readers.packets import RAW_STREAMS, open_path, read_track
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import check_pixels

SLANT = 0.01  # rad; a tag within this of a right angle means one


def open_container(path: Path, kind: str, fps: float | None, memory: int = 0) -> Video:
    """Check a video of FFmpeg's format `kind`: first its packets, so that only a sound file is decoded.

    Frames that fit into `memory` bytes are kept as the decoder made them, which is usually half the size of RGB.
    """
    track, warnings = read_track(path, kind)
    count, decode = len(track.stamps), partial(_decode, path, kind, track.index)
    time = times_at_rate(path, count, fps) if kind in RAW_STREAMS else None
    if (first := next(frames := decode(), None)) is None:
        raise RejectedError(f"{path} is truncated, or holds no frames. Export it again as a self-contained video.")
    check_pixels(path, first.width, first.height)
    stamps: list[float | None] = []  # s, in the order shown
    kept, room = [], memory // sum(plane.buffer_size for plane in first.planes)
    for frame in chain([first], frames):
        if frame.is_corrupt:
            raise damaged(path, f"frame {len(stamps)} decodes only in part")
        if (frame.width, frame.height) != (first.width, first.height):
            raise RejectedError(f"{path} changes size part of the way through. Export it again at one size.")
        stamps.append(frame.time)
        if max(len(stamps), count) <= room:
            kept.append(frame)
    # Fields may have a packet each, and VP8 keeps hidden frames in packets of their own.
    lost = len(stamps) < count - track.placeholders and not first.interlaced_frame and track.codec != "vp8"
    if lost or (time is not None and len(stamps) != count):
        raise damaged(path, f"{len(stamps)} of its {count} frames decode")
    if time is None:
        # AVI has no stamps. For these codecs FFmpeg's guess gives each frame the time of the next.
        guessed = kind == "avi" and track.codec in ("h264", "hevc") and len(stamps) == count
        time = _times_from_stamps(path, track.stamps if guessed else stamps, track.stamps)
    # Damage to an MP4's index looks just like an edit list, so frames that are left out are always mentioned.
    if (hidden := max(track.listed, track.packets) - max(count, len(time))) > 0:
        warnings += [f"The file hides {hidden} of its frames, as after trimming. They are left out, as in a player."]
    if first.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67):
        flat = "The video is tagged as HDR and is read without tone mapping, so its colours are flat. Export it as SDR."
        warnings.append(flat)
    convert = partial(_make_converter, path, first)
    to_rgb = convert()
    frame_at = (lambda index: to_rgb(kept[index])) if len(kept) == len(stamps) else None
    return Video(time, to_rgb(first).shape[1::-1], lambda: map(convert(), decode()), tuple(warnings), frame_at)


def _decode(path: Path, kind: str, index: int) -> Iterator[av.VideoFrame]:
    with open_path(path, kind) as container:
        stream = container.streams[index]
        assert isinstance(stream, av.VideoStream)
        # Decoders paper over damage unless told otherwise, and what they notice depends on the number of threads.
        stream.codec_context.thread_count = 1
        # That of H.264 marks the frames that it patched up. Told to stop, it would also stop at a garbled note (SEI).
        if stream.codec_context.name != "h264":
            stream.codec_context.options = {"err_detect": "crccheck+explode"}
        packets = container.demux(stream)
        if stream.codec_context.name == "hevc":  # what a trim left ahead of the first key frame would count as damage
            packets = dropwhile(lambda packet: not packet.is_keyframe, packets)
        for packet in packets:
            yield from stream.decode(packet)


def _times_from_stamps(path: Path, shown: Sequence[float | None], stored: Sequence[float | None]) -> Array:
    """Time the frames by their stamps in the order shown, or else by those of the packets in the order stored.

    AVI, and anything that was wrapped around a raw stream, only counts its packets. B-frames then come out of the
    decoder in the right order, but with each other's stamps.
    """
    for stamps in (shown, stored):
        time = np.array(stamps, dtype=float)
        if len(time) == len(shown) and np.isfinite(time).all() and np.all(np.diff(time) > 0):
            return time - time[0]
    raise RejectedError(f"{path} has missing or repeated timestamps. Export it again as MP4.")


def _make_converter(path: Path, first: av.VideoFrame) -> Callable[[av.VideoFrame], Array]:
    """Make the function that gives a frame as RGB, turned and flipped as the `first` one is tagged to be."""
    # The stored pixel (x, y) is shown at (a x + c y, b x + d y). The tag's angle alone cannot tell a flip from a turn.
    tag = first.side_data.get("DISPLAYMATRIX")
    (a, b), (c, d) = (np.eye(3) if tag is None else np.frombuffer(bytes(tag), np.int32).reshape(3, 3))[:2, :2].tolist()
    straight, across = abs(a) + abs(d), abs(b) + abs(c)
    if min(straight, across) > SLANT * max(straight, across):
        raise RejectedError(f"{path} is tagged to be shown turned by {first.rotation} degrees. Export it upright.")
    step_x, step_y = (-1 if factor < 0 else 1 for factor in ((c, b) if across > straight else (a, d)))
    reformatter = VideoReformatter()

    def convert(frame: av.VideoFrame) -> Array:
        image = reformatter.reformat(frame, format="rgb24", threads=1).to_ndarray()
        image = (image.swapaxes(0, 1) if across > straight else image)[::step_y, ::step_x]
        return image.copy() if frame.format.name == "rgb24" else np.ascontiguousarray(image)  # never the frame's own

    return convert
