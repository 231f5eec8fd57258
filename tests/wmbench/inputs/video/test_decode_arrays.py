import tracemalloc

import numpy as np
import pytest

from wmbench.inputs.video.decode import open_video
from wmbench.utils.errors import RejectedError

from .formats import assert_shows, pictures, save_array

FRAMES = pictures()
UNIT = FRAMES / 255


@pytest.mark.parametrize("axes", [(0, 1, 2, 3), (0, 3, 1, 2), (3, 0, 1, 2)], ids=["THWC", "TCHW", "CTHW"])
@pytest.mark.parametrize("batch", [False, True])
def test_every_layout(tmp_path, axes, batch):
    array = FRAMES.transpose(axes)
    video = open_video(save_array(tmp_path / "v.npy", array[None] if batch else array), 24)
    assert video.time == pytest.approx(np.arange(12) / 24)
    assert_shows(video, FRAMES, tolerance=0)


@pytest.mark.parametrize(
    "array",
    [
        UNIT.astype(np.float16),
        UNIT.astype(">f4"),
        UNIT * 2 - 1,
        np.where(FRAMES == 255, 1.1, UNIT),
        FRAMES.astype(np.float32),
        FRAMES.astype(np.int64),
        np.asfortranarray(FRAMES),
        np.concatenate([FRAMES, FRAMES[..., :1]], axis=3),
    ],
    ids=["half", "big-endian", "signed", "overshoot", "to 255", "int64", "Fortran", "alpha"],
)
def test_every_type_and_range(tmp_path, array):
    assert_shows(open_video(save_array(tmp_path / "v.npy", array), 8), FRAMES, tolerance=0)


@pytest.mark.parametrize("array", [FRAMES[..., 0], FRAMES[..., :1], FRAMES[:, None, ..., 0]], ids=range(3))
def test_grey(tmp_path, array):
    assert_shows(open_video(save_array(tmp_path / "v.npy", array), 8), FRAMES[..., [0, 0, 0]], tolerance=0)


def test_the_range_is_that_of_the_whole_clip(tmp_path):
    frames = FRAMES.copy()
    frames[0] = 200
    assert_shows(open_video(save_array(tmp_path / "v.npy", frames / 127.5 - 1), 8), frames, tolerance=0)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (FRAMES[:3].transpose(0, 3, 1, 2), "does not tell frames from colours"),
        (FRAMES[:4].transpose(0, 3, 1, 2), "does not tell frames from colours"),
        (FRAMES[0].transpose(2, 0, 1), "does not tell frames from colours"),
        (np.stack([FRAMES] * 2), "batch of 2 videos"),
        (np.zeros((80, 9)), "not that of a video"),
        (np.zeros((16, 21, 30, 52), np.float16), "not that of a video"),
        (FRAMES.transpose(1, 2, 3, 0), "not that of a video"),
        (FRAMES[:0], "not that of a video"),
        (UNIT * 1.2 - 0.2, "not clearly"),
        ((UNIT - 0.45) / 0.225, "not clearly"),
        (FRAMES.astype(np.uint16) * 4, "not clearly"),
        (np.where(FRAMES == 255, np.nan, UNIT), "NaN"),
        (FRAMES > 99, "type bool"),
    ],
    ids=range(13),
)
def test_what_is_ambiguous_is_refused(tmp_path, array, cause):
    with pytest.raises(RejectedError, match=cause):
        open_video(save_array(tmp_path / "v.npy", array), 8)


def test_arrays_saved_one_after_another_are_refused(tmp_path):
    path = save_array(tmp_path / "v.npy")
    path.write_bytes(path.read_bytes() * 2)
    with pytest.raises(RejectedError, match="goes on after its first array"):
        open_video(path, 8)


def test_a_damaged_header_is_refused_or_harmless(tmp_path):
    content, rng = save_array(tmp_path / "v.npy").read_bytes(), np.random.default_rng(0)
    for offset in range(80):
        (tmp_path / "v.npy").write_bytes(content[:offset] + rng.bytes(1) + content[offset + 1 :])
        try:
            video = open_video(tmp_path / "v.npy", 8)
        except RejectedError:
            continue
        assert np.array_equal(list(video.frames()), FRAMES)


def test_a_pickle_is_not_loaded(tmp_path):
    class Marks:
        def __reduce__(self):
            return (tmp_path / "loaded").touch, ()

    with pytest.raises(RejectedError, match="pickled objects"):
        open_video(save_array(tmp_path / "v.npy", np.array([Marks()])), 8)
    assert not (tmp_path / "loaded").exists()


def test_frames_are_streamed(tmp_path):
    array = np.full((200, 3, 64, 64), 0.5, np.float32)
    path = save_array(tmp_path / "v.npy", array)
    tracemalloc.start()
    count = sum(1 for _ in open_video(path, 8).frames())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < array.nbytes / 20) == (200, True)
