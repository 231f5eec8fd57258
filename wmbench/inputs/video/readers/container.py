"""Videos that FFmpeg decodes: MP4, MOV, Matroska, WebM, AVI and raw streams."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, dropwhile
from pathlib import Path

import av
import numpy as np
from av.video import reformatter  # and not its names, which the PyAV 15 of LeRobot's evaluation lacks

from wmbench.core.geometry import Array
from wmbench.inputs.video.error_messages import damaged
from wmbench.inputs.video.readers.base import Video, times_at_rate
from wmbench.inputs.video.readers.packets import RAW_STREAMS, open_path, read_track
from wmbench.inputs.video.readers.planes import Converter
from wmbench.inputs.video.readers.store import FrameStore
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import check_pixels


def open_container(path: Path, kind: str, fps: float | None, store: FrameStore | None = None) -> Video:
    """Check a video of FFmpeg's format `kind`: first its packets, so that only a sound file is decoded.

    Its frames are kept in the `store`, if they fit.
    """
    track, warnings = read_track(path, kind)
    count, decode = len(track.stamps), partial(_decode, path, kind, track.index)
    time = times_at_rate(path, count, fps) if kind in RAW_STREAMS else None
    if (first := next(frames := decode(), None)) is None:
        raise RejectedError(f"{path} is truncated, or holds no frames. Export it again as a self-contained video.")
    check_pixels(path, first.width, first.height)
    stamps: list[float | None] = []  # s, in the order shown
    converter, alike = Converter(path, first), True
    for frame in chain([first], frames):
        if frame.is_corrupt:
            raise damaged(path, f"frame {len(stamps)} decodes only in part")
        if (frame.width, frame.height) != (first.width, first.height):
            raise RejectedError(f"{path} changes size part of the way through. Export it again at one size.")
        stamps.append(frame.time)
        alike = alike and converter.fits(frame)
        if store and store.whole and alike:
            store.add(converter.pack(frame), count)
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
    if first.color_trc in (reformatter.ColorTrc.SMPTE2084, reformatter.ColorTrc.ARIB_STD_B67):
        flat = "The video is tagged as HDR and is read without tone mapping, so its colours are flat. Export it as SDR."
        warnings.append(flat)
    video = Video(time, converter.size, lambda: map(converter.to_rgb, decode()), tuple(warnings))
    if converter.planar and alike:
        video = replace(
            video,
            lumas=lambda size: converter.greys(decode(), size),
        )
    if not (store and store.whole and alike):
        return video
    indices = range(len(time))
    lumas = video.lumas and (lambda size: (converter.grey(store.get(index), size) for index in indices))
    return replace(video, frame_at=lambda index: converter.unpack(store.get(index)), lumas=lumas)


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
