"""`calibrate` and `demos` from end to end. They share one file, since the studio takes seconds to set up."""

import json

import av
import cv2
import numpy as np
import pyarrow.parquet as pq
import pytest

import wmbench
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.video.decode import read_frames, read_image
from wmbench.scoring.ceilings.store import VARIABLE
from wmbench.synthetic.calibration.calibrate import calibrate
from wmbench.synthetic.datasets.lerobot import CAMERA
from wmbench.synthetic.filming import first_frames
from wmbench.synthetic.filming.film import first_frame
from wmbench.synthetic.filming.settings import FilmSettings

SUITE = """format: 1
name: mine
table: {height: 0.2, x: [0.16, 0.99], y: [-0.42, 0.45]}
cameras:
  front:
    {size: [512, 288], focal: [288, 288], centre: [256, 144], position: [0.58, -0.68, 0.64], quat: [0.57, -0.82, 0, 0]}
arms:
  left: {compliant: true}
models:
  cube: {mass: 0.05, colour: [0.8, 0.1, 0.1], parts: [{shape: box, size: [0.04, 0.04, 0.04]}]}
tasks: [pick, unscripted]
"""
TASK = """format: 1
camera: front
arms: [left]
prompt: The {actor} picks up the cube.
steps:
  - contact: {touching: [gripper, item]}
  - lift: {lifted: item, by: 0.05}
goal: {all: [{lifted: item, by: 0.05}, {grasped: item}], hold: 0.5}
"""
EXPERT = "expert:\n  - grasp: item\n  - lift: item\n"
VARY = "vary: {episodes: 1, objects: {item: {models: [cube], x: [0.5, 0.6], y: [-0.1, 0]}}}\n"
FIXED = "episodes: [{number: 0, objects: {item: {model: cube, at: [0.55, 0]}}}]\n"


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path / "shelf"))
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / "suite.yaml").write_text(SUITE)
    (folder / "pick.yaml").write_text(f"name: pick\n{TASK}{EXPERT}{VARY}")
    (folder / "unscripted.yaml").write_text(f"name: unscripted\n{TASK}{VARY}")
    return folder


def changed(picture, other):
    """The share of pixels that differ plainly, at a small size."""
    small = [cv2.resize(one, (128, 72), interpolation=cv2.INTER_AREA) for one in (picture, other)]
    return np.mean(cv2.absdiff(*small).max(axis=2) > 40)


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.rglob("*.mp4")}


@pytest.mark.gl
def test_calibrate_scores_videos_of_known_outcome_and_keeps_them(cli, mine, tmp_path):
    call = ("calibrate", "--suite", mine, "--videos", 2, "--width", 512, "--jobs", 1, "--seed", 1)
    outcome = cli(*call, "--out", "out")
    assert (outcome.status, outcome.err) == (0, "Left out, for lack of an `expert`: unscripted.\n")
    assert "seed 1, which is not held out" in outcome.out
    filmed = stamps(tmp_path / "out")
    assert sorted(filmed) == ["episode_000000-faithful-true_success.mp4", "episode_000000-misses-true_failure.mp4"]
    result = json.loads(cli(*call, "--out", "out", "--json").out)
    assert [(trial["truth"], trial["success"]) for trial in result["trials"]] == [(True, True), (False, False)]
    (shelved,) = (tmp_path / "shelf").rglob("*.json")
    assert result == json.loads(shelved.read_text()) == json.loads((tmp_path / "out/calibration.json").read_text())
    assert (stamps(tmp_path / "out"), len(list(mine.iterdir()))) == (filmed, 3)
    assert "another seed (1)" in cli(*call[:-1], 2, "--out", "out").err


@pytest.mark.gl
def test_a_first_frame_is_drawn_again_and_is_never_absent_for_an_episode_that_shares_it(mine, tmp_path, monkeypatch):
    call = {"videos": 2, "seed": 1, "out": tmp_path / "out", "film": FilmSettings(256, 2, 2)}
    calibrate(mine, **call)
    (frame,), present = (tmp_path / "out/suite/frames/pick").iterdir(), []
    drawn = frame.read_bytes()
    frame.write_bytes(b"by other code")

    def watching(*arguments, **options):
        present.append(frame.exists())
        return first_frame(*arguments, **options)

    monkeypatch.setattr(first_frames, "first_frame", watching)
    calibrate(mine, **call)
    assert (present, frame.read_bytes()) == ([True], drawn)


@pytest.mark.gl
def test_a_hand_is_in_neither_the_first_frame_nor_the_drawn_suite_and_its_row_tells_its_size_and_side(mine, tmp_path):
    (mine / "suite.yaml").write_text(SUITE.replace("compliant: true", "hand_at_tool: true") + "actor: hand\n")
    calibrate(mine, videos=2, seed=1, out=tmp_path / "out", film=FilmSettings(256, 2, 2))
    (episode,) = load_suite(tmp_path / "out/suite").episodes
    assert not episode.scene.robots[0].hand_at_tool
    bare = first_frame(episode, "hand", hands=False)
    assert changed(first_frame(episode, "hand"), bare) > 0.01
    assert changed(read_image(tmp_path / "out/suite" / episode.first_frame), bare) < 0.001
    for row in map(json.loads, (tmp_path / "out/manifest.jsonl").read_text().splitlines()):
        frames, (hand,) = list(read_frames(tmp_path / "out" / row["video"])), row["hands"]
        assert changed(frames[0], bare) < 0.003 < changed(frames[-1], frames[0])
        assert 0.5 <= hand["size"] <= 2
        assert hand["side"] in ("left", "right", "far", "near")


@pytest.mark.gl
def test_demos_are_a_lerobot_dataset_whose_labels_are_the_verdicts(cli, mine, tmp_path):
    call = ("demos", "--suite", mine, "--episodes", 2, "--failures", 0.5, "--width", 64, "--fps", 2, "--jobs", 1)
    summary = json.loads(cli(*call, "--out", "out", "--json").out)
    assert (summary["seed"], summary["tasks"]) == (2000, {"pick": {"successes": 1, "failures": 1}})
    out = tmp_path / "out"
    info, stats = (json.loads((out / f"meta/{name}.json").read_text()) for name in ("info", "stats"))
    table = pq.read_table(out / info["data_path"].format(chunk_index=0, file_index=0))
    assert {CAMERA, *table.column_names} == info["features"].keys() == stats.keys()
    assert table["index"].to_pylist() == list(range(info["total_frames"]))
    assert pq.read_table(out / "meta/tasks.parquet")["task"].to_pylist() == ["The robot arm picks up the cube."]
    pictures = []
    for episode in pq.read_table(out / "meta/episodes/chunk-000/file-000.parquet").to_pylist():
        rows = table[episode["dataset_from_index"] : episode["dataset_to_index"]].to_pydict()
        place = {key: episode[f"videos/{CAMERA}/{key}"] for key in ("chunk_index", "file_index")}
        video = out / info["video_path"].format(video_key=CAMERA, **place)
        with av.open(str(video)) as file:
            frames = list(file.decode(video=0))
        pictures += [frame.to_ndarray(format="rgb24") for frame in frames]
        assert [frame.time for frame in frames] == rows["timestamp"]
        success = episode["wmbench/success"]
        assert success == (episode["wmbench/kind"] == "faithful") == rows["next.success"][-1] == rows["success"][0]
        assert (rows["progress"][0], rows["progress"][-1] == 1, rows["next.success"][0]) == (0, success, False)
        ahead = np.array(rows["action"])[:-1, :7] - np.array(rows["observation.state"])[1:, :7]
        assert np.abs(ahead).max() < 0.1 < np.abs(np.diff(rows["observation.state"], axis=0)).max()
    assert np.ravel(stats[CAMERA]["mean"]) == pytest.approx(np.mean(pictures, axis=(0, 1, 2)) / 255, abs=0.02)

    for suite in (mine, out / "wmbench/suite"):
        outcome = cli("execute", "out", "--suite", suite, "--jobs", 1, "--out", "run")
        run = wmbench.load_run("run")
        assert (outcome.status, run.info["unmatched"], run.rows[0].suite) == (0, [], "mine-seed2000")
        labels = pq.read_table(out / "meta/episodes/chunk-000/file-000.parquet")["wmbench/success"].to_pylist()
        assert [(row.status, row.success) for row in run.rows] == [("scored", label) for label in labels]
    assert "in other scenes than demo's" in cli("execute", "out", "--suite", "demo").err

    whole, others = video.read_bytes(), stamps(out)
    video.write_bytes(whole[:100])
    assert cli(*call, "--out", "out").status == 0
    assert (video.read_bytes(), stamps(out)["file-000.mp4"]) == (whole, others["file-000.mp4"])


def test_a_wrong_call_gets_one_line_and_writes_nothing(cli, mine, tmp_path):
    def refusal(*call):
        outcome = cli(*call, "--suite", mine)
        assert (outcome.status, outcome.err.count("\n"), (tmp_path / "out").exists()) == (2, 1, False)
        return outcome.err

    assert "is not empty" in refusal("demos", "--out", mine)
    assert "needs an `expert`" in refusal("calibrate", "--out", "out", "--task", "unscripted")
    assert "must be even" in refusal("calibrate", "--out", "out", "--width", 321)
    assert "takes no --hand-tracker" in refusal("calibrate", "--out", "out", "--hand-tracker", "hamer")
    assert "must be 1 to" in refusal("demos", "--out", "out", "--episodes", 10**7)
    (mine / "pick.yaml").write_text(f"name: pick\n{TASK}{EXPERT}{FIXED}")
    assert "own episodes with --seed 0" in refusal("demos", "--out", "out")
    assert len(list(mine.iterdir())) == 3
