import cv2
import numpy as np
import pytest

from wmbench.inputs.video.background import map_pixels
from wmbench.inputs.video.decode import Video, open_video
from wmbench.inputs.video.first_shot import find_first_shot
from wmbench.synthetic.demo.clips import CLIPS

from .pictures import clutter

SIZE, FPS = (480, 270), 10
ROOM, ELSEWHERE, ARM = (clutter(seed, SIZE) for seed in range(3))


def filmed(speed=3):
    """A room, and a patterned arm that covers a quarter of it and moves."""
    frames = [ROOM.copy() for _ in range(12)]
    for index, frame in enumerate(frames):
        frame[:170, 40 + speed * index : 230 + speed * index] = ARM[:170, :190]
    return frames


def shot_of(frames, fps=FPS):
    return find_first_shot(Video(np.arange(len(frames)) / fps, frames[0].shape[1::-1], lambda: iter(frames)))


def test_a_fixed_camera_keeps_its_frames_untouched_whatever_the_exposure():
    frames = [(255 * (frame / 255) ** (1 + 0.4 * (i > 6))).astype(np.uint8) for i, frame in enumerate(filmed())]
    shot = shot_of(frames)
    assert (shot.notes(), list(shot.warnings())) == ({"camera_drift": 0, "background_found": 1}, [])
    assert np.array_equal(list(shot.frames()), frames)


@pytest.mark.parametrize("clip", CLIPS[::2], ids=lambda clip: clip.task)
def test_an_arm_in_a_bare_room_is_no_moving_camera(clip):
    shot = find_first_shot(open_video(clip.path))
    assert (shot.drift, shot.cut, len(shot.kept)) == (0, None, len(shot.video.time))


@pytest.mark.parametrize("seed", range(4))
def test_drift_and_zoom_are_undone_behind_bars_and_a_watermark(seed):
    (turn, zoom, x, y), frames, motions = np.random.default_rng(seed).uniform(-1, 1, 4), [], []
    for index, frame in enumerate(filmed()):
        motion = cv2.getRotationMatrix2D((240, 135), 0.2 * turn * index, 1 + 0.01 * zoom * index)
        motions.append(np.vstack([motion + index * np.array([[0, 0, 2 * x], [0, 0, 2 * y]]), [0, 0, 1]]))
        frame = cv2.warpPerspective(frame, motions[-1], SIZE, borderMode=cv2.BORDER_REFLECT)
        frame[:, :30] = frame[:, -30:] = 0
        frames.append(cv2.putText(frame, "Model", (330, 240), cv2.FONT_HERSHEY_SIMPLEX, 1, (255, 255, 255), 2))
    shot, points = shot_of(frames), np.array([[100.0, 60], [380, 70], [240, 210]])
    assert np.abs(shot.stabilise(np.array([map_pixels(motion, points) for motion in motions])) - points).max() < 1
    assert np.abs(list(shot.frames())[-1][190:210, 100:280].astype(int) - ROOM[190:210, 100:280]).mean() < 8
    assert (shot.cut, "The camera drifts or zooms" in next(shot.warnings())) == (None, True)


def test_a_wide_camera_that_turns_is_followed_in_perspective():
    lens = np.array([[280.0, 0, 240], [0, 280, 135], [0, 0, 1]])
    turns = [lens @ cv2.Rodrigues(index * np.array([0.004, 0.01, 0]))[0] @ np.linalg.inv(lens) for index in range(12)]
    shot = shot_of([cv2.warpPerspective(ROOM, turn, SIZE, borderMode=cv2.BORDER_REFLECT) for turn in turns])
    points = np.array([[100.0, 60], [380, 70], [240, 210]])
    assert np.abs(shot.stabilise(np.array([map_pixels(turn, points) for turn in turns])) - points).max() < 1


def test_a_camera_that_pans_far_away_is_no_cut():
    wide = np.hstack([ROOM, ELSEWHERE])
    shot = shot_of([wide[:, 16 * index :][:, :480] for index in range(30)])
    assert (shot.cut, len(shot.kept)) == (None, 30)
    assert shot.frame_from_first[:, 0, 2] == pytest.approx(-16 * np.arange(30), abs=2)


def test_a_camera_that_travels_is_followed_through_the_parallax():
    """Five strips of the room lie at different depths, in no order, so that no homography fits many of them."""
    speeds = np.repeat([1.6, 2.4, 2.0, 2.6, 1.4], 54)[:, None]
    x, y = np.meshgrid(np.arange(480, dtype=np.float32), np.arange(270, dtype=np.float32))
    maps = [(x + index * speeds).astype(np.float32) for index in range(20)]
    shot = shot_of([cv2.remap(ROOM, moved, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT) for moved in maps])
    assert (shot.cut, len(shot.kept)) == (None, 20)
    assert 1.4 * 19 < 240 - map_pixels(shot.frame_from_first[-1], np.array([240, 135]))[0] < 2.6 * 19


def test_a_large_arm_that_enters_a_bare_room_does_not_drag_the_camera():
    bare = cv2.rectangle(np.full_like(ROOM, 220), (60, 40), (420, 230), (150, 150, 150), 6)
    frames = [bare.copy() for _ in range(25)]
    for index, frame in enumerate(frames[1:], 1):
        frame[60:220, : 12 * index] = ARM[60:220, -12 * index :] // 2
    shot = shot_of(frames)
    assert (shot.cut, shot.drift, len(shot.kept)) == (None, 0, 25)


@pytest.mark.parametrize("after", [ELSEWHERE, np.zeros_like(ROOM)], ids=["dissolve", "fade"])
def test_a_scene_that_goes_slowly_is_cut_too(after):
    shot = shot_of([cv2.addWeighted(ROOM, 1 - share, after, share, 0) for share in np.linspace(0, 2, 21).clip(0, 1)])
    assert 0.4 <= shot.cut <= 1.0


def rearranged(frame):
    frame = frame.copy()
    frame[100:, 250:] = ELSEWHERE[100:, 250:]
    return frame


@pytest.mark.parametrize(
    "after",
    [lambda _: ELSEWHERE, np.zeros_like, lambda frame: cv2.resize(frame[70:200, 120:360], SIZE), rearranged],
    ids=["elsewhere", "black", "close-up", "same room"],
)
@pytest.mark.parametrize("at", [6, 11])
def test_a_video_ends_at_its_cut(after, at):
    frames = filmed(speed=0)
    shot = shot_of(frames[:at] + [after(frame) for frame in frames[at:]])
    assert (shot.notes()["cut_at"], len(shot.time), len(list(shot.frames()))) == (at / FPS, at, at)
    assert list(shot.warnings()) == [f"The video has a cut at {at / FPS:.2f} s. It was scored up to there."]


def test_a_bare_room_is_not_continued_by_a_busy_one_that_is_as_bright():
    bare = cv2.circle(np.full_like(ROOM, 128), (240, 135), 20, (0, 0, 0), -1)
    assert shot_of([bare, *[96 + ELSEWHERE // 4] * 6]).cut == 0.1


def test_a_flash_is_left_out_but_a_longer_absence_is_a_cut():
    frames = filmed()
    flash = shot_of([*frames[:4], np.full_like(ROOM, 255), *frames[5:]])
    assert (flash.cut, flash.kept.tolist()) == (None, [0, 1, 2, 3, *range(5, 12)])
    assert "left out: 1, the first at 0.40 s" in next(flash.warnings())
    assert shot_of([*frames[:4], *[ELSEWHERE] * 5, *frames[4:]]).cut == 0.4


def test_large_steps_between_repeated_frames_are_no_cuts():
    frames = [np.roll(ARM, 60 * step, axis=1) for step in range(5)]
    frames = [np.vstack([frame[:90], ROOM[90:]]) for frame in frames for _ in range(6)]
    assert shot_of(frames, fps=30).cut is None


@pytest.mark.parametrize("size", [(2, 2), (16, 16), (2000, 4), (4, 2000)])
def test_any_shape_of_frame_is_followed(size):
    assert shot_of([clutter(0, size)] * 3).kept[0] == 0
