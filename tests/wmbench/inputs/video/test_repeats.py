import cv2
import numpy as np
import pytest

from wmbench.inputs.video.repeats import count_forward_frames, find_second_take, miniature

from .pictures import clutter

ROOM, FORTH = clutter(0, (320, 180))[..., 0] // 2, np.arange(30)


def filmed(places):
    """A ball at each of these places, with a codec's noise."""
    rng = np.random.default_rng(0)
    balls = (cv2.circle(ROOM.copy(), (round(40 + 8 * place), 90), 20, 240, -1) for place in places)
    return [miniature(ball + rng.integers(0, 8, ball.shape, np.uint8)) for ball in balls]


@pytest.mark.parametrize(
    "places",
    [
        np.r_[FORTH, FORTH[-2:0:-1]],
        np.r_[FORTH, FORTH[::-1]],
        np.r_[FORTH, FORTH[-2::-1], [0] * 9],
        np.tile(np.r_[FORTH, FORTH[-2:0:-1]], 3),
        np.tile(np.r_[FORTH, FORTH[::-1]], 2),
    ],
)
def test_the_way_back_is_found(places):
    assert count_forward_frames(filmed(places)) == len(FORTH)


@pytest.mark.parametrize(
    "places",
    [
        FORTH,
        [0] * 60,
        np.r_[FORTH, [29] * 40],
        np.r_[FORTH, FORTH[::-1] - 0.3],
        np.r_[FORTH, FORTH[:15:-1]],
        np.r_[FORTH[:12], FORTH[10::-1], FORTH],
    ],
    ids=["forth", "still", "held", "really returns", "half back", "goes on"],
)
def test_other_motions_are_left_whole(places):
    assert count_forward_frames(filmed(places)) is None
    assert find_second_take(filmed(places)) is None


def test_a_second_take_is_told_from_a_loop_and_from_a_glitch():
    slow = FORTH / 4
    assert (
        find_second_take(filmed(np.r_[slow, [0] * 20])) == find_second_take(filmed(np.r_[slow, slow / 2])) == len(slow)
    )
    assert find_second_take(filmed(np.tile(slow, 3))) is find_second_take(filmed(np.r_[slow, 0, 0])) is None
