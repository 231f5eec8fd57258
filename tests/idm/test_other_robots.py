"""The model for robots other than the default one."""

from dataclasses import replace

import numpy as np
import pytest

from idm import crops, fit, gravity, gripper
from idm.detect import Detections
from idm.extractor import InverseDynamics
from idm.keypoints import Keypoints
from idm.training import backgrounds, poses
from idm.training.placement import define_keypoints
from idm.training.weights import inherit_networks, weights_of
from idm.weights import SHIPPED, read_weights
from wmbench import WmbenchError
from wmbench.core.camera import Camera
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.robots.load import load_robot

pytestmark = pytest.mark.real_data


@pytest.fixture(scope="module", params=["widowx", "so100"])
def keypoints(request, data):
    robot = load_robot(request.param)
    return Keypoints(define_keypoints(robot), robot)


@pytest.mark.parametrize("seed", range(4))
def test_keypoints_from_the_meshes_tell_every_joint_and_fit_their_views(keypoints, seed):
    robot, rng = keypoints.robot, np.random.default_rng(seed)
    joints = poses.random_joints(rng, robot, keypoints.spans.arm / 2)
    viewpoint = poses.random_viewpoint(rng, keypoints, robot.link_poses(joints), None)
    camera, opening = Camera(640, 480, 500, 500, 320, 240, viewpoint), keypoints.openings[[5]]
    pixels = camera.project(keypoints.lay_out(joints[None], opening, camera).points)
    measured = fit.Measurements(keypoints, camera, [Detections(pixels, np.ones(pixels.shape[:2]), opening)], opening)
    found = fit.fit_in_sequence(measured, joints + rng.normal(0, 0.1, robot.dof), [0, 0, 0])[-1]
    assert found == pytest.approx(joints, abs=0.02)
    tool = robot.tool_pose(joints)
    view = crops.finger_view(camera, tool, 80, keypoints.spans, gravity.down(camera, tool))
    assert view.contains(keypoints.finger_probes(tool, view)).all()


def test_a_gripper_squeezes_what_nearly_fills_it_if_its_robot_says_so(data):
    narrow = load_robot("widowx").gripper
    seen, others = np.eye(9)[[8, 8, 6, 6, 6, 6, 8, 8]], (np.ones(8, bool), np.zeros(8))
    targets = gripper.commands(seen, *others, narrow.max_opening, narrow)
    assert targets / narrow.max_opening == pytest.approx([1, 1, 0, 0, 0, 0, 1, 1])


def test_weights_of_another_robot_or_of_another_tool_are_refused(data):
    with pytest.raises(WmbenchError, match="for the robot franka, not widowx"):
        InverseDynamics(SHIPPED).check_robot(load_robot("widowx"))
    with pytest.raises(WmbenchError, match=r"no weights .* so100.*idm train"):
        InverseDynamics().check_robot(load_robot("so100"))
    with pytest.raises(WmbenchError, match="another tool"):
        InverseDynamics().check_robot(replace(FRANKA, tool_position=(0, 0, 0.15)))


def test_a_robot_inherits_the_trunks_of_another_and_the_points_of_a_shared_arm(data):
    parent = read_weights(SHIPPED)
    for name, shared in ("franka-robotiq", True), ("so100", False):
        definition = define_keypoints(load_robot(name), parent.definition)
        child = weights_of(inherit_networks(parent, definition), [])
        assert len(child.tensors["arm.out_of_view"]) == definition.count
        assert np.array_equal(child.tensors["hand.backbone.conv1.weight"], parent.tensors["hand.backbone.conv1.weight"])
        assert (definition.links[:8] == parent.definition.links[:8]) == shared


@pytest.mark.gl
def test_one_command_makes_weights_for_a_robot_and_repeats_nothing(cli, tmp_path, data, monkeypatch):
    monkeypatch.setattr(backgrounds, "TILES", 2)
    command = "idm", "train", "--robot", "so100", "--out", "w.st", "--effort", 1e-4, "--jobs", 1, "--device", "cpu"
    assert "does not exist" in cli(*command, "--from-scratch", "small", "--backbone", "absent").err
    assert "does not exist" in cli(*command, "--weights", "absent").err
    assert not list(tmp_path.glob("w.st*"))
    first = cli(*command)
    assert (first.status, "step 1 of 1" in first.err) == (0, True)
    weights, robot = read_weights(tmp_path / "w.st"), load_robot("so100")
    assert (weights.definition, weights.history[0]["start"]["robot"]) == (define_keypoints(robot), "franka")
    InverseDynamics(tmp_path / "w.st").check_robot(robot)
    again = cli(*command)
    assert (again.status, "step" in again.err) == (0, False)
    assert all(
        np.array_equal(one, weights.tensors[name]) for name, one in read_weights(tmp_path / "w.st").tensors.items()
    )
    assert "starting weights" in cli(*command, "--weights", "w.st").err
