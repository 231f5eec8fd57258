"""The retargeting rule was developed on these clips: this guards it, and measures no generalisation."""

from dataclasses import replace

import numpy as np
import pytest

import wmbench
from wmbench.inputs.video.clip import Clip
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.downscale import downscale
from wmbench.inputs.video.encode import write_video

from . import hand_clips as hands

pytestmark = pytest.mark.real_data
SUCCEEDING = [task for task in hands.EVENTS if task != "pour_water"]  # results/accuracy.md says why that one fails


@pytest.mark.parametrize("task", SUCCEEDING)
def test_a_real_clip_succeeds_and_its_spoiled_copies_do_not(data, hand_models, task):
    take = hands.open_take(data / "real_hand", data / "robowm", task, hand_models)
    passed = {"as it is": take.succeeds(), "squeezed": take.succeeds_squeezed()} | take.spoiled()
    assert [name for name, success in passed.items() if success] == ["as it is", "squeezed"]


def test_a_mirrored_clip_gives_the_mirrored_path(data, hand_models):
    errors = hands.open_take(data / "real_hand", data / "robowm", "pick_cube", hand_models).mirror_errors()
    assert np.all(errors.max(axis=0) < [0.002, 1, 0.001])


@pytest.mark.parametrize("seconds", [5, 6])
def test_a_press_counts_if_the_clip_ends_with_the_finger_on_the_button(data, hand_models, seconds):
    take = hands.open_take(data / "real_hand", data / "robowm", "push_button", hand_models)
    assert take.succeeds(take.motion(np.flatnonzero(take.clip.time < seconds)))


def test_a_generated_stapler_that_rises_beside_the_thumb_fails_and_its_hand_may_leave(data, hand_models, tmp_path):
    options = {"assets": data / "robowm", "out": tmp_path, "hand_models": hand_models}
    run = wmbench.score(data / "real_hand", "robowm-human", model="wan_26", **options)
    (row,) = (row for row in run.rows if row.status != "missing")
    assert (row.status, row.task, row.episode, row.success) == ("scored", "put_in_box", 4, False)
    assert row.notes["longest_gap"] > 0.3
    assert not [warning for warning in row.warnings if "lost" in warning]


def test_a_video_without_a_hand_fails_and_says_so(cli, data, hand_models, tmp_path):
    episode = wmbench.load_suite("robowm-human").episode("pick_cube", 0)
    frame = read_image(data / "robowm" / episode.first_frame)
    frame[:330, :640] = 90
    write_video(tmp_path / "videos/pick_cube/episode_000000.mp4", [frame] * 8, 16)
    options = ["--assets", data / "robowm", "--hand-models", hand_models, "--out", "run"]
    outcome = cli("score", "videos", "--suite", "robowm-human", *options)
    row = wmbench.load_run(tmp_path / "run").rows[0]
    assert (outcome.status, row.status, row.success, row.failure.mode) == (0, "scored", False, "no_hand")
    assert "No hand was found" in outcome.err


def test_an_idle_hand_does_not_hide_a_working_one_that_was_missed_once(data, hand_models):
    take = hands.open_take(data / "real_hand", data / "robowm", "pick_cube", hand_models)
    frames = list(take.clip.frames())[::4]
    idle = frames[0][:288, 710:404:-1].copy()
    frames[0][:330, :900] = 90
    for frame in frames:
        frame[20:308, -306:] = idle
    take = replace(take, clip=replace(take.clip, time=take.clip.time[::4], frames=lambda: iter(frames)))
    assert take.succeeds()
    assert np.isfinite(take.keypoints[-1]).all(axis=(1, 2)).sum() == 2


@pytest.mark.parametrize("task", ["pour_water", "lift_box", "push_button"])
def test_a_real_success_is_not_called_impossible_even_if_its_execution_fails(data, hand_models, tmp_path, task):
    options = {"assets": data / "robowm", "out": tmp_path, "hand_models": hand_models, "tasks": [task]}
    (row,) = (row for row in wmbench.score(data / "real_hand", "robowm-human", **options).rows if row.source)
    assert (row.status, row.apparent_success, row.flags, row.warnings) == ("scored", True, (), ())


def test_a_lost_hand_is_found_again_even_if_the_quick_search_misses_it(data, hand_models, monkeypatch):
    monkeypatch.setattr("retarget.trackers.palms.PalmDetector.find_near", lambda *_: iter(()))
    take = hands.open_take(data / "real_hand", data / "robowm", "pick_cube", hand_models)
    frames = list(take.clip.pick(range(0, 80, 8)))
    frames[4:6] = [np.full_like(frames[0], 90)] * 2
    take = replace(take, clip=replace(take.clip, time=take.clip.time[:80:8], frames=lambda: iter(frames)))
    assert np.isfinite(take.keypoints).all(axis=(2, 3)).any(axis=1).tolist() == [True] * 4 + [False] * 2 + [True] * 4


def test_a_hand_is_found_though_the_scene_fills_a_fifth_of_the_pictures_width(data, hand_models):
    take = hands.open_take(data / "real_hand", data / "robowm", "pick_cube", hand_models)
    camera, frames = take.clip.camera, np.full((8, 720, 1280, 3), 90, np.uint8)
    for frame, picture in zip(frames[1:], take.clip.pick(range(16, 72, 8)), strict=True):
        frame[400:544, 700:956] = downscale(picture, (256, 144))
    far = camera.mapped(256 / camera.width, (700, 400), (1280, 720))
    take = replace(take, clip=Clip(take.clip.time[:64:8], far, lambda: iter(frames)))
    assert np.isfinite(take.keypoints).all(axis=(2, 3)).any(axis=1)[2:].all()
