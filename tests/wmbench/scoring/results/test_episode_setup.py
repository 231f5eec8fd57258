import json

import pytest

from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import judge
from wmbench.scoring.results.episode_setup import Setup
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.utils.digests import digest


@pytest.mark.parametrize(
    ("task", "version"),
    [("cut_sausage", 4), ("hand_over", 4), ("fold_shirt", 4), ("turn_off_faucet", 4), ("fold_towel_two_hands", 1)],
)
def test_a_setup_reads_back_and_has_the_lowest_version_that_will_do(varied_episode, task, version):
    scene, goal = (episode := varied_episode(task)).scene, episode.task
    verdict = judge(MujocoEngine().execute(scene, Actions.still(scene.robots), 0.02), goal)
    content = Setup(0, 0, goal, scene, episode.camera, "mujoco", {}, None, None, True, verdict).to_bytes()
    assert json.loads(content)["format_version"] == version and not verdict.success
    assert version == 4 or not any(key in content for key in (b'"joined"', b'"rectangle"'))
    back = Setup.from_bytes(content)
    assert digest(back.scene, back.task) == digest(scene, goal)
