"""What release 3a75079 stored still opens, whole."""

import json
import shutil

import numpy as np
import pytest

import wmbench
from retarget.trackers.keypoint_files import parse_keypoints
from wmbench.core.camera import Camera
from wmbench.scoring.results.source_video import stored_episode
from wmbench.synthetic.probes.case_folder import CaseFolder
from wmbench.synthetic.probes.commands import Commands

pytestmark = pytest.mark.real_data
RUNS = ("hand_run", "sweep/demo/a", "sweep/demo/b")


@pytest.fixture(autouse=True)
def released(data, tmp_path, monkeypatch):
    shutil.copytree(data / "released-3a75079", tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for folder in (tmp_path, *tmp_path.glob("**/")):
        folder.chmod(0o700)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_has_its_rows_its_score_and_every_episodes_scene_motion_and_evidence(name):
    run = wmbench.load_run(name)
    lines = [json.loads(line) for line in (run.folder / "results.jsonl").read_text().splitlines()]
    assert [(row.task, row.sample, row.status, row.success) for row in run.rows] == [
        (line["task"], line["sample"], line["status"], line["success"]) for line in lines
    ]
    assert run.summary["success_rate"] == json.loads((run.folder / "summary.json").read_text())["success_rate"]
    scored = [row for row in run.rows if row.status == "scored"]
    assert len(scored) == 2
    for row in scored:
        stored = stored_episode(run, row)
        assert stored.setup.verdict.success == row.success
        assert min(len(part.time) for part in (stored.actions, stored.evidence, stored.motion)) > 10


def test_the_stored_actions_still_give_their_verdicts(cli):
    for name in RUNS[:2]:
        outcome = cli("replay", name, "--verify", "--jobs", 1, "--json")
        assert (outcome.status, json.loads(outcome.out)["verified"]) == (0, True)


def test_a_sweep_is_ranked_compared_reported_and_planned_again(cli, tmp_path):
    before = json.loads((tmp_path / "sweep/leaderboard.json").read_text())
    now = json.loads(cli("leaderboard", "sweep", "--json").out)
    for board in (before, now):
        scores = [(one["rank"], one["model"], one["success_rate"]) for one in board["suites"][0]["models"]]
        assert scores == [(1, "a", pytest.approx(1 / 6)), (2, "b", 0)]
    assert cli("leaderboard", "sweep", "--out", "sweep/leaderboard.md").status == 0
    assert "cannot be told apart" in cli("compare", "sweep").out
    assert cli("report", "sweep", "hand_run", "--clips", "none", "--jobs", 1, "--out", "page").status == 0
    assert "16.7%" in (tmp_path / "page/report.html").read_text()
    for name in ("a", "b"):  # the data's `input` paths were replaced, and the rest is as it was stored
        path = tmp_path / f"sweep/demo/{name}/run.json"
        path.write_text(path.read_text().replace("/data/videos", str(tmp_path / "videos")))
    planned = json.loads(cli("sweep", "study.yaml", "--out", "sweep", "--dry-run", "--json").out)
    assert [(run["model"], run["matched"]) for run in planned["runs"]] == [("a", 2), ("b", 2)]


def test_a_suite_has_its_tasks_and_first_frames(cli, tmp_path):
    assert list(wmbench.load_suite("./suite").tasks) == ["pick", "put_on_plate", "discard_trash"]
    assert cli("inputs", "--suite", "./suite", "--out", "inputs").status == 0
    assert len(list(tmp_path.glob("inputs/*/*.png"))) == 3


def test_probe_cases_have_their_scenes_commands_and_answers(tmp_path):
    cases = CaseFolder(tmp_path / "cases")
    assert len(cases.key.cases) == len(list(tmp_path.glob("cases/inputs/pick/*.npz"))) == 11
    for case in cases.key.cases:
        assert len(cases.truth(case).time) > 10
        assert len(Commands.load(tmp_path / f"cases/inputs/{case.stem}.npz").time) > 10
    assert wmbench.run_probes("cases", lambda frame, actions: [frame[::8, ::8]] * 2, "made") == 11


def test_a_keypoint_file_gives_a_hand(tmp_path):
    with np.load("hand.hands.npz") as stored:
        (width, height), pixels = stored["size"].tolist(), stored["pixels"]
    camera = Camera(width, height, 0.6 * width, 0.6 * width, width / 2, height / 2, np.eye(4))
    keypoints = parse_keypoints((tmp_path / "hand.hands.npz").read_bytes(), len(pixels), camera)
    assert np.isfinite(pixels).any()
    assert np.array_equal(np.isfinite(keypoints).all(axis=-1), np.isfinite(pixels).all(axis=-1))
