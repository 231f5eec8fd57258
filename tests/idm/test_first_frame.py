"""A reader that fails on frame 0 is at fault itself, and must not charge the model."""

from dataclasses import replace

import numpy as np
import pytest

from idm.extractor import InverseDynamics
from wmbench.inputs.video.clip import Clip
from wmbench.inputs.video.decode import read_frames
from wmbench.inputs.video.encode import write_video
from wmbench.scoring.results.run_folder import load_run
from wmbench.synthetic.demo.clips import clip_of
from wmbench.utils.errors import CannotFollowError


@pytest.fixture(scope="module")
def picture():
    return next(read_frames(clip_of("pick", 0).path))


def extract(episode, frames, robot):
    camera = episode.camera.resized(*frames[0].shape[1::-1])
    return InverseDynamics().extract(Clip(np.arange(len(frames)) / 4, camera, frames.__iter__), [robot])


def test_a_picture_without_a_franka_cannot_be_followed(demo_suite, picture):
    episode = demo_suite.episode("pick", 0)
    with pytest.raises(CannotFollowError, match="does not find the arm"):
        extract(episode, [np.full_like(picture, 128)] * 2, episode.scene.robots[0])


def test_an_arm_that_vanishes_after_a_true_first_frame_is_the_fault_of_the_video(demo_suite, picture):
    episode = demo_suite.episode("pick", 0)
    actions = extract(episode, [picture, *[np.full_like(picture, 128)] * 3], episode.scene.robots[0])
    assert actions.notes["arm_found"] < 1


def test_an_arm_that_stands_otherwise_than_its_suite_says_cannot_be_followed(demo_suite, picture):
    episode = demo_suite.episode("pick", 0)
    (robot,) = episode.scene.robots
    with pytest.raises(CannotFollowError, match=r"\d+ mm from its start pose"):
        extract(episode, [picture] * 2, replace(robot, joints=robot.joints + 0.3 * np.eye(7)[3]))


def test_a_hand_in_its_place_is_followed_although_the_arm_is_hidden(demo_suite, picture):
    episode = demo_suite.episode("pick", 0)
    (robot,) = episode.scene.robots
    camera = episode.camera.resized(*picture.shape[1::-1]).seen_from(robot.world_from_base)
    hand = robot.model.link_poses(robot.joints)[-1, :3, 3] + (0, 0, -0.03)
    pixels = np.stack(np.indices(picture.shape[:2])[::-1], axis=-1)
    far = np.linalg.norm(pixels - camera.project(hand), axis=-1) > 0.2 * camera.fx / np.linalg.norm(
        hand - camera.position
    )
    hidden = np.where(far[..., None], 128, picture).astype(np.uint8)
    assert extract(episode, [hidden] * 2, robot).joints[0, 0] == pytest.approx(robot.joints, abs=0.02)


def test_its_row_is_an_error_that_is_left_out_of_the_score(cli, own_suite, picture, tmp_path):
    task = own_suite / "pick.yaml"
    before, after = task.read_text().split("joints: [")
    task.write_text(f"{before}joints: [1.0,{after.partition(',')[2]}")
    write_video(tmp_path / "videos/pick/episode_000000.mp4", [picture] * 12, 12)
    outcome = cli("score", "videos", "--suite", own_suite, "--task", "pick", "--out", "run", "--jobs", 1)
    run = load_run(tmp_path / "run")
    assert [(row.status, row.failure.mode) for row in run.rows] == [("error", "cannot_follow")]
    assert (outcome.status, run.summary["success_rate"]) == (1, None)
    assert "wmbench cannot follow this robot or view" in outcome.err
    assert "Traceback" not in outcome.err
