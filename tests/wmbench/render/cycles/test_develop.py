import cv2
import numpy as np
import pytest

from wmbench.render.cycles.develop import choose_exposure, develop


def test_exposure_makes_up_for_some_of_a_scenes_brightness_and_bears_darkness():
    scenes = [np.full((18, 32, 3), level, np.float32) for level in (0.0, 0.05, 0.2, 0.8)]
    black, *greys = (develop(light, choose_exposure(light)).mean() for light in scenes)
    assert black < 2
    assert 80 < greys[0] < greys[1] < greys[2] < 160


def test_a_draft_has_the_edges_of_the_flat_picture_and_the_shadows_of_the_traced_one():
    flat = np.full((48, 96, 3), 200, np.uint8)
    flat[:, 31::2] = 60  # stripes that half the size cannot hold
    light = cv2.resize((flat / np.float32(255)) ** 2.2, (48, 24), interpolation=cv2.INTER_AREA) * 0.3
    light[12:] *= 0.2
    picture, small = develop(light, 1.0, flat).mean(axis=2), develop(light, 1.0).mean(axis=2)
    assert picture[:20, 40::2].mean() > 2.5 * picture[:20, 41::2].mean()
    for rows, half in ((np.s_[:20], np.s_[:10]), (np.s_[28:], np.s_[14:])):
        assert picture[rows].mean() == pytest.approx(small[half].mean(), rel=0.03)
