from dataclasses import replace

import numpy as np
import pytest

from idm.pinches import PRESS, press_pinches
from wmbench.core.actions import Actions
from wmbench.core.geometry import transform
from wmbench.core.robot.ik import solve_path
from wmbench.inputs import plugins
from wmbench.inputs.suite.load import load_suite


def pinch(above):
    """Return a scene with a shirt, and the joints and targets with which fingers shut so far over it and rise."""
    scene = load_suite("varied-robot").episode("fold_shirt", 0).scene
    (robot,), (shirt,) = scene.robots, scene.cloths.values()
    start, down = robot.model.tool_pose(robot.joints), robot.model.gripper.finger_tip + above
    place = shirt.world_from_body[:2, 3]
    stops = [start[:3, 3], (*place, 0.1), (*place, down), (*place, down), (*place, 0.1)]
    path = np.transpose([np.interp(np.arange(41), np.arange(5) * 10, axis) for axis in np.transpose(stops)])
    joints = solve_path(robot.model, transform(path, start[:3, :3]), robot.joints)
    return scene, joints, np.where(np.arange(41) < 22, 0.08, 0.0)


@pytest.mark.parametrize(
    ("above", "sharpness", "lifted"), [(0.004, 0, True), (0.012, 0, False), (0.001, 1, True), (0.004, 1, False)]
)
def test_a_pinch_that_is_read_a_little_too_high_lifts_a_cloth_and_a_miss_does_not(above, sharpness, lifted):
    scene, joints, targets = pinch(above)
    pressed = press_pinches(joints, targets, targets / 0.08, scene.robots[0], sharpness)
    actions = Actions(np.arange(41) / 10, pressed[:, None], targets[:, None])
    rollout = plugins.load("engine", "mujoco")().execute(scene, actions, 0.5)
    assert (rollout.state(len(rollout.time) - 1)[3]["shirt"][..., 2].max() > 0.04) == lifted


def test_only_a_compliant_arm_presses_and_only_where_it_shuts_on_something_thin():
    scene, joints, targets = pinch(0.0)
    (robot,), thin, thick = scene.robots, targets / 0.08, np.maximum(targets / 0.08, 0.6)
    sunk = (robot.model.tool_pose(joints) - robot.model.tool_pose(press_pinches(joints, targets, thin, robot)))[:, 2, 3]
    assert sunk[20:31] == pytest.approx(PRESS, abs=3e-4)
    assert not sunk[:16].any() and not sunk[35:].any()
    assert np.array_equal(press_pinches(joints, targets, thick, robot), joints)
    assert np.array_equal(press_pinches(joints, targets, thin, replace(robot, compliant=False)), joints)
