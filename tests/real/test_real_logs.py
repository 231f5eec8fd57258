from collections import Counter

import numpy as np
import pytest
from PIL import Image

import wmbench
from wmbench.core.geometry import apply
from wmbench.core.judge.verdict import judge
from wmbench.inputs import logs
from wmbench.scoring.discovery.discover import discover
from wmbench.sim.mujoco.engine import MujocoEngine

from .negative_controls import controls, shifted

pytestmark = pytest.mark.real_data


def test_every_real_log_succeeds_through_every_step(data, tmp_path):
    run = wmbench.execute(data / "robowm/GT", "robowm-robot", out=tmp_path, jobs=2)
    scored = [row for row in run.rows if row.status != "missing"]
    assert len(scored) >= 63
    assert [row for row in scored if not (row.success and row.reference_success and row.progress == 1)] == []
    assert run.info["unmatched"] == []


def test_no_negative_control_passes(data, robot_suite):
    slots = discover(data / "robowm/GT", robot_suite, (), logs.SUFFIXES).slots
    tried, passed = Counter(), []
    for name, episode, log in controls({slot.episode: logs.read_log(slot.path) for slot in slots if slot.path}):
        verdict = judge(MujocoEngine().execute(episode.scene, log.actions(), episode.task.settle), episode.task)
        tried[name] += 1
        passed += [(name, episode.stem)] * verdict.success
        if name == "hitting the table":
            assert verdict.reference_success, "the control must really hit the table"
    assert passed == []
    assert len(tried) == 5
    assert tried.total() >= 148


@pytest.mark.parametrize(
    ("offset", "success"), [((0, 0, 0.005), True), ((0, 0, -0.005), True), ((0, 0, 0.015), False), ((0.1, 0, 0), False)]
)
def test_a_press_survives_millimetres_of_error_but_not_a_miss(data, robot_suite, offset, success):
    for episode in robot_suite.select(["push_button"]):
        log = shifted(logs.read_log(data / f"robowm/GT/button/episode_{episode.number:06d}.json"), np.array(offset))
        rollout = MujocoEngine().execute(episode.scene, log.actions(), episode.task.settle)
        assert judge(rollout, episode.task).success == success, episode.stem


def test_each_banana_lies_on_its_picture(data, robot_suite):
    placed = [
        (one, body) for one in robot_suite.episodes for body in one.scene.bodies.values() if body.kind == "banana"
    ]
    assert len(placed) == 7
    for episode, body in placed:
        (rod,) = body.model.parts
        x, y = episode.camera.project(apply(body.pose(), np.add(rod.points, rod.at))).round().astype(int).T
        red, _, blue = np.asarray(Image.open(data / "robowm" / episode.first_frame).convert("RGB"), int)[y, x].T
        assert (red - blue > 40).all(), episode.stem
