import re

import av
import numpy as np
import pytest

from wmbench.inputs.video.decode import open_video
from wmbench.utils.errors import RejectedError

pytestmark = pytest.mark.real_data


def generated(data):
    """Each video with the width, height, rate and frame count that SOURCE.txt gives."""
    text = (data / "generated/SOURCE.txt").read_text()
    rows = re.findall(r"^(\S+\.mp4)$.*?stream: +\w+,\w+,(\d+),(\d+),(\d+)/1,(\d+)", text, re.MULTILINE | re.DOTALL)
    assert len(rows) == 7
    return [(data / "generated" / name, *map(int, numbers)) for name, *numbers in rows]


def test_generated_videos_have_their_true_frame_counts(data):
    for path, width, height, rate, count in generated(data):
        video = open_video(path)
        assert (video.size, video.warnings, sum(1 for _ in video.frames())) == ((width, height), (), count)
        assert video.time == pytest.approx(np.arange(count) / rate, abs=1e-3)


def test_real_recordings_have_the_frames_that_their_headers_count(data):
    paths = sorted(data.glob("real_*/*/*.mp4"))
    assert len(paths) == 16
    for path in paths:
        video = open_video(path)
        with av.open(str(path)) as file:
            assert (len(video.time), video.warnings) == (file.streams.video[0].frames, ())
            assert np.array_equal(next(video.frames()), next(file.decode(video=0)).to_ndarray(format="rgb24"))


def test_every_cut_of_a_generated_video_is_called_truncated(data, tmp_path):
    rng = np.random.default_rng(0)
    for path, *_ in generated(data):
        content = path.read_bytes()
        for offset in rng.integers(1, len(content), 10):
            (tmp_path / "v.mp4").write_bytes(content[:offset])
            with pytest.raises(RejectedError, match="is truncated"):
                open_video(tmp_path / "v.mp4")
