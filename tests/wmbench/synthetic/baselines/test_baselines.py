"""Baselines are ordinary runs, which stand beside any model's and give a suite its floor."""

import csv
import json
import shutil

import pytest

import wmbench
from wmbench.scoring.ceilings.store import VARIABLE
from wmbench.synthetic.baselines import run as baselines

SUITE = """
format: 1
name: mine
tasks: [lift, once]
table: {height: 0.2, x: [0.16, 0.99], y: [-0.42, 0.45]}
arms: {left: {joints: [0, -0.5041, 0, -2.3355, 0, 1.8315, -0.7854]}}
cameras:
  front: {size: [640, 360], focal: [360, 360], centre: [320, 180], position: [0.6, -0.7, 0.6], quat: [0.5722, -0.82, 0, 0]}
models: {cube: {mass: 0.05, parts: [{shape: box, size: [0.04, 0.04, 0.04]}]}}
"""  # noqa: E501
TASK = """
format: 1
name: NAME
camera: front
arms: [left]
steps: [{grasp: {grasped: item}}]
goal: {all: [{lifted: item, by: 0.05}, {grasped: item}], hold: 0.1}
expert: [{grasp: item}, {lift: item}]
episodes:
"""
# Episode 0 is served by episode 1's motion, and so fails. Episode 2 is where episode 0 is.
PLACES = {"lift": [(0.5, 0), (0.6, 0.2), (0.5, 0.002)], "once": [(0.5, 0)]}


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mine")
    (folder / "suite.yaml").write_text(SUITE)
    for task, places in PLACES.items():
        lines = (
            f"  - {{number: {n}, objects: {{item: {{model: cube, at: {[*at]}}}}}}}\n" for n, at in enumerate(places)
        )
        (folder / f"{task}.yaml").write_text(TASK.replace("NAME", task) + "".join(lines))
    return folder


@pytest.fixture(scope="module")
def blind(suite, tmp_path_factory):
    """The blind run, and the shelf on which it left its floor."""
    folder = tmp_path_factory.mktemp("blind")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, str(folder / "shelf"))
        return wmbench.baseline("blind", suite, out=folder / "run"), folder / "shelf"


@pytest.fixture(scope="module")
def model(suite, tmp_path_factory):
    """A run of two samples of one episode, as if it had been read from videos."""
    folder = tmp_path_factory.mktemp("model")
    start = wmbench.load_suite(suite).episodes[0].scene.robots[0].joints
    for name in ("lift_1_seed0", "lift_1_seed1"):
        (folder / f"{name}.json").write_text(json.dumps([[*start, 0.04, 0.04]] * 3))
    run = wmbench.execute(folder, suite, tasks=["lift"], episode=1, model="wan", out=folder / "run").folder
    info = json.loads((run / "run.json").read_text())
    info |= {"extractor": {"method": 3}, "settings": info["settings"] | {"extractor": "idm"}}
    (run / "run.json").write_text(json.dumps(info))
    return run


def test_no_episode_gets_its_own_expert_and_a_task_of_one_episode_is_left_out(blind):
    run = wmbench.load_run(blind[0].folder)
    assert [(row.model, row.task, row.success) for row in run.rows] == [
        ("blind baseline", "lift", success) for success in (False, False, True)
    ]
    assert (run.summary["partial"], list(run.info["refused_tasks"])) == (True, ["once"])


@pytest.mark.parametrize(("kind", "score"), [("still", "0.0%"), ("random", "0.0%"), ("expert", "100.0%")])
def test_the_other_baselines_say_what_they_are_and_can_be_replayed(cli, suite, kind, score):
    outcome = cli("baseline", kind, "--suite", suite, "--task", "once", "--out", "run", "--jobs", 1)
    assert (outcome.status, f"Score: {score}" in outcome.out) == (0, True), outcome
    assert f"The {kind} baseline is not a model" in outcome.out
    assert cli("replay", "run", "--verify", "--jobs", 1).status == 0


def test_a_repeat_executes_nothing_and_another_kind_does_not_replace_it(suite, blind, tmp_path, monkeypatch):
    out = shutil.copytree(blind[0].folder, tmp_path / "run")
    monkeypatch.setenv(VARIABLE, str(tmp_path / "shelf"))
    monkeypatch.setattr(baselines, "score_actions", None)
    assert wmbench.baseline("blind", suite, out=out).rows == blind[0].rows
    with pytest.raises(wmbench.WmbenchError, match="holds a run with another"):
        wmbench.baseline("still", suite, out=out)


def test_a_baseline_that_a_task_cannot_have_is_refused(cli, suite, tmp_path):
    assert "there is none" in cli("baseline", "blind", "--suite", suite, "--task", "once").err
    assert "needs an `expert`" in cli("baseline", "expert", "--suite", "demo").err
    assert not (tmp_path / "runs").exists()


def test_a_suite_of_ones_own_gets_its_floor_from_the_shelf_or_from_the_run(blind, model, monkeypatch):
    assert wmbench.leaderboard(model)["suites"][0]["floor"] is None
    assert wmbench.leaderboard([model, blind[0].folder])["suites"][0]["floor"]["tasks"] == {"lift": 1 / 3}
    monkeypatch.setenv(VARIABLE, str(blind[1]))
    assert wmbench.leaderboard(model)["suites"][0]["floor"]["trials"] == 3


def test_a_baseline_stands_beside_videos_unranked_and_changes_no_score(cli, blind, model, tmp_path):
    exports = [tmp_path / name for name in ("board.csv", "board.tex")]
    (alone,) = wmbench.leaderboard(model, samples=2)["suites"]
    (board,) = wmbench.leaderboard([blind[0].folder, model], samples=2, out=exports)["suites"]
    assert (board["models"][0], board["track"], board["uneven_samples"]) == (alone["models"][0], "robot", False)
    assert [board["models"][1][key] for key in ("rank", "baseline", "rows")] == [None, "blind", 1]
    assert {row["baseline"] for row in csv.DictReader(exports[0].read_text().splitlines())} == {"", "blind"}
    assert "The blind baseline is not a model" in exports[1].read_text()
    assert "The floor is" in cli("compare", blind[0].folder, model).out
    assert cli("report", blind[0].folder, model, "--out", "report.html").status == 0
    page = (tmp_path / "report.html").read_text()
    assert ("not a model" in page, "Ranked apart" in page) == (True, False)
