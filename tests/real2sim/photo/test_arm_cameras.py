"""The camera from an arm."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from real2sim.photo.camera.arm_priors import list_bounds, list_habits, square_to_room
from real2sim.photo.camera.arm_view import ArmView
from real2sim.photo.camera.find import estimate_camera
from real2sim.photo.camera.hints import CameraHints
from real2sim.photo.camera.lines import Lines
from real2sim.photo.camera.priors import Lens
from real2sim.photo.camera.solver import Residuals
from real2sim.photo.picture import Photo, open_photo
from wmbench.core.camera import Camera
from wmbench.core.geometry import rotation_about_z
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.video.decode import read_image
from wmbench.utils.errors import WmbenchError


def draw_view(rng):
    camera = Camera.aimed(rng.uniform((0.8, -1, 0.3), (1.4, 1, 1)), (0.3, 0, 0.3), (640, 480), 500)
    return ArmView(replace(camera, fy=540), FRANKA.home + rng.normal(0, 0.2, 7), FRANKA, room=0.2)


def assert_near(camera, true, metres=0.03, degrees=2):
    assert np.linalg.norm(camera.position - true.position) < metres
    assert np.degrees(Rotation.from_matrix(camera.rotation.T @ true.rotation).magnitude()) < degrees


@pytest.mark.parametrize("seed", range(3))
def test_the_derivatives_of_every_term_match_differences(seed):
    view = draw_view(rng := np.random.default_rng(seed))
    links, offsets, starts = np.arange(9), rng.normal(0, 0.1, (9, 3)), rng.normal(0, 0.2, (6, 1, 3))
    axes = np.arange(6) % 3
    lines = Lines(view.camera.project(starts + [[0], [0.3]] * rotation_about_z(view.room).T[axes, None]), axes)
    terms = [*list_bounds(Lens((640, 480), 600, 0.3, "", 0.1)), *list_habits(), square_to_room, lines]
    for term in (*terms, lambda one: Residuals(*one.project(links, offsets))):
        steps = 1e-6 * np.eye(view.size)
        slopes = [(term(view.moved(step)).values - term(view.moved(-step)).values) / 2e-6 for step in steps]
        assert np.allclose(np.stack(slopes, axis=-1), term(view).jacobian, atol=1e-3)


@pytest.mark.parametrize("joint", [0, 1])
def test_an_orbit_moves_only_the_links_below_its_joint(joint):
    view, links, offsets = draw_view(np.random.default_rng(0)), np.arange(9), np.full((9, 3), 0.1)
    shifts = np.linalg.norm(view.orbited(joint, 0.7).locate(links, offsets) - view.locate(links, offsets), axis=1)
    assert (shifts > 1e-6).tolist() == (links <= joint).tolist()


def test_a_rendered_first_frame_gives_its_camera_and_joints(demo_suite):
    episode = demo_suite.select(["pick"])[0]
    photo, arm = open_photo(demo_suite.folder / episode.first_frame), episode.scene.robots[0]
    found = estimate_camera(photo, CameraHints(table_height=0.195))
    assert_near(found.camera, episode.camera.seen_from(arm.world_from_base))
    assert np.abs(found.arm.joints - arm.joints).max() < 0.05
    assert (found.source, found.arm.opening, found.table_height) == ("robot", arm.opening, 0.195)
    # Within its covariance, the joints follow the camera, so that the hand stays in its picture.
    moved = found.moved(found.directions.sum(axis=1))
    hands = [one.camera.project(FRANKA.tool_pose(one.arm.joints)[:3, 3]) for one in (found, moved)]
    assert np.linalg.norm(hands[0] - hands[1]) < 0.003 * photo.size[0]


def test_a_picture_without_an_arm_is_refused_if_one_is_asked_for():
    noise = cv2.resize(np.random.default_rng(0).integers(0, 255, (30, 40, 3), np.uint8), (512, 384))
    with pytest.raises(WmbenchError, match="No franka is found in the photo"):
        estimate_camera(Photo(Path("noise"), noise), CameraHints(reference="robot"))


@pytest.mark.real_data
@pytest.mark.parametrize("width", [512, 640])
def test_a_published_camera_is_found_even_if_a_video_has_stretched_its_picture(data, width):
    suite = load_suite(data / "validation/robot/lingbot-side")
    picture = cv2.resize(read_image(suite.folder / suite.episodes[0].first_frame), (width, 512))
    camera = estimate_camera(Photo(Path("frame"), picture)).camera
    assert_near(camera, suite.episodes[0].camera)
    assert camera.fx / camera.fy == pytest.approx(width / 512, rel=0.01)


@pytest.mark.real_data
def test_a_real_arm_gives_its_camera(data, robot_suite):
    episode = robot_suite.episode("push", 1)
    assert_near(estimate_camera(open_photo(data / "robowm" / episode.first_frame)).camera, episode.camera)
