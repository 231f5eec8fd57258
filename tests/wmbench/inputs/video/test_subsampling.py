from itertools import pairwise

import numpy as np
import pytest

from wmbench.inputs.video.subsampling import add_detours, fill_in, find_bends, find_midpoints, snap_to_read, subsample


def uneven(seed):
    rng = np.random.default_rng(seed)
    return np.cumsum([0, *rng.choice([0.01, 0.04, 0.3], seed * 7)]), rng


@pytest.mark.parametrize("seed", range(8))
def test_spaced_frames_span_the_clip_and_none_could_be_left_out(seed):
    time, _ = uneven(seed)
    read = subsample(time, 0.125)
    assert (read[0], read[-1]) == (0, len(time) - 1)
    assert all(last == first + 1 or time[last] - time[first] <= 0.125 for first, last in pairwise(read))
    assert np.all(time[read[2:]] - time[read[:-2]] > 0.125)
    assert np.all(
        np.abs(time[snap_to_read(read, time)] - time) <= np.abs(time[read] - time[:, None]).min(axis=1) + 1e-9
    )


@pytest.mark.parametrize("seed", range(8))
def test_halving_every_interval_ends_with_every_frame(seed):
    time, _ = uneven(seed)
    read = subsample(time, 1.0)
    while len(more := find_midpoints(read, np.ones(len(read) - 1, bool))):
        assert not set(more) & set(read)
        read = np.union1d(read, more)
    assert read.tolist() == subsample(time, 0).tolist() == list(range(len(time)))


@pytest.mark.parametrize("seed", range(8))
def test_a_steady_motion_has_no_bend_and_is_filled_in_exactly(seed):
    time, rng = uneven(seed)
    path, read = rng.normal(size=3) + time[:, None] * rng.normal(size=3), subsample(time, 0.2)
    assert find_bends(read, time, path[read]) == pytest.approx(np.zeros(len(read) - 1), abs=1e-9)
    assert fill_in(read, time, path[read]) == pytest.approx(path)


def test_a_turn_marks_the_intervals_on_both_sides():
    time, read = np.arange(9.0), np.arange(0, 9, 2)
    path = np.abs(time - 4)[:, None] * [0, 0, 1]
    assert find_midpoints(read, find_bends(read, time, path[read]) > 1).tolist() == [3, 5]


def test_a_way_out_and_back_is_a_detour_and_a_way_across_is_not():
    def bar_at(places):
        return [np.roll(np.tile(np.repeat(np.uint8([200, 0]), [5, 35]), (10, 1)), place, axis=1) for place in places]

    assert add_detours(np.array([0, 6]), bar_at([0, 1, 2, 3, 2, 1, 0])).tolist() == [0, 3, 6]
    assert add_detours(np.array([0, 6]), bar_at(range(0, 28, 4))).tolist() == [0, 6]
