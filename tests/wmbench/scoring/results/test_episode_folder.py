import json
from dataclasses import replace

import numpy as np
import pytest

import wmbench
from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import Failure, Verdict
from wmbench.core.trace import Trace
from wmbench.explain.apparent.tracks import Tracks
from wmbench.explain.evidence import Evidence
from wmbench.scoring.results.episode_folder import StoredEpisode
from wmbench.scoring.results.episode_setup import Setup
from wmbench.scoring.results.motion import motion_from_bytes, motion_to_bytes
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError


def setup_of(episode):
    verdict = Verdict(False, 0.5, {"contact": 0.1, "lift": None}, None, Failure("slip", "lift", 1.0, "It slid."))
    parts = (episode.task, episode.scene, episode.camera)
    return Setup(episode.number, 0, *parts, "mujoco", {"numpy": "2"}, "abc", None, True, verdict)


@pytest.fixture(scope="module")
def episode():
    return wmbench.load_suite("demo").episodes[0]


@pytest.mark.parametrize("suite", ["robowm-robot", "robowm-human"])
def test_every_task_and_scene_comes_back_to_the_last_bit(suite):
    for episode in {one.task.name: one for one in wmbench.load_suite(suite).episodes}.values():
        setup = setup_of(episode)
        assert digest(Setup.from_bytes(setup.to_bytes())) == digest(setup), episode.stem


def test_evidence_comes_back_with_or_without_a_trace(episode):
    rng, time = np.random.default_rng(0), np.arange(5) / 10
    tracks = Tracks(time, {"item": rng.random((5, 2))}, {"item": rng.random((5, 3))}, {"item/any key": rng.random(5)})
    keypoints = rng.random((5, 1, 3, 2)).astype(np.float32)
    trace = Trace(time, keypoints, np.array([[0, 1]]), np.full((5, 1), np.nan), 0.01, np.zeros((5, 1)), "arm")
    full = Evidence(episode.camera, time, 0.5, trace, tracks)
    for evidence in (full, replace(full, cut=None, trace=None)):
        assert digest(Evidence.from_bytes(evidence.to_bytes())) == digest(evidence)


def test_the_stored_motion_is_the_executed_one_at_every_other_sample(episode):
    rollout = MujocoEngine().execute(episode.scene, Actions.still(episode.scene.robots, 0.3), 0.2)
    motion = motion_from_bytes(motion_to_bytes(rollout), episode.scene)
    assert motion.centre("item") == pytest.approx(rollout.centre("item")[::2], abs=1e-6)
    assert motion.joints == pytest.approx(rollout.joints[::2], abs=1e-6)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda found: found | {"format_version": 99}, "newer wmbench"),
        (lambda found: {key: value for key, value in found.items() if key != "scene"}, "it lacks 'scene'"),
        (lambda found: found | {"scene": found["scene"] | {"bodies": {}}}, "'item' is not one of its objects"),
        (lambda found: [], "is damaged"),
    ],
)
def test_a_broken_setup_is_named_with_its_cause(episode, tmp_path, change, words):
    (tmp_path / "episode.json").write_text(json.dumps(change(json.loads(setup_of(episode).to_bytes()))))
    with pytest.raises(WmbenchError, match=f"episode.json.*{words}"):
        _ = StoredEpisode(tmp_path).setup


def test_absent_files_are_none_and_broken_ones_are_errors(tmp_path):
    assert (StoredEpisode(tmp_path).setup, StoredEpisode(tmp_path).evidence) == (None, None)
    (tmp_path / "evidence.npz").write_bytes(b"PK cut short")
    with pytest.raises(WmbenchError, match=r"evidence\.npz is damaged"):
        _ = StoredEpisode(tmp_path).evidence
