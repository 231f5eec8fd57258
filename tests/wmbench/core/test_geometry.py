import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from wmbench.core import geometry
from wmbench.core.camera import Camera


def random_pose(rng):
    return geometry.transform(rng.normal(size=3), geometry.rotation_from_vector(rng.normal(size=3)))


@pytest.mark.parametrize("seed", range(10))
def test_inverse_undoes_a_transform(seed):
    rng = np.random.default_rng(seed)
    pose, points = random_pose(rng), rng.normal(size=(5, 3))
    assert geometry.apply(geometry.invert(pose), geometry.apply(pose, points)) == pytest.approx(points)


@pytest.mark.parametrize("size", [0, 1e-9, 1, 10])
def test_rotations_and_cross_products_agree_with_scipy_and_numpy(size):
    rng = np.random.default_rng(0)
    vectors, quats = size * rng.normal(size=(20, 3)), rng.normal(size=(20, 4))
    assert geometry.rotation_from_vector(vectors) == pytest.approx(Rotation.from_rotvec(vectors).as_matrix())
    assert geometry.rotation_from_quat(quats) == pytest.approx(Rotation.from_quat(quats, scalar_first=True).as_matrix())
    assert geometry.cross(vectors, quats[0, 1:]) == pytest.approx(np.cross(vectors, quats[0, 1:]))


def test_quaternions_are_wxyz():
    quarter_turn = geometry.rotation_from_quat([0.5**0.5, 0, 0, 0.5**0.5])
    assert quarter_turn @ [1, 0, 0] == pytest.approx([0, 1, 0])


@pytest.mark.parametrize("direction", [(0, 0, 1), (0, 0, -2), (1, 2, 3)])
def test_rotation_with_z_is_a_rotation_even_when_parallel_to_its_hint(direction):
    rotation = geometry.rotation_with_z(direction)
    assert rotation @ rotation.T == pytest.approx(np.eye(3))
    assert np.linalg.det(rotation) == pytest.approx(1)
    assert rotation[:, 2] == pytest.approx(np.divide(direction, np.linalg.norm(direction)))


@pytest.mark.parametrize("seed", range(10))
def test_camera_follows_its_pixels_through_a_crop_a_resize_and_a_change_of_frame(seed):
    rng = np.random.default_rng(seed)
    camera = Camera(640, 480, *rng.uniform(300, 900, 2), *rng.uniform(200, 300, 2), random_pose(rng))
    pixels = rng.uniform(0, 480, (6, 2))
    points = camera.position + camera.rays(pixels) * rng.uniform(0.3, 3, (6, 1))
    scale, shift, frame = rng.uniform(0.3, 2, 2), rng.normal(0, 50, 2), random_pose(rng)
    assert camera.project(points) == pytest.approx(pixels)
    assert camera.mapped(scale, shift, (100, 100)).project(points) == pytest.approx(scale * pixels + shift)
    assert camera.resized(320, 120).project(points) + 0.5 == pytest.approx((pixels + 0.5) * (0.5, 0.25))
    assert camera.seen_from(frame).project(geometry.apply(geometry.invert(frame), points)) == pytest.approx(pixels)
