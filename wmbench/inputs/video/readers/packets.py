"""Going through a container's packets without decoding them, which is quick enough to refuse a long video."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from wmbench.inputs.video.error_messages import damaged, short_of
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import LONGEST_DURATION, check_duration, check_frame_count, check_pixels

# An MP4's index also lists frames that an edit list hides. Nearer the limit, the stamps of those shown decide.
SURELY_TOO_LONG = 2 * LONGEST_DURATION  # s
PLACEHOLDER = 16  # bytes; an MPEG-4 packet up to this size may say only that the picture stays
_PICTURES = Disposition.attached_pic | Disposition.timed_thumbnails


@dataclass
class Track:
    """The packets of one video stream that should each give a frame."""

    index: int
    listed: int  # how many frames the header counts, or 0
    stamps: list[float | None] = field(default_factory=list)  # s, in the order stored
    placeholders: int = 0  # how many of those need not
    packets: int = 0  # with those that only lead up to the first frame
    start: float | None = None  # s; the first key frame's stamp
    started: bool = False


@dataclass(frozen=True)
class Survey:
    tracks: list[Track]  # those that move, or else all
    packets: int  # of all video streams
    end: float  # s; of the longest stream, sound included
    stated_end: float  # s; the same by the header, or 0


def survey(path: Path, container: InputContainer, kind: str) -> Survey:
    streams = [stream for stream in container.streams.video if not stream.disposition & _PICTURES]
    if streams and streams[0].codec_context is None:
        raise RejectedError(f"{path} uses a codec that cannot be decoded. Export it as H.264.")
    streams = [stream for stream in streams if stream.codec_context is not None]
    for stream in streams:
        _check_header(path, stream, kind)
    # The count in an AVI header includes the gaps between frames.
    tracks = {stream.index: Track(stream.index, stream.frames if kind == "mov" else 0) for stream in streams}
    packets, end = 0, 0.0
    for packet in container.demux():
        if not packet.size:
            continue
        packets += packet.stream.type == "video"
        ticks = packet.dts if kind == "avi" else packet.pts
        tick = float(packet.time_base or 0)
        end = max(end, ((ticks or 0) + (packet.duration or 0)) * tick)
        if track := tracks.get(packet.stream_index):
            _add(path, track, packet, None if ticks is None else ticks * tick)
    moving = [track for track in tracks.values() if len(track.stamps) > 1]
    return Survey(moving or list(tracks.values()), packets, end, (container.duration or 0) / av.time_base)


def _check_header(path: Path, stream: av.VideoStream, kind: str) -> None:
    check_pixels(path, stream.codec_context.width, stream.codec_context.height)
    # The length in a Matroska or AVI header may be that of the sound, include a late start, or be a placeholder.
    if kind != "mov" or len(stream.index_entries) < 2:
        return
    first, last, size = stream.index_entries[0], stream.index_entries[-1], path.stat().st_size
    seconds = float((last.timestamp - first.timestamp) * (stream.time_base or 0))
    if seconds > SURELY_TOO_LONG:
        check_duration(path, seconds)
    check_frame_count(path, len(stream.index_entries))
    if last.pos + last.size > size:
        raise short_of(path, size, last.pos + last.size)


def _add(path: Path, track: Track, packet: av.Packet, stamp: float | None) -> None:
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
    track.placeholders += packet.size <= PLACEHOLDER and packet.stream.codec_context.name == "mpeg4"
    if stamp is not None and track.stamps[0] is not None:
        check_duration(path, round(stamp - track.stamps[0], 6), so_far=True)
