from collections import Counter

import pytest

import wmbench
from wmbench import logs
from wmbench.controls import controls
from wmbench.engines.mujoco_engine import MujocoEngine
from wmbench.judge.verdict import judge
from wmbench.runs.discover import discover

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
