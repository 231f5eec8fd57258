"""Videos that FFmpeg decodes: MP4, MOV, Matroska, WebM, AVI and raw streams."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import dropwhile
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import InputContainer
from av.video.reformatter import ColorTrc, VideoReformatter

from wmbench.core.geometry import Array
from wmbench.inputs.video import structure
from wmbench.inputs.video.error_messages import NO_END_MARK, damaged, truncated
from wmbench.inputs.video.readers.base import Video
from wmbench.inputs.video.readers.file_type import RAW_STREAMS
from wmbench.inputs.video.readers.orientation import Turn, tagged_turn
from wmbench.inputs.video.readers.packets import Survey, Track, survey
from wmbench.inputs.video.readers.timestamps import times_at_rate, times_from_stamps
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import check_pixels

CUT_SHORT = 0.25  # s; more than the last frame of a slow video lasts
# PyAV 18 fails on a tag that is not UTF-8 unless it is told otherwise. Later ones do not, and refuse to be told.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
_HDR = "The video is tagged as HDR and is read without tone mapping, so its colours are flat. Export it as SDR."


@dataclass
class _Decoded:
    """What one pass through the decoder shows."""

    codec: str
    size: tuple[int, int]  # as stored
    turn: Turn
    hdr: bool
    stamps: list[float | None] = field(default_factory=list)  # s, in the order shown
    kept: list[av.VideoFrame] = field(default_factory=list)  # all of them, or none


def open_container(path: Path, kind: str, fps: float | None, memory: int = 0) -> Video:
    """The checks run from the cheapest to the dearest, so that only a sound file is decoded.

    Frames that fit into `memory` bytes are kept as the decoder made them, which is usually half the size of RGB.
    """
    found, whole = _survey(path, kind)
    track = found.tracks[0]
    time = times_at_rate(path, len(track.stamps), fps) if kind in RAW_STREAMS else None
    decoded = _decode_once(path, kind, track, memory)
    if time is None:
        # AVI has no stamps. For these codecs FFmpeg's guess gives each frame the time of the next.
        guessed = kind == "avi" and decoded.codec in ("h264", "hevc") and len(track.stamps) == len(decoded.stamps)
        time = times_from_stamps(path, track.stamps if guessed else decoded.stamps, track.stamps)
    elif len(time) != len(decoded.stamps):
        raise damaged(path, f"{len(decoded.stamps)} of its {len(time)} frames decode")
    # Damage to an MP4's index looks just like an edit list, so frames that are left out are always mentioned.
    hidden = max(track.listed, track.packets) - max(len(track.stamps), len(time))
    doubts = {
        NO_END_MARK: not whole,
        f"The file hides {hidden} of its frames, as after trimming. They are left out, as in a player.": hidden > 0,
        f"The file holds {len(found.tracks)} videos. The first is read.": len(found.tracks) > 1,
        _HDR: decoded.hdr,
    }
    warnings = tuple(doubt for doubt, holds in doubts.items() if holds)
    frames = partial(_frames, path, kind, track.index, decoded.turn)
    frame_at = partial(_kept_frame, decoded.kept, VideoReformatter(), decoded.turn) if decoded.kept else None
    return Video(time, decoded.turn.size(*decoded.size), frames, warnings, frame_at)


def open_input(file: BinaryIO, kind: str) -> InputContainer:
    """Open a file of FFmpeg's format `kind`, whatever the encoding of its tags."""
    # With no protocol allowed, the demuxer cannot follow a reference to another file.
    return av.open(file, "r", format=kind, container_options={"protocol_whitelist": "none"}, **_ANY_TAGS)


@contextmanager
def _opened(path: Path, kind: str) -> Iterator[InputContainer]:
    try:
        with path.open("rb") as file, open_input(file, kind) as container:
            yield container
    except av.FFmpegError as error:
        raise damaged(path, f"it does not decode ({error.strerror})") from error


def _survey(path: Path, kind: str) -> tuple[Survey, bool]:
    """The packets, and whether the file is known to be whole."""
    try:
        with _opened(path, kind) as container:
            found = survey(path, container, kind)
    except RejectedError as error:
        if error.mode != "over_limit":
            structure.check(path, kind)  # a cut, if there is one, is the cause of the other fault
        raise
    outline = structure.check(path, kind)
    if not found.tracks:
        raise RejectedError(f"{path} holds no video stream. Export it again with its pictures.")
    if found.packets < outline.packets:
        raise damaged(path, f"only {found.packets} of its {outline.packets} frames can be found")
    if kind == "mov" and found.packets == found.tracks[0].packets:
        found.tracks[0].listed += outline.packets  # the header counts only the frames ahead of the first fragment
    if kind == "matroska" and not outline.whole and found.end < found.stated_end - CUT_SHORT:
        raise truncated(path, f"it ends after {found.end:.1f} s of its {found.stated_end:.1f} s")
    return found, outline.whole


def _decode(container: InputContainer, index: int) -> Iterator[av.VideoFrame]:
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


def _decode_once(path: Path, kind: str, track: Track, memory: int) -> _Decoded:
    decoded, one_packet_a_frame = None, True
    with _opened(path, kind) as container:
        for number, frame in enumerate(_decode(container, track.index)):
            if decoded is None:
                check_pixels(path, frame.width, frame.height)
                hdr = frame.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
                codec = container.streams[track.index].codec_context.name
                decoded = _Decoded(codec, (frame.width, frame.height), tagged_turn(path, frame), hdr)
                # Fields may have a packet each, and VP8 keeps hidden frames in packets of their own.
                one_packet_a_frame = not frame.interlaced_frame and codec != "vp8"
            if frame.is_corrupt:
                raise damaged(path, f"frame {number} decodes only in part")
            if (frame.width, frame.height) != decoded.size:
                raise RejectedError(f"{path} changes size part of the way through. Export it again at one size.")
            decoded.stamps.append(frame.time)
            if sum(plane.buffer_size for plane in frame.planes) * max(number + 1, len(track.stamps)) <= memory:
                decoded.kept.append(frame)
    if decoded and len(decoded.kept) < len(decoded.stamps):
        decoded.kept = []
    if decoded is None:
        raise RejectedError(f"{path} holds no frames. Export it again as a self-contained video.")
    if one_packet_a_frame and len(decoded.stamps) < len(track.stamps) - track.placeholders:
        raise damaged(path, f"{len(decoded.stamps)} of its {len(track.stamps)} frames decode")
    return decoded


def _frames(path: Path, kind: str, index: int, turn: Turn) -> Iterator[Array]:
    converter = VideoReformatter()
    with _opened(path, kind) as container:
        for frame in _decode(container, index):
            yield _rgb(frame, converter, turn)


def _kept_frame(frames: list[av.VideoFrame], converter: VideoReformatter, turn: Turn, index: int) -> Array:
    picture = _rgb(frames[index], converter, turn)
    return picture.copy() if frames[index].format.name == "rgb24" else picture  # else it would be the kept one


def _rgb(frame: av.VideoFrame, converter: VideoReformatter, turn: Turn) -> Array:
    return turn.apply(converter.reformat(frame, format="rgb24", threads=1).to_ndarray())
