from dataclasses import replace

import numpy as np
import pytest

from wmbench import Actions
from wmbench.core.geometry import transform
from wmbench.core.judge.verdict import judge
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.synthetic.demo.script import scripted_actions


def standing_still(scene):
    joints = np.array([[robot.joints for robot in scene.robots]])
    return Actions(np.zeros(1), joints, np.full(joints.shape[:2], 0.08))


def test_every_real_scene_rests_and_starts_unsolved(robot_suite):
    for episode in robot_suite.episodes:
        rollout = MujocoEngine().execute(episode.scene, standing_still(episode.scene), 0.6)
        assert max(np.ptp(rollout.centre(name), axis=0).max() for name in episode.scene.bodies) < 0.001, episode.stem
        verdict = judge(rollout, episode.task)
        assert (verdict.success, verdict.progress, verdict.reference_success) == (False, 0, False), episode.stem


def test_an_object_falls_freely_and_then_weighs_on_the_table(demo_suite):
    scene = demo_suite.episode("pick", 0).scene
    item = scene.bodies["item"]
    scene = replace(
        scene, bodies={"item": replace(item, world_from_body=transform([0, 0, 0.1]) @ item.world_from_body)}
    )
    rollout = MujocoEngine().execute(scene, standing_still(scene), 1.0)
    assert rollout.centre("item")[0, 2] - rollout.centre("item")[5, 2] == pytest.approx(9.81 * 0.1**2 / 2, rel=0.03)
    support = rollout.total(rollout.contacts.between({"item"}, {"table"}), rollout.contacts.force[:, 2])
    assert support[-1] == pytest.approx(item.model.mass * 9.81, rel=0.01)


def test_execution_repeats_exactly_and_reaches_its_targets(demo_suite):
    scene = demo_suite.episode("pick", 0).scene
    actions = scripted_actions(scene)
    first, second = (MujocoEngine().execute(scene, actions, 0.5) for _ in range(2))
    assert np.array_equal(first.world_from_body["item"], second.world_from_body["item"])
    assert first.joints[-1] == pytest.approx(actions.joints[-1], abs=0.002)
    assert first.opening[-1, 0] == pytest.approx(0.03, abs=0.002)


@pytest.mark.parametrize("task", ["pick", "put_on_plate", "discard_trash"])
def test_speed_is_not_judged(demo_suite, task):
    episode = demo_suite.episode(task, 0)
    actions = scripted_actions(episode.scene)
    hurried = Actions(actions.time[::4] / 20, actions.joints[::4], actions.gripper[::4])
    rollout = MujocoEngine().execute(episode.scene, hurried, episode.task.settle)
    verdict = judge(rollout, episode.task)
    assert verdict.success
    assert rollout.slowdown > 5
    assert max(verdict.steps.values()) <= hurried.time[-1] + 0.001


def test_a_second_arm_stands_where_it_is_put_and_can_do_the_task(demo_suite):
    episode = demo_suite.episode("pick", 0)
    actions, (robot,) = scripted_actions(episode.scene), episode.scene.robots
    scene = replace(episode.scene, robots=(replace(robot, world_from_base=transform([0, -0.6, 0])), robot))
    both = Actions(actions.time, actions.joints.repeat(2, axis=1), actions.gripper.repeat(2, axis=1))
    rollout = MujocoEngine().execute(scene, both, episode.task.settle)
    assert judge(rollout, episode.task).success
    assert rollout.opening[-1] == pytest.approx([0, 0.03], abs=0.002)


def test_a_shorter_time_step_keeps_the_clock_and_leaves_later_executions_as_they_were(demo_suite):
    scene = demo_suite.episode("pick", 0).scene
    scene = replace(scene, bodies={"item": replace(scene.bodies["item"], world_from_body=transform([0.6, 0.2, 1]))})
    usual, fine, again = (MujocoEngine(step).execute(scene, standing_still(scene), 0.1) for step in (2e-3, 1e-3, 2e-3))
    assert fine.time == pytest.approx(usual.time)
    assert 0 < np.abs(fine.centre("item") - usual.centre("item")).max() < 0.005
    assert np.array_equal(again.centre("item"), usual.centre("item"))
    with pytest.raises(ValueError, match="whole number"):
        MujocoEngine(0.003)
