import shutil

import cv2
import numpy as np
import pytest

from wmbench.inputs.video.decode import read_image
from wmbench.synthetic.filming.builtin_frames import write_backdrop, write_overlay
from wmbench.utils.errors import WmbenchError


def test_an_overlay_is_read_as_the_whole_picture_and_names_a_lost_backdrop(tmp_path):
    bare = cv2.resize(np.random.default_rng(0).integers(90, 160, (6, 8, 3), np.uint8), (128, 96))
    picture, path = cv2.circle(bare.copy(), (64, 48), 9, (230, 230, 230), -1), tmp_path / "frames/pick/0.webp"
    write_overlay(path, picture, bare, write_backdrop(path, bare))
    assert cv2.PSNR(read_image(path), picture) > 38
    assert cv2.imread(str(path)).shape == (64, 64, 3)

    with pytest.raises(WmbenchError, match="backdrops"):
        read_image(shutil.copytree(path.parent, tmp_path / "pick") / path.name)
    (backdrop,) = tmp_path.glob("frames/backdrops/*")
    backdrop.write_bytes(path.read_bytes())
    with pytest.raises(WmbenchError, match="missing or damaged"):
        read_image(path)
