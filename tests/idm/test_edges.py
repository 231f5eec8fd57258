from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.ndimage import distance_transform_edt, map_coordinates

from idm.edges import SHARP, Edges
from idm.fit import turn_camera
from idm.training.surface import sample_surface
from idm.weights import SHIPPED, read_weights
from wmbench.core.geometry import transform
from wmbench.core.robot.ik import solve_ik
from wmbench.core.robot.model import FRANKA
from wmbench.render.renderer import Renderer
from wmbench.synthetic.filming.film import make_studio

pytestmark = pytest.mark.gl
SIZE = (640, 360)
LOOSE = np.eye(FRANKA.dof) / 0.1**2


@pytest.fixture(scope="module")
def surface():
    return sample_surface(FRANKA)


@pytest.fixture(scope="module")
def episode(varied_episode):
    return varied_episode("pick")


@pytest.fixture(scope="module")
def photograph(episode):
    studio, poses = make_studio(episode, "robot", SIZE, False), {n: b.pose() for n, b in episode.scene.bodies.items()}
    return lambda joints: studio.draw(poses, {}, arms=[(joints, 0.08)])


def pose(episode, seed):
    joints = episode.scene.robots[0].joints + np.random.default_rng(seed).normal(0, 0.2, FRANKA.dof)
    return joints.clip(*FRANKA.easy_limits(0.1))


def farther(joints, camera, metres):
    tool = FRANKA.tool_pose(joints)
    sight = tool[:3, 3] - camera.position
    return solve_ik(FRANKA, transform(metres * sight / np.linalg.norm(sight)) @ tool, joints)


def apart(joints, others):
    return np.linalg.norm((FRANKA.tool_pose(joints) - FRANKA.tool_pose(others))[:3, 3])


def test_the_shipped_weights_carry_the_surface_of_their_robot(surface):
    shipped = read_weights(SHIPPED).surface
    for link in range(FRANKA.hand + 1):
        ours, theirs = (one.points[one.links == link].mean(axis=0) for one in (surface, shipped))
        assert ours == pytest.approx(theirs, abs=0.003)


def test_the_outline_lies_on_the_rim_of_the_drawn_arm_and_points_outward(episode, surface):
    camera = episode.camera.resized(*SIZE)
    sunk = replace(episode.scene, bodies={}, table=episode.scene.table.model_copy(update={"height": 50}))
    with Renderer(sunk, *SIZE) as renderer:
        for seed in range(4):
            joints = pose(episode, seed)
            mask = renderer.draw(camera, joints[None], np.array([0.08]), {})[1]
            outside = distance_transform_edt(~mask) - distance_transform_edt(mask)
            outline = surface.outline(FRANKA.link_poses(joints), camera)
            pixels = camera.project(outline.points) + np.multiply.outer((-2, 0, 2), outline.outward)
            inner, on, outer = map_coordinates(outside, np.moveaxis(pixels[..., ::-1], -1, 0), order=1)
            assert len(on) > 500
            assert np.mean((np.abs(on) < 1.5) & (inner < 0) & (outer > 0)) > 0.9


@pytest.mark.parametrize("seed", range(4))
def test_edges_bring_back_a_hand_that_is_read_too_near_or_too_far(episode, surface, photograph, seed):
    camera, joints = episode.camera.resized(*SIZE), pose(episode, seed)
    read = farther(joints, camera, 0.015 * (-1) ** seed)
    step = Edges(photograph(joints), camera, surface, FRANKA, read).fit_joints(LOOSE)
    assert apart(read, joints) > 0.014
    assert apart(read + step, joints) < 0.005


def test_edges_find_how_the_camera_is_turned(episode, surface, photograph):
    camera, joints, turn = episode.camera.resized(*SIZE), pose(episode, 0), np.array([0.002, 0, -0.003])
    found = Edges(photograph(joints), turn_camera(camera, turn), surface, FRANKA, joints).fit_camera()
    assert found == pytest.approx(-turn, abs=0.001)


@pytest.mark.parametrize("contrast", [0, 60])
def test_a_picture_without_the_arm_leaves_it_where_the_keypoints_put_it(episode, surface, contrast):
    camera, joints = episode.camera.resized(*SIZE), pose(episode, 0)
    blobs = np.random.default_rng(0).normal(128, contrast, (90, 160, 3)).clip(0, 255).astype(np.uint8)
    step = Edges(cv2.resize(blobs, SIZE), camera, surface, FRANKA, joints).fit_joints(np.eye(FRANKA.dof) / 0.01**2)
    assert apart(joints + step, joints) < 0.002


def test_an_arm_behind_the_camera_has_no_edges(episode, surface, photograph):
    away, joints = turn_camera(episode.camera.resized(*SIZE), np.array([0, 0, np.pi])), pose(episode, 0)
    assert not Edges(photograph(joints), away, surface, FRANKA, joints).fit_joints(LOOSE).any()


def test_an_arm_that_is_drawn_loosely_is_not_fitted_sharply(episode, surface, photograph):
    camera, joints = episode.camera.resized(*SIZE), pose(episode, 0)
    picture, warp = photograph(joints), cv2.resize(np.random.default_rng(0).normal(0, 1.5, (12, 20, 2)), SIZE)
    places = (np.dstack(np.meshgrid(*map(np.arange, SIZE))) + warp).astype(np.float32)
    rigid, loose = (
        Edges(one, camera, surface, FRANKA, joints)
        for one in (picture, cv2.remap(picture, places, None, cv2.INTER_LINEAR))
    )
    for edges in rigid, loose:
        edges.fit_joints(LOOSE)
    assert rigid.miss < SHARP[0] < loose.miss
