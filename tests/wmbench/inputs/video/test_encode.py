import av
import numpy as np
import pytest

from wmbench.inputs.video.decode import read_frames
from wmbench.inputs.video.encode import write_video

WEIGHTS = {1: (0.2126, 0.0722), 5: (0.299, 0.114), 6: (0.299, 0.114)}  # of red and blue, by H.273's matrix


@pytest.mark.parametrize("colour", [(220, 40, 90), (20, 200, 40)])
def test_a_player_that_follows_the_tags_and_our_decoder_get_the_colours_back(tmp_path, colour):
    write_video(tmp_path / "v.mp4", np.full((2, 720, 32, 3), colour, np.uint8), 10)
    with av.open(tmp_path / "v.mp4") as file:
        frame = next(file.decode(video=0))
    assert (frame.color_range, frame.color_primaries, frame.color_trc) == (1, 1, 13)  # limited, and sRGB
    red, blue = WEIGHTS[frame.colorspace]
    luma, cb, cr = (np.array([bytes(plane)[0] for plane in frame.planes]) - [16, 128, 128]) / [219, 224, 224]
    r, b = luma + 2 * (1 - red) * cr, luma + 2 * (1 - blue) * cb
    assert 255 * np.array([r, (luma - red * r - blue * b) / (1 - red - blue), b]) == pytest.approx(colour, abs=2)
    assert np.abs(next(read_frames(tmp_path / "v.mp4")) - np.array(colour)).max() <= 3
