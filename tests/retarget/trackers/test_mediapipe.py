import numpy as np
import pytest

from retarget.trackers.landmarks import Detection
from retarget.trackers.mediapipe import TrackedFrame, interpolate_keypoints, remove_zigzag


@pytest.mark.parametrize("seed", range(5))
def test_the_difference_between_two_views_is_taken_out_and_the_motion_is_kept(seed):
    rng = np.random.default_rng(seed)
    time = np.cumsum(rng.choice([0.07, 0.14], 30))
    motion = rng.normal(0, 0.05, (21, 3)) * np.sin(time)[:, None, None] + 0.1 * (time > 2)[:, None, None]
    zigzag = rng.normal(0, 0.01, (21, 3)) * (-1) ** np.arange(30)[:, None, None]
    assert np.percentile(np.abs(remove_zigzag(time, motion + zigzag) - motion), 75) < 0.0005


def test_each_hand_is_interpolated_only_while_it_is_followed():
    def at(x):
        return Detection(np.full((21, 3), float(x)), 1.0, 1.0, 0)

    looks = [
        TrackedFrame(0, {0: at(0)}),
        TrackedFrame(2, {0: at(2), 1: at(9)}),
        TrackedFrame(4, {1: at(7)}),
        TrackedFrame(6, {}),
        TrackedFrame(7, {2: at(1)}),
    ]
    points, right = interpolate_keypoints(looks, np.arange(8.0), 1)
    none = np.nan
    expected = [[0, none], [1, none], [2, 9], [8, none], [7, none], [none, none], [none, none], [1, none]]
    np.testing.assert_allclose(points[..., 0, 0], expected)
    assert np.array_equal(np.isnan(right), np.isnan(expected))
