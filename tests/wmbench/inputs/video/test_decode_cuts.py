"""A file that lacks a part is never read as if it were whole."""

import re

import av
import numpy as np
import pytest

from wmbench.inputs.video.decode import open_video
from wmbench.inputs.video.error_messages import NO_END_MARK
from wmbench.utils.errors import RejectedError

from .formats import COUNT, FORMATS, FRAGMENTS, RATE, SIZED, STREAMED, encode, forget_segment_size, packet_edges

CLUSTER = bytes.fromhex("1f43b675")


def cuts(path, name):
    """The file cut at random, at the edges of packets, and where each box, cluster or chunk starts."""
    content, rng = path.read_bytes(), np.random.default_rng(0)
    edges = [] if name == "npy" or "webp" in name else packet_edges(path)
    offsets = {*rng.integers(1, len(content), 30).tolist(), *rng.permutation(edges)[:30].tolist(), len(content) - 1}
    offsets |= {found.start() - 4 for found in re.finditer(b"moov|mdat|moof|sidx|mfra", content)}
    offsets |= {found.start() for found in re.finditer(CLUSTER + b"|ANMF|00dc|idx1", content)}
    for offset in sorted(offsets - {0, len(content)}):
        path.write_bytes(content[:offset])
        yield offset


def outcome(path):
    try:
        return open_video(path, RATE)
    except RejectedError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
        return str(error).removeprefix(str(path))


@pytest.mark.parametrize("name", SIZED)
def test_every_cut_of_a_file_that_marks_its_end_is_called_truncated_or_loses_no_frame(tmp_path, name):
    path = SIZED[name](tmp_path / "v")
    whole = open_video(path, RATE)
    frames = list(whole.frames())
    for offset in cuts(path, name):
        if isinstance(result := outcome(path), str):
            assert result.startswith(" is truncated"), offset
        else:  # only an index or a tag is gone
            assert np.array_equal(result.time, whole.time) and np.array_equal(list(result.frames()), frames), offset


@pytest.mark.parametrize("name", STREAMED)
def test_every_cut_of_a_stream_is_rejected_or_warned_of(tmp_path, name):
    path = STREAMED[name](tmp_path / "v")
    results = [outcome(path) for _ in cuts(path, name)]
    assert all(isinstance(result, str) or NO_END_MARK in result.warnings for result in results)
    assert sum(isinstance(result, str) for result in results) > len(results) / 2


@pytest.mark.parametrize("sound", [0, 1.2])
def test_a_matroska_stream_is_held_to_the_duration_that_it_states(tmp_path, sound):
    path = encode(tmp_path / "v.mkv", "matroska", muxer={"cluster_time_limit": "300"}, sound=sound)
    content = bytearray(path.read_bytes())
    forget_segment_size(content)
    path.write_bytes(content)
    assert len(open_video(path).time) == COUNT
    path.write_bytes(content[: content.index(CLUSTER, content.index(CLUSTER) + 1)])
    assert re.match(r" is truncated: it ends after 0\.\d s of its 1\.\d s", outcome(path))


def test_clusters_of_unknown_size_as_browsers_record_them(tmp_path):
    path = encode(tmp_path / "v.webm", "webm", "libvpx-vp9", piped=True, muxer={"cluster_time_limit": "300"})
    content = bytearray(path.read_bytes())
    for found in re.finditer(CLUSTER, bytes(content)):
        width = 9 - content[found.end()].bit_length()
        content[found.end() : found.end() + width] = (2 ** (7 * width + 1) - 1).to_bytes(width)
    path.write_bytes(content)
    assert len(open_video(path).time) == COUNT
    path.write_bytes(content[:-5])
    assert outcome(path).startswith(" is truncated")


def test_an_mp4_whose_data_runs_to_the_end_of_the_file_is_held_to_its_index(tmp_path):
    path = encode(tmp_path / "v.mp4", muxer={"movflags": "faststart"})
    content, edges = bytearray(path.read_bytes()), packet_edges(path)
    content[content.index(b"mdat") - 4 : content.index(b"mdat")] = bytes(4)
    path.write_bytes(content)
    assert len(open_video(path).time) == COUNT
    for edge in edges[1:-1]:
        path.write_bytes(content[:edge])
        assert outcome(path).startswith(" is truncated")


@pytest.mark.parametrize("name", [name for name in SIZED if name != "npy"])
def test_a_download_whose_end_is_still_zeros_is_rejected(tmp_path, name):
    path = SIZED[name](tmp_path / "v")
    content = path.read_bytes()
    kept = len(content) // 2 if "webp" in name else sorted(video_starts(path))[COUNT // 2]
    path.write_bytes(content[:kept].ljust(len(content), b"\0"))
    assert isinstance(outcome(path), str)


def video_starts(path):
    with av.open(str(path)) as file:
        return [packet.pos for packet in file.demux(video=0) if packet.size]


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "npy" and not name.startswith("raw")])
def test_damage_never_loses_frames_in_silence(tmp_path, name):
    path, rng = FORMATS[name](tmp_path / "v"), np.random.default_rng(1)
    content = path.read_bytes()
    for start in rng.integers(0, len(content) - 32, 10):
        path.write_bytes(content[:start] + rng.bytes(32) + content[start + 32 :])
        result = outcome(path)
        assert isinstance(result, str) or len(result.time) == COUNT or result.warnings


def test_one_wrong_bit_fails_a_matroska_checksum(tmp_path):
    path = encode(tmp_path / "v.mkv", "matroska")
    content = bytearray(path.read_bytes())
    content[video_starts(path)[4] + 40] ^= 1
    path.write_bytes(content)
    assert isinstance(outcome(path), str)


@pytest.mark.parametrize("box", [b"moof", b"traf", b"trun", b"tfhd"])
def test_a_fragment_that_ffmpeg_would_skip_is_rejected_or_warned_of(tmp_path, box):
    path = encode(tmp_path / "v.mp4", muxer={"movflags": FRAGMENTS})
    content = path.read_bytes()
    at = content.index(box, content.index(box) + 1)
    path.write_bytes(content[:at] + b"xxxx" + content[at + 4 :])
    assert isinstance(result := outcome(path), str) or result.warnings


def test_an_avi_that_is_cut_within_its_index_is_not_read_by_the_part_that_is_left(tmp_path):
    path = SIZED["h264 in avi, long sound"](tmp_path / "v")
    content = path.read_bytes()
    for end in range(content.index(b"idx1") + 8, len(content), 16):
        path.write_bytes(content[:end])
        result = outcome(path)
        assert result.startswith(" is truncated") if isinstance(result, str) else len(result.time) == COUNT


def test_an_avi_whose_last_frame_is_held_is_whole(tmp_path):
    path = encode(tmp_path / "v.avi", "avi", "mpeg4", options={"bf": "0"})
    content = bytearray(path.read_bytes())
    content[content.index(b"strh") + 40] += 30  # the count of frames, which takes in empty chunks after the last
    path.write_bytes(content)
    assert len(open_video(path).time) == COUNT
