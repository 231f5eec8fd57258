"""The whole rule, from keypoints to verdict, on motions whose outcome is known."""

from dataclasses import replace

import numpy as np
import pytest

from wmbench.core.geometry import apply
from wmbench.core.judge.verdict import judge
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.suite.load import load_suite
from wmbench.sim.mujoco.engine import MujocoEngine

from .puppet import (
    Pose,
    actions_for,
    banana_grip,
    centre_of,
    hand_points,
    into_drawer,
    picking,
    placing,
    pouring,
    rollout_for,
    tracked,
    verdict_for,
)

SUITE, VARIED = load_suite("robowm-human"), load_suite("varied-human")
CUBE = 0.03


def alone(episode):
    """Take away an episode's distractors, which the scripted clips do not draw."""
    bodies = {name: body for name, body in episode.scene.bodies.items() if not name.startswith("distractor")}
    return replace(episode, scene=replace(episode.scene, bodies=bodies))


@pytest.mark.parametrize(("number", "size", "yaw"), [(1, 1.0, 0), (4, 0.5, 20), (7, 2.0, -20), (2, 1.4, 90)])
def test_a_pinch_lifts_the_cube_whatever_the_hands_size(number, size, yaw):
    episode = SUITE.episode("pick_cube", number)
    assert verdict_for(episode, picking(centre_of(episode, "item"), CUBE, turn=(0, 0, yaw)), size=size).success


@pytest.mark.parametrize("miss", [(0, 0.06, 0), (0, -0.06, 0), (0, 0, 0.06)], ids=["left", "right", "above"])
def test_a_cube_that_floats_along_does_not_rescue_a_miss(miss):
    episode = SUITE.episode("pick_cube", 1)
    assert not verdict_for(episode, picking(centre_of(episode, "item") + miss, CUBE)).success


@pytest.mark.parametrize(("too_wide", "size"), [(0.02, 1.0), (0.02, 0.6), (0.02, 1.3), (0.036, 1.0)])
def test_fingers_that_stay_too_wide_lift_nothing_though_the_cube_floats_along(too_wide, size):
    episode = SUITE.episode("pick_cube", 1)
    assert not verdict_for(episode, picking(centre_of(episode, "item"), CUBE + too_wide), size=size).success


def test_a_grasp_above_a_long_object_that_stays_is_a_miss():
    episode = SUITE.episode("pick_banana", 1)
    assert not verdict_for(episode, picking(banana_grip(episode) + np.array([0, 0, 0.06]), 0.034, moves=None)).success


@pytest.mark.parametrize("size", [(1.0, 1.25), (1.5, 1.2)])
def test_the_plate_tells_the_depth_of_a_hand_that_changes_size(size):
    episode = SUITE.episode("put_on_plate", 2)
    poses, plate = picking(banana_grip(episode), 0.034), centre_of(episode, "plate")
    rollout = rollout_for(episode, poses + placing(poses[-1], (*plate[:2], 0.022)), size=size)
    moved = rollout.centre("item")[-1] - rollout.centre("item")[0]
    assert moved[:2] == pytest.approx((plate - banana_grip(episode))[:2], abs=0.015)


@pytest.mark.parametrize(("aside", "pushed"), [(0, True), (-0.07, False), (0.09, False)])
def test_a_finger_pushes_the_cube_only_from_its_place(aside, pushed):
    episode = SUITE.episode("pick_cube", 1)
    behind = Pose(tuple(centre_of(episode, "item") + np.array([aside, 0.063, 0])), 0.08)
    gone = behind.but((0, -0.1, 0), moves="item")
    poses = [behind.but((0, 0.05, 0.1)), behind.but((0, 0.03, 0)), behind, gone, gone.but((0, 0.03, 0.1))]
    moved = np.diff(rollout_for(episode, poses).centre("item")[[0, -1], 1]).item()
    assert moved == pytest.approx(-0.1 * pushed, abs=0.025)


def test_placing_needs_the_release():
    episode = SUITE.episode("put_on_plate", 2)
    poses = picking(banana_grip(episode), 0.034)
    poses += placing(poses[-1], (*centre_of(episode, "plate")[:2], 0.025))
    assert verdict_for(episode, poses).success
    assert "released" in verdict_for(episode, poses[:-2]).failure.message


def test_a_pointing_finger_presses_the_button_but_not_from_beside_it():
    episode = SUITE.episode("push_button", 2)
    x, y, _ = centre_of(episode, "button")
    for aside, pressed in ((0, True), (0.09, False)):
        down = Pose((x, y + aside + 0.02, 0.072), 0.07, (55, 0, 0))
        poses = [down.but((0, 0.06, 0.12)), down.but((0, 0, 0.05)), down, down.but(frames=5), down.but((0, 0, 0.1))]
        assert verdict_for(episode, poses).success == pressed


def test_the_gripper_stays_upright_in_a_press():
    episode = SUITE.episode("push_button", 2)
    x, y, _ = centre_of(episode, "button")
    down = Pose((x, y + 0.02, 0.072), 0.07, (55, 0, 0))
    rollout = rollout_for(episode, [down.but((0, 0, 0.12)), down, down.but(frames=5)])
    assert FRANKA.tool_pose(rollout.joints[-1, 0])[2, 2] < -0.99


def test_one_clip_may_hold_a_grasp_and_then_a_push():
    episode = SUITE.episode("put_in_drawer", 7)
    assert verdict_for(episode, into_drawer(episode)).success
    assert verdict_for(episode, into_drawer(episode, push=False)).failure.step == "closed"


def test_a_wrapped_cup_pours_only_if_it_is_tilted():
    episode = SUITE.episode("pour_water", 1)
    assert verdict_for(episode, pouring(episode)).success
    assert verdict_for(episode, pouring(episode, tilt=25)).failure.step == "tilt"


def test_two_hands_lift_the_box_and_one_does_not():
    episode = SUITE.episode("lift_box", 2)
    box = episode.scene.bodies["box"].world_from_body
    ends = sorted((box @ [0, side * 0.168, 0.04, 1] for side in (1, -1)), key=lambda end: -end[1])
    scripts = [picking(end[:3], 0.004, lift=0.1, moves="box") for end in ends]
    scripts = [[*poses, *placing(poses[-1], end[:3])] for poses, end in zip(scripts, ends, strict=True)]
    assert verdict_for(episode, *scripts).success
    idle = [scripts[1][0].but(np.zeros(3), frames=pose.frames) for pose in scripts[1]]
    assert verdict_for(episode, scripts[0], idle).failure.step == "grasp"


def closing_late(at):
    """Pick something up with fingers that are still closing as they rise."""
    *arrive, down, _, _ = picking(at, 0.03)
    closed = down.but((0, 0, 0.03), aperture=0.045, frames=8, moves="item")
    return [*arrive, down, closed, closed.but((0, 0, 0.09), moves="item")]


def test_fingers_that_close_as_they_lift_hold_until_they_open():
    episode = SUITE.episode("pick_banana", 1)
    poses = closing_late(banana_grip(episode))
    assert verdict_for(episode, poses).success
    assert not verdict_for(episode, [*poses, poses[-1].but(aperture=0.08)]).success
    episode = SUITE.episode("put_on_plate", 2)
    poses = closing_late(banana_grip(episode))
    assert verdict_for(episode, poses + placing(poses[-1], (*centre_of(episode, "plate")[:2], 0.025))).success


def test_a_second_try_takes_hold():
    episode = SUITE.episode("pick_banana", 1)
    *arrive, held, lifted = picking(banana_grip(episode), 0.034)
    assert verdict_for(episode, [*arrive, held, held.but(aperture=0.068), held, lifted]).success


def test_fingers_that_relax_during_a_long_push_still_push():
    episode = SUITE.episode("put_in_drawer", 5)
    *before, pushed, leaving = into_drawer(episode)
    assert verdict_for(
        episode, [*before, pushed.but((0, -0.01, 0), aperture=0.06, frames=25, moves="drawer"), leaving]
    ).success


@pytest.mark.parametrize(("open_by", "lifted"), [(0.03, True), (0.0, False)])
def test_fingers_that_hide_each_other_grip_only_if_they_are_seen_to_close(open_by, lifted):
    episode = SUITE.episode("pick_cube", 1)
    poses = picking(centre_of(episode, "item"), CUBE, turn=(0, 0, 90))
    poses[:3] = [replace(pose, aperture=poses[-1].aperture + open_by) for pose in poses[:3]]
    assert verdict_for(episode, poses).success == lifted


def test_a_far_hand_that_seems_to_shrink_as_it_lifts_still_lifts():
    episode = alone(VARIED.episode("pick_cube", 0))
    poses = picking(centre_of(episode, "item"), 0.03, lift=0.1)
    points = hand_points(poses)
    shrunk = np.interp(np.arange(len(points)), (len(points) - 14, len(points)), (1, 0.88))[:, None, None]
    pinch = points[:, [4, 8]].mean(axis=1, keepdims=True)
    actions = actions_for(episode, tracked(episode.camera, pinch + shrunk * (points - pinch)), poses)
    assert judge(MujocoEngine().execute(episode.scene, actions, episode.task.settle), episode.task).success


@pytest.mark.parametrize("size", [0.4, 1.0])
def test_a_hand_that_touches_nothing_moves_nothing_however_small_it_is(size):
    episode = alone(VARIED.episode("close_drawer", 0))
    over = Pose(tuple(centre_of(episode, "drawer") + np.array([0, 0, 0.1])), 0.05)
    path = [over.but((x, y, 0)) for y in (-0.1, -0.3, -0.5) for x in (0.4, -0.4)]
    rollout = rollout_for(episode, path, size=size)
    assert np.ptp(rollout.centre("drawer"), axis=0).max() < 0.002


@pytest.mark.parametrize(("late", "passed"), [(False, True), (True, False)])
def test_a_carrot_is_handed_over_unless_the_first_hand_opens_before_the_second_has_closed(late, passed):
    episode = alone(VARIED.episode("hand_over", 0))
    body = episode.scene.bodies["item"]
    ends = sorted((apply(body.pose(), (0, side * 0.06, 0.015)) for side in (1, -1)), key=lambda end: end[0])
    turn = (0, 0, np.degrees(np.arctan2(*body.pose()[1::-1, 0])) + 90)
    giver = picking(ends[0], 0.015, turn=turn)
    taker = picking(ends[1] + (0, 0, 0.12), 0.015, turn=turn, moves=None)
    waiting = [replace(taker[0], frames=pose.frames) for pose in giver]
    held, opened = giver[-1].but(), giver[-1].but(aperture=0.1)
    risen = opened.but((0, 0, 0.1))
    giver += [held, *[opened if late else held] * 2, opened, risen, risen]
    closed = taker[3].but()
    taker = [*waiting, taker[1], taker[2], closed, closed, closed.but((0.03, 0, 0.02)), closed.but((0.06, 0, 0.04))]
    assert verdict_for(episode, giver, taker).success == passed
