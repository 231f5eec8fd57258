import numpy as np
import pytest

from retarget.trackers.choose import open_tracker
from retarget.trackers.keypoint_files import write_keypoints
from retarget.trackers.lifting import own_frame
from wmbench.core.camera import Camera
from wmbench.core.geometry import rotation_about_z, transform
from wmbench.inputs.video.clip import read_clip
from wmbench.inputs.video.encode import write_video
from wmbench.utils.errors import RejectedError

CAMERA = Camera(320, 180, 190.0, 150.0, 140.0, 100.0, transform([1, 2, 3], rotation_about_z(1.0)))


@pytest.fixture(scope="module")
def truth(posed_hand):
    """Three frames of a right and a left hand. The left is not seen in the second."""
    hands = np.array([[posed_hand([0.2, y, 0.5]), posed_hand([-0.2, y, 0.7], right=False)] for y in (-0.1, 0, 0.1)])
    hands[1, 1] = np.nan
    return hands


@pytest.fixture
def path(tmp_path):
    write_video(tmp_path / "3_wan2.2_rgb.mp4", np.zeros((3, 180, 320, 3), np.uint8), 10)
    return tmp_path / "3_wan2.2_rgb.hands.npz"


def save(path, truth, **changes):
    """Each change is a function of the sound array, or None to leave it out."""
    pixels, points = own_frame(CAMERA).project(truth), truth - truth[..., :1, :]
    arrays = {"format_version": 1, "size": (320, 180), "pixels": pixels, "points": points}
    arrays |= {name: change and change(arrays.get(name)) for name, change in changes.items()}
    np.savez_compressed(path, **{name: array for name, array in arrays.items() if array is not None})


def track(path):
    return open_tracker("keypoints").track(read_clip(path.with_name("3_wan2.2_rgb.mp4"), CAMERA, None), 1)


def test_known_poses_come_back_in_a_stretched_and_off_centre_view(path, truth):
    save(path, truth)
    np.testing.assert_allclose(track(path), truth, atol=1e-9)
    save(path, truth[:, 0])
    np.testing.assert_allclose(track(path), truth[:, :1], atol=1e-9)


def test_a_written_file_gives_each_hand_back_up_to_its_scale(path, truth):
    write_keypoints(path, truth * np.array([0.01, 1, 30])[:, None, None, None], CAMERA)
    found = track(path)
    np.testing.assert_allclose(found / found[..., :1, 2:], truth / truth[..., :1, 2:], atol=1e-9)


@pytest.mark.parametrize("hands", [0, 2])
def test_a_file_without_a_hand_is_sound(path, hands):
    save(path, np.full((3, hands, 21, 3), np.nan))
    assert np.isnan(track(path)).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"points": None}, "lacks `points`"),
        ({"format_version": lambda _: 2, "points": None}, "upgrade"),
        ({"size": lambda _: (1280, 720)}, "1280x720, but the video's width and height are 320x180"),
        ({"axes": lambda _: "world"}, "neither 'camera' nor 'crop'"),
        ({"pixels": lambda a: a[:2]}, "for 2 frames, but the video has 3"),
        ({"pixels": lambda a: a[:, :1]}, "`pixels` for 1 hands, but `points` for 2"),
        ({"points": lambda a: a[:, :, :16]}, "of shape (3, 2, 16, 3)"),
        ({"points": lambda a: a.astype(object)}, "pickled"),
        ({"points": lambda a: a.astype(str)}, "not numbers"),
        ({"points": lambda a: a * 1000}, "Give `points` in m."),
        ({"points": lambda a: a * [-1, 1, 1]}, "do not match"),
        ({"points": lambda a: a * [1, -1, -1]}, "do not match"),
        ({"points": lambda a: a * [-1, -1, 1]}, "do not match"),
        ({"pixels": lambda a: a / [320, 180]}, "normalised"),
        ({"pixels": lambda a: a * 6}, "outside the picture"),
        ({"pixels": np.nan_to_num}, "partly finite (frame 1, hand 1)"),
        ({"pixels": np.nan_to_num, "points": np.nan_to_num}, "no extent (frame 1, hand 1)"),
    ],
)
def test_a_mistake_is_rejected_with_the_files_name_and_the_cause(path, truth, changes, message):
    save(path, truth, **changes)
    with pytest.raises(RejectedError) as caught:
        track(path)
    assert str(caught.value).startswith(f"{path} ")
    assert message in str(caught.value)


def test_an_absent_or_cut_file_is_rejected(path, truth):
    with pytest.raises(RejectedError, match=f"There is no .*{path.name}"):
        track(path)
    save(path, truth)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(RejectedError, match="is damaged"):
        track(path)


def test_hands_track_writes_a_file_beside_the_video_and_replaces_none(cli, path, hand_models):
    command = ("hands", "track", "3_wan2.2_rgb.mp4", "--hand-models", hand_models)
    assert "seen in 0 of 3 frames" in cli(*command).out
    assert np.isnan(track(path)).all()
    assert cli(*command).status == 2
