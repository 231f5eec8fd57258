import cv2
import numpy as np
import pytest

import wmbench
from wmbench.closed_loop.agents.agent_run import AgentConfig, AgentRun
from wmbench.closed_loop.cameras import find_photo
from wmbench.inputs.suite.subsets import Subset
from wmbench.inputs.video.decode import read_image

pytestmark = [pytest.mark.real_data, pytest.mark.gl]


def test_a_policy_and_an_agent_see_the_same_twin_in_the_photo(data, robot_suite, tmp_path):
    assets, episode = data / "robowm", robot_suite.select(["pick"])[0]
    env = wmbench.TaskEnv(robot_suite, "pick", cameras=["main"], width=160, assets=assets)
    seen = env.reset(options={"episode": episode.number})[0]["pixels"]["main"]
    with AgentRun(Subset.of(robot_suite), ["pick"], tmp_path / "run", "mine", AgentConfig(width=160), assets) as run:
        assert np.array_equal(run.call("look", {}).picture, seen)
    photo = read_image(find_photo(robot_suite, episode, assets))
    photo = cv2.resize(photo, seen.shape[1::-1], interpolation=cv2.INTER_AREA)
    assert np.median(np.abs(photo.astype(int) - seen)) < 3
