import mujoco
import numpy as np
import pytest

from wmbench.core.robot.ik import solve_exactly
from wmbench.core.robot.kinematics import HAND, arm, attached_points, point_jacobians
from wmbench.sim.mujoco.arm_model import arm_model
from wmbench.sim.mujoco.model import build_spec, pose_arms


def random_joints(seed):
    return np.random.default_rng(seed).uniform(arm().lower + 0.4, arm().upper - 0.4)


def test_pinocchio_and_mujoco_agree_on_every_link(demo_suite):
    data = mujoco.MjData(build_spec(demo_suite.episodes[0].scene).compile())
    for seed in range(10):
        pose_arms(data, [random_joints(seed)], [0.08])
        mujoco.mj_kinematics(data.model, data)
        names = [*(f"fr3_link{index}" for index in range(HAND)), "hand"]
        for name, pose in zip(names, arm().link_poses(random_joints(seed)), strict=True):
            assert data.body(f"arm0/{name}").xpos == pytest.approx(pose[:3, 3], abs=1e-6)
            assert data.body(f"arm0/{name}").xmat == pytest.approx(pose[:3, :3].ravel(), abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_jacobians_match_finite_differences(seed):
    joints, links, offsets = random_joints(seed), np.arange(HAND + 1), np.random.default_rng(seed).normal(size=(9, 3))
    points = attached_points(arm().link_poses(joints), links, offsets)
    moved = attached_points(arm().link_poses(joints + 1e-7 * np.eye(7)), links, offsets)
    expected = np.moveaxis(moved - points, 0, -1) / 1e-7
    assert point_jacobians(arm().link_poses(joints), links, points) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_inverse_kinematics_reaches_a_reachable_pose(seed):
    goal = arm().tool_pose(random_joints(seed))
    assert arm().tool_pose(solve_exactly(goal, random_joints(seed) + 0.15)) == pytest.approx(goal, abs=3e-4)


def test_inverse_kinematics_gives_up_out_of_reach():
    goal = np.eye(4)
    goal[0, 3] = 2
    assert solve_exactly(goal, random_joints(0)) is None


@pytest.mark.parametrize("compliant", [False, True])
def test_paths_are_planned_within_the_limits_of_the_simulated_fr3(compliant):
    assert np.column_stack([arm().lower, arm().upper]) == pytest.approx(arm_model(compliant).jnt_range[:7])
    assert arm().upper[0] == 2.7437
