"""Conditions that tell one part of an object, or of the gripper, from another."""

from dataclasses import replace

import numpy as np
import pytest

from wmbench import Actions, load_suite
from wmbench.core.geometry import rotation_from_vector, transform
from wmbench.core.judge.rules import parse_rule
from wmbench.sim.mujoco.engine import MujocoEngine

from ...sim.motions import SHUT, body, holds, perform, script


@pytest.mark.parametrize(("aside", "height", "by_fingers"), [(0, 0.1, True), (0.07, 0.05, False)])
def test_the_grippers_body_is_no_finger(aside, height, by_fingers):
    post = body(0.5, aside, [{"shape": "box", "size": [0.1, 0.05, 0.1]}], 1.0)
    rollout = perform(script([(0, (0.5, 0, 0.15), SHUT), (1, (0.5, 0, height), SHUT)]), {"post": post})
    assert holds(rollout, pressed="post", force=5)
    assert holds(rollout, **{"pressed": "post", "force": 5, "with": "fingers"}) == by_fingers


def test_over_can_ask_for_one_part():
    scene = load_suite("robowm-human").episode("cook", 4).scene
    rollout = MujocoEngine().execute(scene, Actions.still(scene.robots), 0.1)
    poses = rollout.world_from_body
    held = {**poses, "spatula": poses["pan"] @ transform([0, 0.12, 0.05], rotation_from_vector([0, 0, np.pi / 2]))}
    rollout = replace(rollout, world_from_body=held)
    over = {part: parse_rule({"over": ["spatula", "pan"], "part": part}).now(rollout) for part in ("blade", "handle")}
    assert over["blade"].all()
    assert not over["handle"].any()
    in_hollow = parse_rule({"over": ["spatula", "pan"], "part": "blade", "hollow": True})
    for shift, expected in (([0, 0, 0], True), ([0, 0, -0.08], False), ([0.15, 0, 0], False)):  # under; at its handle
        moved = replace(rollout, world_from_body=held | {"spatula": transform(shift) @ held["spatula"]})
        assert in_hollow.now(moved).all() == expected
