"""A container's packets, held against its header. Without decoding, this is quick enough to refuse a long video."""

from __future__ import annotations

import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import av
import av.logging
import numpy as np
from av.container import InputContainer
from av.stream import Disposition, Stream

from wmbench.inputs.video.error_messages import NO_END_MARK, damaged, truncated
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import LONGEST_DURATION, check_duration, check_frame_count, check_pixels

RAW_STREAMS = ("h264", "hevc", "m4v")
CUT_SHORT = 0.25  # s; more than the last frame of a slow video lasts
GAP = 1.5  # times the usual step between frames; a longer one has room for a frame that was lost
UNSTATED_FRAMES = 2**30  # what an AVI's header counts if its writer could not go back to it
PLACEHOLDER = 16  # bytes; an MPEG-4 packet up to this size may say only that the picture stays
# Allowed any format or protocol, FFmpeg would also open the files and URLs that a playlist or a movie refers to.
_ALLOWED = {"format_whitelist": ",".join(("mov", "matroska", "avi", *RAW_STREAMS)), "protocol_whitelist": "none"}
# PyAV 18 fails on a tag that is not UTF-8 unless it is told otherwise. Later ones do not, and refuse to be told.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
_PICTURES = Disposition.attached_pic | Disposition.timed_thumbnails
_AVI_ENTRY = re.compile(rb"\d\d(dc|db|wb)")  # of its index
_DURATION = re.compile(r"00:(\d\d):(\d\d\.\d+)")
_LOGGING = threading.Lock()


@dataclass
class Track:
    """The packets of one video stream that should each give a frame."""

    index: int
    codec: str
    listed: int  # how many frames the header of an MP4 counts, or 0
    stamps: list[float | None] = field(default_factory=list)  # s, in the order stored
    placeholders: int = 0  # how many of those need not
    packets: int = 0  # with those that only lead up to the first frame
    start: float | None = None  # s; the first key frame's stamp
    started: bool = False


def open_input(file: BinaryIO, kind: str | None = None, **options: str) -> InputContainer:
    """Open a file of FFmpeg's format `kind`, or of any format that wmbench reads."""
    return av.open(file, "r", format=kind, container_options=_ALLOWED | options, **_ANY_TAGS)


@contextmanager
def open_path(path: Path, kind: str) -> Iterator[InputContainer]:
    """Open a video, and reject it if FFmpeg fails on it within the block."""
    try:
        with path.open("rb") as file, open_input(file, kind) as container:
            yield container
    except av.FFmpegError as error:
        raise damaged(path, f"it does not decode ({error.strerror})") from error


def read_track(path: Path, kind: str) -> tuple[Track, list[str]]:
    """Return the first video stream that moves, and any warnings. Reject a file that lacks a part."""
    with _reject_skips(path) if kind == "matroska" else nullcontext(), open_path(path, kind) as container:
        _check_header(path, container, kind)
        streams = [one for one in container.streams.video if one.codec_context and not one.disposition & _PICTURES]
        tracks = {one.index: Track(one.index, one.codec_context.name, one.frames * (kind == "mov")) for one in streams}
        ends = defaultdict[int, float](float)  # s, by stream
        for packet in filter(lambda packet: packet.size, container.demux()):
            ticks, tick = packet.dts if kind == "avi" else packet.pts, float(packet.time_base or 0)
            ends[packet.stream_index] = max(ends[packet.stream_index], ((ticks or 0) + (packet.duration or 0)) * tick)
            if packet.stream_index in tracks:
                _add_packet(path, tracks[packet.stream_index], packet, None if ticks is None else ticks * tick)
        moving = [track for track in tracks.values() if len(track.stamps) > 1] or list(tracks.values())
        if not moving:
            raise RejectedError(f"{path} is truncated, or has no video stream in a known codec. Export it as H.264.")
        if kind == "avi":
            warnings = _check_avi(path, container.streams[moving[0].index], moving[0])
        else:
            check = {"mov": _check_mp4, "matroska": _check_matroska}.get(kind)
            warnings = check(path, container, moving[0], ends) if check else [NO_END_MARK]
    return moving[0], warnings + [f"The file holds {len(moving)} videos. The first is read."] * (len(moving) > 1)


@contextmanager
def _reject_skips(path: Path) -> Iterator[None]:
    """Reject a Matroska file that FFmpeg logs an error about. That is its only sign of a cut or a skipped part."""
    with _LOGGING, av.logging.Capture() as log:
        level, skip_repeated = av.logging.get_level(), av.logging.get_skip_repeated()
        av.logging.set_level(av.logging.ERROR)
        av.logging.set_skip_repeated(False)
        try:
            yield
        finally:
            av.logging.set_level(level)
            av.logging.set_skip_repeated(skip_repeated)
    if errors := [message for _, name, message in log if name.startswith("matroska") and "Duplicate" not in message]:
        raise damaged(path, " ".join(errors[0].split()))


def _check_header(path: Path, container: InputContainer, kind: str) -> None:
    for video in container.streams.video:
        if video.codec_context and not video.disposition & _PICTURES:
            check_pixels(path, video.codec_context.width, video.codec_context.height)
    for stream in container.streams if kind == "mov" else ():
        if len(index := stream.index_entries) > 1:
            seconds = float((index[-1].timestamp - index[0].timestamp) * (stream.time_base or 0))
            # The index also lists frames that an edit list hides. Nearer the limit, the stamps of those shown decide.
            if stream.type == "video" and seconds > 2 * LONGEST_DURATION:
                check_duration(path, seconds)
            if (needed := _last_byte(stream)) > (size := path.stat().st_size):
                raise truncated(path, f"it ends after {size:,} of at least {needed:,} bytes")


def _check_avi(path: Path, stream: Stream, track: Track) -> list[str]:
    """Reject an AVI that has fewer frames than its header counts. Return any warning."""
    if not 0 < stream.frames < UNSTATED_FRAMES:
        return [NO_END_MARK]
    # The count includes gaps between frames and after the last. The closing index, if whole, lists only the frames.
    reached = round((track.stamps[-1] or 0) / (stream.time_base or 1)) + 1 if track.stamps else 0
    content = np.memmap(path, mode="r")
    closed = 8 + int.from_bytes(content[4:8], "little") <= len(content) and _AVI_ENTRY.match(bytes(content[-16:]))
    if reached < stream.frames and not (closed and track.packets >= len(stream.index_entries)):
        raise damaged(path, f"it holds {reached} of its {stream.frames} frames")
    return []


def _check_matroska(path: Path, container: InputContainer, track: Track, ends: dict[int, float]) -> list[str]:
    """Reject a Matroska file that is shorter than its video's tag or its header says. Return any warnings."""
    end, stated = max(ends.values(), default=0.0), (container.duration or 0) / av.time_base  # sound included
    if own := _DURATION.fullmatch(container.streams[track.index].metadata.get("DURATION", "")):
        end, stated = ends[track.index], 60 * int(own[1]) + float(own[2])
    return _check_duration_and_gaps(path, track, end, stated, closed=stated > 0)


def _check_mp4(path: Path, container: InputContainer, track: Track, ends: dict[int, float]) -> list[str]:
    """Check the length of an MP4 in fragments. Any other has an index of all its frames, which they were read by."""
    if track.packets <= track.listed and "iso6" not in container.metadata.get("compatible_brands", ""):
        return []
    # The closing index ends in its own size. A last fragment that FFmpeg has skipped lies between it and the packets.
    tail = np.memmap(path, mode="r")[max(map(_last_byte, container.streams)) :]
    closed = bytes(tail[-12:-8]) == b"mfro" and len(tail) <= int.from_bytes(tail[-4:])
    end, stated = max(ends.values(), default=0.0), (container.duration or 0) / av.time_base
    return _check_duration_and_gaps(path, track, end, stated, closed)


def _check_duration_and_gaps(path: Path, track: Track, end: float, stated: float, closed: bool) -> list[str]:
    if end < stated - CUT_SHORT:
        raise truncated(path, f"it ends after {end:.1f} s of its {stated:.1f} s")
    warnings = [] if closed else [NO_END_MARK]
    if len(steps := np.diff(np.sort(np.array(track.stamps, float)))) and steps.max() > GAP * np.median(steps):
        warnings.append(f"The file has no frame for {steps.max():.2f} s. Unless its rate varies, it is damaged.")
    return warnings


def _last_byte(stream: Stream) -> int:
    """Find where the last packet in a stream's index ends."""
    return stream.index_entries[-1].pos + stream.index_entries[-1].size if len(stream.index_entries) else 0


def _add_packet(path: Path, track: Track, packet: av.Packet, stamp: float | None) -> None:
    track.packets += 1
    check_frame_count(path, track.packets)
    if packet.is_corrupt:
        raise damaged(path, f"frame {track.packets - 1} is incomplete")
    if packet.is_keyframe and not track.started:
        track.start, track.started = stamp, True
    # A video that was trimmed without encoding it again keeps packets that no player shows: those that its edit
    # list hides, and those ahead of its first key frame.
    early = not track.started
    if track.start is not None:
        early = len(track.stamps) == 1 if stamp is None else stamp < track.start  # Matroska drops stamps below zero
    if packet.is_discard or early:
        return
    track.stamps.append(stamp)
    track.placeholders += packet.size <= PLACEHOLDER and track.codec == "mpeg4"
    if stamp is not None and track.stamps[0] is not None:
        check_duration(path, round(stamp - track.stamps[0], 6), so_far=True)
