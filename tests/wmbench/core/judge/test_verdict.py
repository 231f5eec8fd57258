from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from wmbench import Actions, load_suite
from wmbench.core.geometry import transform
from wmbench.core.judge.rules import parse_rule
from wmbench.core.judge.verdict import judge
from wmbench.core.robot.ik import solve_exactly
from wmbench.core.robot.model import FRANKA
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.synthetic.demo.clips import CLIPS
from wmbench.synthetic.demo.script import scripted_actions


def run(episode, actions):
    return MujocoEngine().execute(episode.scene, actions, episode.task.settle)


def through(episode, *waypoints):
    """The verdict on a tool path through (x, y, z, opening) waypoints, with x and y counted from the first object."""
    robot, origin = episode.scene.robots[0], next(iter(episode.scene.bodies.values())).world_from_body[:2, 3]
    start = FRANKA.tool_pose(robot.joints)
    points = [(*start[:3, 3], 0.08), *np.add(waypoints, (*origin, 0, 0))]
    path = np.vstack([np.linspace(a, b, 20) for a, b in pairwise(points)])
    joints = [robot.joints]
    for point in path:
        joints.append(solve_exactly(FRANKA, transform(point[:3], start[:3, :3]), joints[-1]))
    return judge(
        run(episode, Actions(np.arange(len(path)) / 20, np.array(joints)[1:, None], path[:, 3:])), episode.task
    )


@pytest.mark.parametrize("clip", CLIPS, ids=lambda clip: f"{clip.task}-{clip.kind}")
def test_only_the_faithful_motions_succeed(demo_suite, clip):
    episode = demo_suite.episode(clip.task, 0)
    verdict = judge(run(episode, scripted_actions(episode.scene, clip.cheat)), episode.task)
    assert verdict.success == (clip.cheat is None) == (verdict.failure is None) == (verdict.progress == 1)


@pytest.mark.parametrize("end", [0, 1])
def test_a_joint_that_sinks_into_its_stop_is_at_the_end_of_its_range(end):
    episode = load_suite("sim-robot").episode("close_drawer", 0)
    idle, ends = run(episode, Actions.still(episode.scene.robots)), episode.scene.bodies["drawer"].model.joint.range
    sunk = replace(idle, slides={"drawer": np.full(len(idle.time), ends[end] + (end - 0.5) * 1e-3)})
    halves = [parse_rule({"joint": "drawer", "within": [limit, np.mean(ends)]}) for limit in ends]
    assert halves[end].held(sunk).all() and not halves[1 - end].held(sunk).any()


def test_a_goal_that_is_reached_and_lost_fails(demo_suite):
    episode = demo_suite.episode("pick", 0)
    actions = scripted_actions(episode.scene)
    actions.gripper[-1] = 0.08
    verdict = judge(run(episode, actions), episode.task)
    assert (verdict.success, verdict.progress, verdict.failure.mode) == (False, 1, "goal_not_held")


def test_the_failure_names_only_the_part_of_the_goal_that_is_unmet(demo_suite):
    episode = demo_suite.episode("put_on_plate", 0)
    actions = scripted_actions(episode.scene)
    cut = Actions(actions.time[:-40], actions.joints[:-40], actions.gripper[:-40])
    held_on = replace(episode.task, steps={"lift": episode.task.steps["lift"]})
    message = judge(run(episode, cut), held_on).failure.message
    assert "item released" in message
    assert "upright" not in message


def test_steps_count_only_in_order_and_after_their_hold_time(demo_suite):
    episode = demo_suite.episode("discard_trash", 0)
    rollout, steps = run(episode, scripted_actions(episode.scene)), episode.task.steps
    backwards = judge(
        rollout, replace(episode.task, steps={name: steps[name] for name in ("place", "contact", "lift")})
    )
    assert (backwards.progress, backwards.steps["contact"]) == (1 / 3, None)
    at_once, later = (parse_rule({"grasped": "item", "hold": hold}).held(rollout) for hold in (0, 1))
    assert rollout.time[later][0] - rollout.time[at_once][0] == pytest.approx(1, abs=0.05)
    assert not parse_rule({"grasped": "item", "hold": 30}).held(rollout).any()


def test_a_hold_inside_the_goal_is_given_its_time(demo_suite):
    episode = demo_suite.episode("pick", 0)
    task = replace(episode.task, goal=parse_rule({"all": [{"lifted": "item", "by": 0.05, "hold": 3}]}))
    assert judge(run(replace(episode, task=task), scripted_actions(episode.scene)), task).success


def test_the_button_needs_a_press_on_its_cap(robot_suite):
    episode = robot_suite.episode("push_button", 0)
    assert through(episode, (0, 0, 0.3, 0), (0, 0, 0.246, 0), (0, 0, 0.3, 0)).success
    assert not through(episode, (0, 0, 0.3, 0), (0, 0, 0.256, 0)).success
    shove = through(episode, (-0.09, 0, 0.3, 0), (-0.09, 0, 0.225, 0), (0, 0, 0.225, 0))
    assert (shove.success, shove.failure.step, shove.reference_success) == (False, "press", True)


def test_a_push_must_go_forward_and_stay_on_the_table(robot_suite):
    push, pull = robot_suite.episode("push", 0), robot_suite.episode("pull", 0)
    forward = (-0.05, 0, 0.3, 0), (-0.05, 0, 0.215, 0), (0.04, 0, 0.215, 0)
    assert through(push, *forward).success
    wrong_way = through(pull, *forward)
    assert (wrong_way.success, wrong_way.reference_success) == (False, True)
    grasp = (0, 0, 0.3, 0.08), (0, 0, 0.212, 0.08), (0, 0, 0.212, 0)
    assert not through(push, *grasp, (0, 0, 0.222, 0), (0.06, 0, 0.222, 0)).success
    assert not through(
        push, *grasp, (0, 0, 0.3, 0), (0.06, 0, 0.3, 0), (0.06, 0, 0.213, 0), (0.06, 0, 0.213, 0.08)
    ).success


def test_the_drawer_slides_as_far_as_it_is_pushed(robot_suite):
    episode = robot_suite.episode("close_drawer", 1)
    to_the_front = (-0.39, 0, 0.4, 0), (-0.39, 0, 0.315, 0)
    assert through(episode, *to_the_front, (-0.22, 0, 0.315, 0)).success
    assert through(episode, *to_the_front, (-0.3, 0, 0.315, 0)).failure.step == "closed"
