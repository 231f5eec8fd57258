from dataclasses import replace

import numpy as np
import pytest

from wmbench.closed_loop.controls import CONTROLS, ActionError, Control
from wmbench.closed_loop.live_episode import LiveEpisode
from wmbench.closed_loop.waypoints import Waypoints
from wmbench.core.geometry import quat_from_rotation, rotation_from_vector
from wmbench.core.retiming import schedule
from wmbench.core.robot.model import FRANKA
from wmbench.core.robot.robot import Robot
from wmbench.sim.mujoco.engine import MujocoEngine

ARMS = (Robot(FRANKA.home), Robot(FRANKA.home, 0.03))


@pytest.mark.parametrize(("rate", "spread"), [(20, 0.03), (15, 3.0), (3, 0.5), (100, 0.01)])
def test_scoring_leaves_any_waypoints_as_they_are(rate, spread):
    rng, waypoints = np.random.default_rng(0), Waypoints(ARMS, rate)
    for _ in range(60):
        waypoints.add(FRANKA.home + spread * rng.normal(size=(2, 7)), rng.uniform(-0.02, 0.1, 2))
    plan, steps = schedule(waypoints.at_rest(), ARMS), len(waypoints.plan.time)
    for name, values in vars(waypoints.plan).items():
        assert np.array_equal(getattr(plan, name)[:steps], values), name


def test_a_far_target_is_approached_on_a_line_at_the_rate_and_not_overshot():
    waypoints, way = Waypoints(ARMS[:1], 20), np.array([[1.5, 0.3, 0, 0, 0, 0, -1.0]])
    for _ in range(25):
        waypoints.add(FRANKA.home + way, [FRANKA.gripper.max_opening])
    shares = (waypoints.plan.joints[1:, 0] - FRANKA.home)[:, [0, 1, 6]] / way[0, [0, 1, 6]]
    assert np.ptp(shares, axis=1).max() < 1e-9
    assert (shares[1, 0] < 0.05, shares.max()) == (True, pytest.approx(1))
    assert np.diff(waypoints.plan.video_time[1:]) == pytest.approx(0.05)


def test_the_arm_waits_for_its_fingers_as_in_scoring():
    waypoints = Waypoints(ARMS[:1], 20)
    waypoints.add(FRANKA.home[None], [0.0])
    assert waypoints.plan.video_time[-1] == pytest.approx(0.08 / FRANKA.gripper.speed, rel=1e-3)


@pytest.mark.parametrize(("task", "compliant"), [("lift_box", True), ("pick", False), ("fold_towel", True)])
def test_steps_give_the_rollout_of_scoring_to_the_bit(sim_suite, task, compliant):
    episode, rng = sim_suite.episode(task, 0), np.random.default_rng(0)
    robots = tuple(replace(robot, compliant=compliant) for robot in episode.scene.robots)
    episode = replace(episode, scene=replace(episode.scene, robots=robots))
    live = LiveEpisode(episode, rate=15)
    joints, openings = live.targets
    for step in range(8):
        live.step(joints + 0.02 * rng.normal(size=joints.shape), openings - 0.002 * step)
        if step == 4 and task == "pick":
            live.verdict()  # which must not disturb what follows
    assert np.abs(live.state.joints - joints).max() > 1e-3
    ours, theirs = live.finish(), MujocoEngine().execute(episode.scene, live.actions, episode.task.settle)
    assert np.array_equal(ours.joints, theirs.joints)
    assert np.array_equal(ours.contacts.force, theirs.contacts.force)
    assert all(np.array_equal(ours.centre(name), theirs.centre(name)) for name in episode.scene.names)


@pytest.mark.parametrize("name", CONTROLS)
def test_every_control_reaches_the_same_poses_with_two_arms(sim_suite, name):
    scene, rng = sim_suite.episode("lift_box", 0).scene, np.random.default_rng(1)
    start = np.array([robot.joints for robot in scene.robots])
    before, end = scene.tool_poses(start), start + rng.uniform(-0.02, 0.02, start.shape)
    after, turns = scene.tool_poses(end), rng.uniform(-0.05, 0.05, (2, 3))
    blocks = {
        "joint_position": end,
        "joint_velocity": (end - start) * 20,
        "end_effector": np.c_[after[:, :3, 3], quat_from_rotation(after[:, :3, :3])],
        "end_effector_delta": np.c_[(after - before)[:, :3, 3], turns],
    }
    if name == "end_effector_delta":
        after[:, :3, :3] = rotation_from_vector(turns) @ before[:, :3, :3]
    control = Control(name, scene.robots, 20)
    joints, openings = control.targets(control.read(np.c_[blocks[name], [0.01, 0.05]].ravel())[0], start)
    assert scene.tool_poses(joints) == pytest.approx(after, abs=1e-4)
    assert openings == pytest.approx([0.01, 0.05])


@pytest.mark.parametrize(
    "answer", [None, "up", {"a": 1}, [], np.zeros(7), np.zeros((0, 8)), [[0] * 8, [0]], [np.inf] * 8]
)
def test_what_is_no_action_is_refused(answer):
    with pytest.raises(ActionError, match=r"8 numbers|infinite"):
        Control("joint_position", ARMS[:1], 20).read(answer)
