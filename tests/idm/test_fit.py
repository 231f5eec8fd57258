from dataclasses import replace

import numpy as np
import pytest

from idm import crops, fit
from idm.detect import Detections
from idm.keypoints import Keypoints
from idm.weights import SHIPPED, read_weights
from wmbench.core.geometry import rotation_from_vector, transform
from wmbench.core.robot.model import FRANKA
from wmbench.synthetic.demo.script import scripted_actions

KEYPOINTS = Keypoints(read_weights(SHIPPED).definition, FRANKA)


@pytest.fixture(scope="module")
def camera(robot_suite):
    return crops.arm_view(robot_suite.episodes[0].camera, 270, KEYPOINTS.spans)


@pytest.fixture(scope="module")
def motion(demo_suite):
    """Times and joints of a reach, during which the hand turns by more than a right angle."""
    actions = scripted_actions(demo_suite.episode("pick", 0).scene)
    return actions.time[::2], actions.joints[::2, 0] + np.linspace(0, 1.9, 41)[:, None] * np.eye(7)[6]


def sightings(camera, joints, rng, noise=0.0, outliers=0.0):
    pixels = camera.project(KEYPOINTS.lay_out(joints, 0.08, camera).points)
    pixels += rng.normal(0, noise, pixels.shape) + (rng.random((*pixels.shape[:2], 1)) < outliers) * 40
    return Detections(pixels, np.ones(pixels.shape[:2]), np.zeros(len(joints)))


def tool_error(found, true):
    return np.linalg.norm((FRANKA.tool_pose(found) - FRANKA.tool_pose(true))[:, :3, 3], axis=1)


@pytest.mark.parametrize("seed", range(3))
def test_joints_are_recovered_despite_noise_outliers_and_a_gap(camera, motion, seed):
    time, joints = motion
    seen = sightings(camera, joints, np.random.default_rng(seed), noise=0.5, outliers=0.15)
    seen.sigma[24:27] = np.inf
    evidence = fit.Measurements(KEYPOINTS, camera, [seen], np.full(len(time), 0.08))
    found = fit.fit_jointly(evidence, time, joints[0], fit.fit_in_sequence(evidence, joints[0]))
    assert np.percentile(tool_error(found, joints), 90) < 0.004
    assert np.abs(found - joints)[:, 6].max() < 0.1
    assert np.isnan(evidence.residuals(found)).nonzero()[0].tolist() == [24, 25, 26]


@pytest.mark.parametrize("frames", [1, 2, 30])
def test_an_arm_that_is_never_seen_stays_at_its_start(camera, motion, frames):
    time, joints = (values[:frames] for values in motion)
    seen = sightings(camera, joints, np.random.default_rng(0))
    seen.sigma[:] = np.inf
    evidence = fit.align_camera(fit.Measurements(KEYPOINTS, camera, [seen]), joints[0])
    found = fit.fit_jointly(evidence, time, joints[0], fit.fit_in_sequence(evidence, joints[0]))
    assert found == pytest.approx(np.tile(joints[0], (frames, 1)))


def test_frames_that_are_stamped_a_tick_apart_are_fitted(camera, motion):
    time, joints = motion[0].copy(), motion[1].copy()
    time[10:13], joints[10:13] = time[10] + np.arange(3) / 90_000, joints[10]
    evidence = fit.Measurements(KEYPOINTS, camera, [sightings(camera, joints, np.random.default_rng(0))])
    assert tool_error(fit.fit_jointly(evidence, time, joints[0], joints), joints).max() < 0.015


def test_a_turned_camera_is_found_from_the_start_pose(camera, motion):
    turn = transform(rotation=rotation_from_vector([0.006, -0.008, 0]))
    turned = replace(camera, world_from_camera=camera.world_from_camera @ turn)
    evidence = fit.Measurements(KEYPOINTS, camera, [sightings(turned, motion[1], np.random.default_rng(0))])
    before, after = (e.residuals(motion[1]).mean() for e in (evidence, fit.align_camera(evidence, motion[1][0])))
    assert after < before / 4


@pytest.mark.parametrize("seed", range(10))
def test_keypoints_do_not_change_when_the_hand_makes_a_half_turn(camera, seed):
    joints = np.random.default_rng(seed).uniform(FRANKA.lower, FRANKA.upper)
    first, second = (KEYPOINTS.lay_out(q, 0.05, camera) for q in (joints, joints + np.pi * np.eye(7)[6]))
    assert first.points == pytest.approx(second.points)


@pytest.mark.parametrize("size", [(1280, 720), (720, 480), (3840, 2160)])
def test_a_point_stays_where_both_views_project_it(robot_suite, size):
    camera, point = robot_suite.episodes[0].camera.resized(*size), np.array([0.6, 0.2, 0.3])
    u, v = camera.project(point)
    blob = np.exp(
        -(((np.arange(size[1]) - v)[:, None] / size[1]) ** 2 + ((np.arange(size[0]) - u) / size[0]) ** 2) * 2e4
    )
    for view in (crops.arm_view(camera, 270, KEYPOINTS.spans), crops.hand_view(camera, point + 0.02, 96, 0.25)):
        image = crops.resample(blob.astype(np.float32), camera, view)
        centre = (np.indices(image.shape) * image).sum(axis=(1, 2))[::-1] / image.sum()
        assert centre == pytest.approx(view.project(point), abs=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_finger_probes_lie_on_the_finger_tips_near_one_first(camera, motion, seed):
    joints = motion[1][8 * seed]
    tool = FRANKA.tool_pose(joints)
    view = crops.finger_view(camera, tool, 80, KEYPOINTS.spans)
    for opening, probes in zip(KEYPOINTS.openings, KEYPOINTS.finger_probes(tool, view), strict=True):
        tips = KEYPOINTS.lay_out(joints, opening, camera).points[KEYPOINTS.fingers][:2]
        assert probes[[0, 2]] == pytest.approx(view.project(tips), abs=0.5)
        assert view.contains(probes).all()


def test_a_hand_that_is_drawn_too_small_is_not_read_as_far_away(camera, motion, monkeypatch):
    (time, joints), on_hand = motion, KEYPOINTS.links == FRANKA.hand
    seen = sightings(camera, joints, np.random.default_rng(0))
    middle = seen.pixels[:, on_hand].mean(axis=1, keepdims=True)
    seen.pixels[:, on_hand], seen.sigma[:, on_hand] = middle + 0.93 * (seen.pixels[:, on_hand] - middle), 0.4
    measured = fit.Measurements(KEYPOINTS, camera, [seen], np.full(len(time), 0.08))
    error = np.median(tool_error(fit.fit_jointly(measured, time, joints[0], joints), joints))
    monkeypatch.setattr(fit, "HAND_SIZE_ERROR", 1e-6)
    assert error < 0.5 * np.median(tool_error(fit.fit_jointly(measured, time, joints[0], joints), joints))
