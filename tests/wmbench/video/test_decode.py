from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from wmbench.demo.clips import CLIPS
from wmbench.errors import RejectedError
from wmbench.video.decode import read_times
from wmbench.video.encode import write_video


def clutter(seed):
    coarse = np.random.default_rng(seed).integers(0, 255, (45, 80, 3), np.uint8)
    return cv2.resize(coarse, (1280, 720), interpolation=cv2.INTER_CUBIC)


def test_times_are_the_files_own(tmp_path):
    with av.open(str(tmp_path / "v.mkv"), "w") as container:
        stream = container.add_stream("libx264", rate=30, width=64, height=64)
        stream.codec_context.time_base = Fraction(1, 1000)
        for milliseconds in (500, 540, 700, 1500):
            frame = av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), np.uint8), format="rgb24")
            frame.pts, frame.time_base = milliseconds, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    assert read_times(tmp_path / "v.mkv") == pytest.approx([0, 0.04, 0.2, 1.0])


@pytest.mark.parametrize("content", [b"", b"not a video", CLIPS[0].path.read_bytes()[:9000]], ids=range(3))
def test_a_broken_file_is_rejected_by_name(tmp_path, content):
    (tmp_path / "v.mp4").write_bytes(content)
    with pytest.raises(RejectedError, match=r"v\.mp4"):
        read_times(tmp_path / "v.mp4")


def test_matroska_that_is_cut_short_is_rejected(tmp_path):
    write_video(tmp_path / "v.mkv", [clutter(seed)[:96, :96].copy() for seed in range(30)], 10)
    assert len(read_times(tmp_path / "v.mkv")) == 30
    content = (tmp_path / "v.mkv").read_bytes()
    (tmp_path / "v.mkv").write_bytes(content[: len(content) // 2])
    with pytest.raises(RejectedError, match=r"of its 3\.0 s"):
        read_times(tmp_path / "v.mkv")


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.mp4").write_bytes(CLIPS[0].path.read_bytes())
    (tmp_path / "v.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(RejectedError, match="not a video"):
        read_times(tmp_path / "v.mp4")
