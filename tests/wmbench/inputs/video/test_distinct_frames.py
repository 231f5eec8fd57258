import numpy as np
import pytest

from wmbench.inputs.video.distinct_frames import count_if_too_few

from .pictures import clutter

ROOM = clutter(0, (480, 270))[..., 0]


def filmed(places):
    for place in places:
        frame = ROOM.copy()
        frame[100:180, place : place + 80] = 0
        yield np.clip(frame + np.random.default_rng(place).normal(0, 2, frame.shape), 0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("places", "count"),
    [
        (range(0, 330, 30), 11),
        (range(0, 360, 30), None),
        (np.repeat(range(0, 330, 30), 5), 11),
        ([0] * 20 + [*range(0, 240, 30)] + [240] * 20, None),
        ([0] * 8, None),
        (range(8), None),
    ],
    ids=["short", "just enough", "slides", "quick between pauses", "still", "twitch"],
)
def test_only_a_motion_in_few_pictures_is_counted(places, count):
    assert count_if_too_few(filmed(places)) == count
