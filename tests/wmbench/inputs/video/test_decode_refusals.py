"""What is no video, or is over a limit, is refused for what it is."""

import os
import pickle
import struct
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from wmbench.inputs.video.decode import needs_fps, open_video
from wmbench.utils import limits
from wmbench.utils.errors import RejectedError, WmbenchError

from .formats import FORMATS, FRAGMENTS, RATE, animate, encode, pictures, save_array


def rejection(path, fps=RATE, mode="unreadable"):
    with pytest.raises(RejectedError) as caught:
        open_video(path, fps)
    assert (caught.value.mode, str(path) in str(caught.value), "\n" in str(caught.value)) == (mode, True, False)
    return str(caught.value).replace(str(path), "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"not a video", "is not a video, but text"),
        (b"The free plan has ended\n", "is not a video, but text"),
        ("生成に失敗しました".encode() * 99, "is not a video, but text"),
        ("Access denied".encode("utf-16"), "is not a video, but text"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 541719\n", "Git LFS pointer"),
        (b"\xef\xbb\xbf\r\n<!DOCTYPE html><title>404</title>", "HTML or XML page"),
        (b'{"error": "quota exceeded"}', "is JSON"),
        (bytes(5000), "nothing but zeros"),
        (b"PK\x03\x04" + bytes(99), "zip archive"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "picture, not a video"),
        (pickle.dumps(pictures(2)), "is a pickle"),
        (np.random.default_rng(0).bytes(5000), "is not a video in"),
    ],
    ids=range(13),
)
def test_a_file_that_is_no_video_is_named_for_what_it_is(tmp_path, content, cause):
    (tmp_path / "v.mp4").write_bytes(content)
    assert cause in rejection(tmp_path / "v.mp4")
    assert not needs_fps(tmp_path / "v.mp4")


def test_links_are_followed_unless_they_dangle(tmp_path):
    (tmp_path / "v.mp4").symlink_to("gone.mp4")
    assert "link to gone.mp4, which does not exist" in rejection(tmp_path / "v.mp4")
    (tmp_path / "loop.mp4").symlink_to("loop.mp4")
    assert "symbolic links" in rejection(tmp_path / "loop.mp4")
    assert "No such file" in rejection(tmp_path / "gone.mp4")
    encode(tmp_path / "gone.mp4")
    assert open_video(tmp_path / "v.mp4").size == (96, 64)


def test_a_named_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "v.mp4")
    assert "pipe" in rejection(tmp_path / "v.mp4")
    assert not needs_fps(tmp_path / "v.mp4")


@pytest.mark.parametrize(
    "text", ["ffconcat version 1.0\nfile other.mp4\n", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1.2,\nother.mp4\n"]
)
def test_a_playlist_is_not_followed(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "other.mp4")
    (tmp_path / "v.mp4").write_text(text)
    assert "playlist, not a video" in rejection(tmp_path / "v.mp4")
    (tmp_path / "v.mp4").write_text(text + "\0")
    assert "not a video" in rejection(tmp_path / "v.mp4")


def test_a_movie_that_refers_to_another_file_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    content = bytearray(encode(tmp_path / "other.mov", "mov").read_bytes())
    target = f"{tmp_path.name}:other.mov".encode()
    record = bytes(10) + b"\x01V".ljust(40, b"\0") + b"\x09other.mov".ljust(80, b"\0") + struct.pack(">HH16x", 1, 1)
    record += struct.pack(">HH", 2, len(target)) + target + bytes(len(target) % 2) + b"\xff\xff\0\0"
    entry = content.index(b"dref") + 12
    content[entry : entry + 12] = struct.pack(">I4s4x", 12 + len(record), b"alis") + record
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        at = content.index(box) - 4
        struct.pack_into(">I", content, at, struct.unpack_from(">I", content, at)[0] + len(record))
    (tmp_path / "v.mov").write_bytes(content)
    with av.open(str(tmp_path / "v.mov"), options={"enable_drefs": "1"}) as follows:
        assert next(follows.decode(video=0)).width == 96, "the reference should be one that FFmpeg can follow"
    assert "self-contained" in rejection(tmp_path / "v.mov")


def test_an_unknown_codec_is_named_as_the_cause(tmp_path):
    path = encode(tmp_path / "v.mkv", "matroska")
    path.write_bytes(path.read_bytes().replace(b"V_MPEG4/ISO/AVC", b"V_OTHER/ISO/XYZ"))
    assert "codec" in rejection(path)


def test_sound_alone_is_no_video(tmp_path):
    with av.open(str(tmp_path / "v.mp4"), "w") as file:
        stream = file.add_stream("aac", rate=8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 4000), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        file.mux([*stream.encode(silence), *stream.encode()])
    assert "no video stream" in rejection(tmp_path / "v.mp4")


@pytest.mark.parametrize(
    "write",
    [
        lambda path: encode(path, frames=pictures(1)),
        lambda path: encode(path, "matroska", frames=pictures(1), sound=2),
        lambda path: animate(path, "GIF", pictures(1)),
        lambda path: animate(path, "WEBP", pictures(1)),
        lambda path: save_array(path, pictures(1)),
        lambda path: save_array(path, pictures(1)[0]),
    ],
    ids=range(6),
)
def test_one_frame_is_no_video(tmp_path, write):
    assert "only one frame" in rejection(write(tmp_path / "v"), fps=None)


def slow(path, container, seconds, **settings):
    stamps = range(0, seconds + 1, seconds // 4)
    return encode(
        path, container, "libx264", pictures(5), stamps=stamps, tick=Fraction(1), options={"bf": "0"}, **settings
    )


@pytest.mark.parametrize(
    "write",
    [
        lambda path, seconds: slow(path, "mp4", seconds),
        lambda path, seconds: slow(path, "mp4", seconds, muxer={"movflags": FRAGMENTS}),
        lambda path, seconds: slow(path, "matroska", seconds),
        lambda path, seconds: slow(path, "matroska", seconds, piped=True, sound=1),
        lambda path, seconds: slow(path, "avi", seconds),
        lambda path, seconds: animate(path, "GIF", pictures(11), seconds * 100),
        lambda path, seconds: animate(path, "WEBP", pictures(11), seconds * 100, method=0),
    ],
    ids=range(7),
)
def test_ten_minutes_are_read_and_more_is_refused_before_decoding(tmp_path, monkeypatch, write):
    assert open_video(write(tmp_path / "v", 600)).time[-1] == 600
    monkeypatch.delattr("wmbench.inputs.video.readers.container._decode")
    monkeypatch.delattr("wmbench.inputs.video.readers.animation.to_rgb")
    for seconds in (604, 3600):
        assert "the limit is 600 s" in rejection(write(tmp_path / "v", seconds), mode="over_limit")


@pytest.mark.parametrize("name", ["npy", "raw h264"])
def test_a_source_without_a_clock_needs_a_sensible_rate(tmp_path, name):
    path = FORMATS[name](tmp_path / "v")
    assert "--fps" in rejection(path, fps=None)
    assert "lasts 1100 s" in rejection(path, fps=0.01, mode="over_limit")
    for fps in (0, -1, np.nan, np.inf):
        with pytest.raises(WmbenchError, match="--fps is"):
            open_video(path, fps)


@pytest.mark.parametrize("name", ["h264", "vp9", "h264 in avi", "raw h264", "gif", "lossless webp", "npy"])
def test_the_other_limits_hold_in_every_reader(tmp_path, monkeypatch, name):
    path = FORMATS[name](tmp_path / "v")
    for limit, value, cause in (("MOST_FRAMES", 11, "11 frames"), ("LARGEST_SIDE", 64, "64x64")):
        with monkeypatch.context() as patch:
            patch.setattr(limits, limit, value)
            assert cause in rejection(path, mode="over_limit")


def test_a_huge_file_is_refused_by_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE", 1000)
    assert "the limit is 0.001 MB" in rejection(encode(tmp_path / "v.mp4"), mode="over_limit")


@pytest.mark.parametrize("side", [9000, 10_000, 60_000], ids=["ours", "Pillow's warning", "Pillow's error"])
def test_a_huge_picture_is_refused_by_its_header(tmp_path, side):
    for number in range(2):
        Image.new("RGB", (8, 8)).save(path := tmp_path / f"{number}.bmp")
        path.write_bytes(path.read_bytes()[:18] + struct.pack("<ii", side, side) + path.read_bytes()[26:])
    assert "8192x8192" in rejection(tmp_path, mode="over_limit")
