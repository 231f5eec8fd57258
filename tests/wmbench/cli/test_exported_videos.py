"""Videos as generators and evaluation scripts export them."""

import json

import av
import cv2
import numpy as np
import pytest
from PIL import Image

import wmbench
from wmbench.inputs.video.clip import read_episode_clip
from wmbench.inputs.video.decode import read_frames
from wmbench.inputs.video.encode import write_video
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.prepare import prepare
from wmbench.synthetic.demo.clips import CLIPS

SCORE = ("score", "videos", "--suite", "demo", "--task", "pick", "--jobs", 1, "--out", "run")


@pytest.fixture(scope="module")
def truth():
    return list(read_frames(CLIPS[0].path))


def test_a_still_beside_the_ground_truth_does_not_pass(cli, tmp_path, truth):
    still = cv2.GaussianBlur(truth[0], (0, 0), 1)
    write_video(tmp_path / "videos/pick_0.mp4", (np.hstack([still, frame]) for frame in truth[::2]), 10)

    cli(*SCORE)
    (row,) = wmbench.load_run("run").rows
    assert (row.status, row.failure.mode) == ("rejected", "several_panels")
    assert "shows the scene twice, in panels 1 and 2 of 2" in row.failure.message

    cli(*SCORE, "--panel", 2)
    (row,) = wmbench.load_run("run").rows
    assert (row.success, row.notes["panel"]) == (True, 2)
    assert cli("report", "run").status == 0
    (clip,) = (tmp_path / "run").rglob("*.mp4")
    with av.open(clip) as container:
        assert container.streams.video[0].height == pytest.approx(truth[0].shape[0], abs=4)


def test_a_ping_pong_in_an_animated_png_is_scored_by_its_forward_half(cli, tmp_path, truth):
    forth = [Image.fromarray(frame) for frame in truth[::2]]
    (tmp_path / "videos/pick").mkdir(parents=True)
    path, rest = tmp_path / "videos/pick/episode_000000_00001_.png", forth[1:] + forth[-2:0:-1]
    forth[0].save(path, save_all=True, append_images=rest, duration=200, compress_level=0)
    forth[0].save(path.with_name("episode_000000.png"))

    outcome = cli(*SCORE)
    (row,) = wmbench.load_run("run").rows
    assert (row.success, row.notes["reversed_at"]) == (True, pytest.approx(0.2 * (len(forth) - 1), abs=0.61))
    assert "plays backwards" in outcome.err


def test_a_still_after_the_ground_truth_does_not_pass(cli, tmp_path, truth):
    write_video(tmp_path / "videos/pick_0.mp4", truth[::2] + truth[:1] * 20, 10)
    cli(*SCORE)
    (row,) = wmbench.load_run("run").rows
    assert (row.status, "shows the scene twice: it starts anew" in row.failure.message) == ("rejected", True)


def test_red_and_blue_are_swapped_back(tmp_path, truth):
    write_video(tmp_path / "pick_0.mp4", (frame[..., ::-1].copy() for frame in truth[:2]), 10)
    (job,) = prepare(tmp_path, "demo", ScoreConfig(tasks=["pick"])).jobs
    clip = read_episode_clip(job.path, job.episode.camera, job.start, job.starts, None)
    assert "swapped back" in clip.warnings[0]
    assert cv2.absdiff(next(clip.frames()), truth[0]).mean() < 3 < cv2.absdiff(truth[0][..., ::-1], truth[0]).mean()


def test_a_negative_is_called_one(cli, tmp_path, truth):
    write_video(tmp_path / "videos/pick_0.mp4", (frame * np.uint8(255) for frame in truth[:3]), 10)
    cli(*SCORE)
    (row,) = wmbench.load_run("run").rows
    assert (row.status, "colours are inverted" in row.failure.message) == ("rejected", True)


@pytest.mark.parametrize(
    ("names", "samples"),
    [
        (["episode_000000_00001.mp4"], [1]),
        (["episode_000000_00001-audio.mp4"], [1]),
        (["episode_000000_00001.mp4", "episode_000000_00001-audio.mp4", "episode_000000_00002_.webp"], [1, 2]),
        (["episode_000000-0.mp4", "episode_000000-1.mp4"], [0, 1]),
        (["episode_000000_seed7_00001.mp4"], [7]),
    ],
)
def test_a_generators_counter_is_the_sample(cli, tmp_path, names, samples):
    (tmp_path / "videos/pick").mkdir(parents=True)
    for name in names:
        (tmp_path / "videos/pick" / name).touch()
    listing = json.loads(cli(*SCORE, "--dry-run", "--json").out)
    assert [(one["episode"], one["sample"]) for one in listing["matched"]] == [(0, sample) for sample in samples]
    assert (listing["extra"], listing["ambiguous"], listing["refusal"]) == ([], [], None)
