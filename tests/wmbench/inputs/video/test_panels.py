from pathlib import Path

import cv2
import numpy as np
import pytest

from wmbench.inputs.video.panels import choose_panel
from wmbench.inputs.video.register import register
from wmbench.utils.errors import RejectedError

from .pictures import clutter

WIDTH, HEIGHT = 240, 136
SCENE, OTHER = (cv2.resize(clutter(seed)[:360, :640], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for seed in (0, 1))
SQUARE, LARGE = SCENE[:, 52:188], cv2.resize(SCENE, None, fx=2, fy=2)


def padded(picture, top=0, bottom=0, left=0, right=0):
    return cv2.copyMakeBorder(picture, top, bottom, left, right, cv2.BORDER_CONSTANT, value=(255, 255, 255))


def captioned(picture):
    return cv2.putText(padded(picture, 30, 4, 4, 4), "Ground truth", (8, 22), 0, 0.7, (0, 0, 0), 2)


def with_inset():
    picture = cv2.resize(SCENE, None, fx=3, fy=3)
    picture[10 : 10 + HEIGHT, 470:710] = SCENE
    return picture


def choose(frame, number):
    return choose_panel(Path("clip.mp4"), SCENE, frame, register(SCENE, frame), number)


@pytest.mark.parametrize(
    ("frame", "message", "number", "panel"),
    [
        (np.vstack([captioned(SCENE)] * 2), "twice, in panels 1 and 2 of 2", 2, (4, 200, 244, 336)),
        (np.hstack([SQUARE] * 3), "3 times, in panels 1, 2 and 3 of 3", 2, (136, 0, 272, 136)),
        (np.vstack([np.hstack([OTHER, SCENE])] * 2), "in panels 2 and 4 of 4", 4, (240, 136, 480, 272)),
        (np.hstack([LARGE, padded(SCENE, 68, 68)]), "in panels 1 and 2 of 2", 2, (480, 68, 720, 204)),
        (with_inset(), "in panels 1 and 2 of 2", 2, (470, 10, 710, 146)),
        (np.hstack([OTHER, SCENE]), "which is panel 2 of 2", 1, (0, 0, 240, 136)),
        (np.vstack([SCENE, 0 * SCENE]), "which is panel 1 of 2", 2, (0, 136, 240, 272)),
    ],
    ids=["captions", "cropped", "grid", "scaled", "inset", "beside another scene", "above black"],
)
def test_several_panels_are_rejected_until_one_is_chosen(frame, message, number, panel):
    with pytest.raises(RejectedError, match=message):
        choose(frame, None)
    assert choose(frame, number) == pytest.approx(panel, abs=2)


@pytest.mark.parametrize(
    "frame", [SCENE, SQUARE, padded(SCENE, 145, 145), padded(SCENE, 0, 104), captioned(SCENE), OTHER]
)
def test_bars_and_captions_are_no_panels(frame):
    assert choose(frame, None) is None


def test_a_panel_that_is_not_there_is_rejected():
    with pytest.raises(RejectedError, match="has no panel 2: it is one picture"):
        choose(SCENE, 2)
