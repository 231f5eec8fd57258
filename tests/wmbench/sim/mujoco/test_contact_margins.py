"""Millimetres of error in a path must not decide a verdict, under the settings that a suite gets by default."""

import numpy as np
import pytest

from wmbench.core.geometry import transform
from wmbench.core.scene.scene import Body, Model
from wmbench.inputs.suite.load import load_suite
from wmbench.sim.conformance.scenes import tool_path
from wmbench.sim.mujoco.engine import MujocoEngine

from ..motions import SHUT, holds, perform, script

FINGERTIP = 0.009  # m beyond the tool centre
BASE = {"shape": "cylinder", "radius": 0.04, "height": 0.02}


@pytest.mark.parametrize("depth", [0.001, 0.005])
def test_the_default_arm_slides_along_a_table_that_its_path_grazes(demo_suite, depth):
    scene = demo_suite.episodes[0].scene
    z = scene.table.height + FINGERTIP - depth
    start, end = (0.62, 0.3, z), (0.72, 0.2, z)
    path = script([(0, (0.62, 0.3, z + 0.05), 0.08), (0.4, start, 0.08), (1.0, end, SHUT)])
    rollout = MujocoEngine().execute(scene, path, 0.3)
    assert holds(rollout, ever={"touching": ["gripper", "table"]})
    assert np.linalg.norm((tool_path(rollout)[-1] - end)[:2]) < 0.005
    assert rollout.opening[-1, 0] < 0.001


@pytest.mark.parametrize("suite", ["robowm-robot", "robowm-human"])
@pytest.mark.parametrize(
    ("above", "aside", "pressed"), [(-0.015, 0, True), (0.001, 0, True), (0.008, 0, False), (-0.005, 0.065, False)]
)
def test_a_button_is_pressed_anywhere_in_its_travel_and_nowhere_else(suite, above, aside, pressed):
    episode = load_suite(suite).episode("push_button", 0)
    button = episode.scene.bodies["button"]
    button = Body(button.model, transform([0.5, 0, 0]))
    low, high = ((0.5 + aside, 0, button.model.bounds()[1, 2] + FINGERTIP + height) for height in (above, 0.03))
    rollout = perform(
        script([(0, high, SHUT), (0.5, low, SHUT), (0.2, low, SHUT), (0.3, high, SHUT)]), {"button": button}
    )
    assert episode.task.goal.held(rollout)[-1] == pressed


@pytest.mark.parametrize(
    ("change", "more", "cause"),
    [
        ({"part": "lid"}, {}, "a part named 'lid'"),
        ({"travel": [0.005, -0.003]}, {}, "from its end stop"),
        ({"travel": [0, 0]}, {}, "from its end stop"),
        ({}, {"parts": [BASE | {"name": "cap"}]}, "another part to stand on"),
        ({}, {"hinge": {"range": [0, 1]}}, "cannot have a spring"),
    ],
)
def test_a_spring_that_cannot_work_is_refused(change, more, cause):
    spring = {"part": "cap", "travel": [-0.003, 0.005], "force": 5} | change
    with pytest.raises(ValueError, match=cause):
        Model.model_validate({"parts": [BASE, BASE | {"name": "cap"}], "mass": 0.1, "spring": spring} | more)
