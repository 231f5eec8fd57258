import numpy as np
import pytest

from wmbench.core.camera import Camera
from wmbench.core.geometry import rotation_about_z, rotation_from_vector, rotation_with_z, transform
from wmbench.render.hand.rest_mesh import SLEEVE_PIECE
from wmbench.render.hand.skinning import hand_mesh
from wmbench.render.hand.surface_nets import mesh_isosurface

EYE, AT = np.array([0.0, -0.68, 0.44]), np.zeros(3)
CAMERA = Camera(1280, 720, 720, 720, 639.5, 359.5, transform(EYE, rotation_with_z([0, 0, 0.19] - EYE)))
DOWN = np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, -1]])
FINGER_TIP = 0.01  # m by which the gripper's fingers reach past its tool centre


def mesh_at(opening, pointing=0.0, side="left", turn=(0, 0, 0), at=AT):
    return hand_mesh(transform(at, rotation_from_vector(np.radians(turn)) @ DOWN), opening, pointing, side, CAMERA)


def face_normals(vertices, faces):
    a, b, c = np.moveaxis(vertices[faces], 1, 0)
    return np.cross(b - a, c - a)


def test_a_ball_is_meshed_closed_and_outward():
    ball = mesh_isosurface(lambda x, y, z: np.sqrt(x * x + y * y + z * z) - 0.02, [np.r_[-3:3:25j] / 100] * 3)
    vertices, normals, faces = ball.vertices, ball.normals, ball.faces
    assert np.allclose(vertices, 0.02 * normals, atol=1e-4)
    volume = np.sum(face_normals(vertices, faces) * vertices[faces[:, 0]]) / 6
    assert volume == pytest.approx(4 / 3 * np.pi * 0.02**3, rel=0.02)


@pytest.mark.parametrize("yaw", [0, -40, 30])
@pytest.mark.parametrize("opening", [0.012, 0.033, 0.08])
def test_the_pads_are_where_the_grippers_are(opening, yaw):
    local = mesh_at(opening, turn=(0, 0, yaw)).vertices @ rotation_about_z(np.radians(yaw))
    along = local[np.linalg.norm(local[:, 1:], axis=1) < 0.004, 0]
    assert [along[along < 0].max(), along[along > 0].min()] == pytest.approx([-opening / 2, opening / 2], abs=0.003)


@pytest.mark.parametrize("pointing", [0, 1])
@pytest.mark.parametrize("opening", [0, 0.04, 0.08])
def test_it_stays_above_a_table_that_the_gripper_stays_above(opening, pointing):
    assert mesh_at(opening, pointing).vertices[:, 2].min() > -FINGER_TIP


def test_a_pointing_hand_has_one_finger_at_the_tool():
    vertices = mesh_at(0, pointing=1).vertices
    assert np.linalg.norm(vertices[vertices[:, 2] < 0.025], axis=1).max() < 0.04


@pytest.mark.parametrize("side", ["left", "right"])
def test_faces_look_outward_and_the_sleeve_leaves_the_picture(side):
    inward = 0.25 if side == "left" else -0.25
    mesh = mesh_at(0.03, side=side, at=(inward, 0.1, 0.01))
    assert np.mean(np.sum(face_normals(mesh.vertices, mesh.faces) * mesh.normals[mesh.faces[:, 0]], axis=1) > 0) > 0.99
    shoulder = mesh.vertices[np.argsort(mesh.vertices[:, 0] * inward)[:20]]
    assert not CAMERA.contains(CAMERA.project(shoulder)).any()


def test_the_right_hand_mirrors_the_left_and_either_finger_may_be_the_thumb():
    left = mesh_at(0.03, turn=(0, 0, 20)).vertices
    assert np.allclose(mesh_at(0.03, side="right", turn=(0, 0, -20)).vertices, left * [-1, 1, 1], atol=1e-5)
    assert np.allclose(mesh_at(0.03, turn=(0, 0, 200)).vertices, left, atol=1e-5)


def test_it_does_not_flip_while_it_pours():
    path = np.array([mesh_at(0.04, turn=(0, -tilt, 0)).vertices[:2000] for tilt in range(0, 121, 10)])
    assert np.linalg.norm(np.diff(path, axis=0), axis=-1).max() < 0.06


def test_a_hand_that_turns_in_a_film_never_flips_over():
    start = transform(AT, DOWN)
    turned = [transform(AT, rotation_about_z(np.radians(yaw)) @ DOWN) for yaw in (-65, -75)]
    before, after = (hand_mesh(tool, 0.03, 0, "left", CAMERA, start) for tool in turned)
    assert np.linalg.norm(after.vertices - before.vertices, axis=1)[before.pieces != SLEEVE_PIECE].max() < 0.06
