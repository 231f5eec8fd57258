import cv2
import numpy as np
import pytest

from wmbench.inputs.video.clip import read_clip
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import write_video
from wmbench.synthetic.demo.clips import CLIPS
from wmbench.utils.errors import RejectedError

from .pictures import clutter


@pytest.mark.parametrize("seed", range(4))
def test_the_camera_is_carried_through_any_crop_and_stretch(tmp_path, demo_suite, seed):
    rng, first_frame, camera = np.random.default_rng(seed), clutter(0), demo_suite.episodes[0].camera
    corner, kept, size = (
        rng.integers(0, (300, 100)),
        rng.integers((700, 500), (980, 620)),
        rng.integers(200, 600, 2) * 2,
    )
    crop = first_frame[corner[1] : corner[1] + kept[1], corner[0] : corner[0] + kept[0]]
    write_video(tmp_path / "v.mp4", [cv2.resize(crop, size.tolist(), interpolation=cv2.INTER_CUBIC)] * 2, 20)
    clip = read_clip(tmp_path / "v.mp4", camera, first_frame)
    points = rng.uniform(0.2, 0.6, (5, 3))
    expected = (camera.resized(1280, 720).project(points) - corner + 0.5) * size / kept - 0.5
    assert clip.camera.project(points) == pytest.approx(expected, abs=0.3)
    assert [frame.shape for frame in clip.frames()] == [(size[1], size[0], 3)] * 2


@pytest.mark.parametrize(
    "frame", [clutter(1), np.zeros((64, 64, 3), np.uint8), clutter(0)[:, ::-1].copy()], ids=range(3)
)
def test_another_scene_is_rejected(tmp_path, demo_suite, frame):
    write_video(tmp_path / "v.mp4", [frame] * 2, 20)
    with pytest.raises(RejectedError, match=r"v\.mp4 does not start on") as caught:
        read_clip(tmp_path / "v.mp4", demo_suite.episodes[0].camera, clutter(0))
    assert caught.value.mode == "wrong_scene"


def test_a_scene_with_few_features_registers(demo_suite):
    episode = demo_suite.episode("pick", 0)
    clip = read_clip(CLIPS[0].path, episode.camera, read_image(demo_suite.folder / episode.first_frame))
    assert clip.camera.matrix == pytest.approx(episode.camera.matrix, abs=0.5)


@pytest.mark.parametrize(("brightness", "first"), [((0, 1, 1, 1), 1), ((0.1, 0.4, 0.8, 1, 1), 2), ((0.6, 1, 1), 0)])
def test_a_fade_in_is_left_out(tmp_path, demo_suite, brightness, first):
    room = clutter(0, (640, 360))
    write_video(tmp_path / "v.mp4", [(room * share).astype(np.uint8) for share in brightness], 10)
    clip = read_clip(tmp_path / "v.mp4", demo_suite.episodes[0].camera, room)
    assert clip.time == pytest.approx(np.arange(first, len(brightness)) / 10)
    assert (len(list(clip.frames())), len(clip.warnings)) == (len(clip.time), first > 0)
