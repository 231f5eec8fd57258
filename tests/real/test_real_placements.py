from pathlib import Path

import numpy as np
import pytest
import yaml

from real2sim.place.command import read_photo
from real2sim.place.hints import HintsFile
from real2sim.place.known_scene import read_stage
from real2sim.place.scene import place_objects
from wmbench.core.actions import Actions
from wmbench.inputs.suite.load import load_suite
from wmbench.sim.mujoco.engine import MujocoEngine

pytestmark = pytest.mark.real_data

HINTS = yaml.safe_load((Path(__file__).parents[2] / "results/placements.yaml").read_text())["tasks"]
TASKS = [task for task in HINTS if task not in ("cook", "lift_box")]  # these two have no first frame


@pytest.fixture(scope="module")
def suite():
    return load_suite("robowm-human")


def test_every_first_frame_has_an_episode(data, suite):
    frames = {data / "robowm" / episode.first_frame for episode in suite.episodes if episode.first_frame}
    assert len(frames) == 104
    assert frames == set(data.glob("robowm/third_party/phantom/data/raw/hand_dataset/*/*/*_first_frame.jpg"))


@pytest.mark.parametrize("task", TASKS)
def test_the_hints_give_the_poses_in_the_suite_and_they_rest(data, suite, task):
    episode = suite.episode(task, 3)
    scene, photo = episode.scene, read_photo(data / "robowm" / episode.first_frame)
    placed = place_objects(photo, HintsFile(format=1, objects=HINTS[task][3]), read_stage("robowm-human"))
    rollout = MujocoEngine().execute(scene, Actions.still(scene.robots), 0.5)
    for name, body in {**scene.bodies, **scene.cloths}.items():
        stored = [*body.world_from_body[:2, 3], getattr(body, "joint", 0)]
        assert placed[name].pose[[0, 1, 3]] == pytest.approx(stored, abs=0.002)
        assert np.ptp(rollout.centre(name), axis=0).max() < 0.002
