"""The hands of calibration, as meshes. Nothing here needs GL."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from wmbench.core.geometry import apply, invert
from wmbench.inputs.suite.load import load_suite
from wmbench.render.hand.rest_mesh import SLEEVE_PIECE
from wmbench.render.hand.skinning import away_from
from wmbench.synthetic.experts.execution import solve
from wmbench.synthetic.experts.takes import FAITHFUL, Take
from wmbench.synthetic.filming.hand_entry import pose_hands
from wmbench.synthetic.filming.hand_variation import SIDES, draw_hands, solve_turned


@pytest.fixture(scope="module")
def take():
    episode = load_suite("sim-human").episode("put_on_plate", 0)
    solved = solve(episode)
    return Take(FAITHFUL, episode, solved, solved)


@pytest.fixture(scope="module")
def hands(take):
    rng = np.random.default_rng(0)
    return [draw_hands(take, take.actor, rng)[0] for _ in range(40)]


def holding(take):
    """The tool's pose and opening once the cube is carried."""
    return [values[0, 0] for values in take.tools(np.array(take.actor.ends(0, "carry")))][:2]


def in_view(points, camera):
    return camera.contains(camera.project(points)) & (apply(invert(camera.world_from_camera), points)[:, 2] > 0)


def test_hands_are_of_all_sizes_from_all_sides_and_some_drift_and_some_leave(hands):
    sizes = np.array([hand.sizes for hand in hands])
    assert 0.5 <= sizes.min() < 0.65 < 1.7 < sizes.max() <= 2
    assert 0.8 < np.median(sizes) < 1.25
    assert 0.15 < np.mean(sizes[:, 0] != sizes[:, 1]) < 0.55
    assert {hand.side for hand in hands} == set(SIDES)
    assert {hand.right for hand in hands} == {hand.leaves for hand in hands} == {True, False}


def test_the_skin_of_any_hand_meets_the_pads_and_its_sleeve_ends_out_of_view_on_its_side(take, hands):
    (tool, opening), camera = holding(take), take.episode.camera
    right, away = camera.rotation[:, 0], away_from(camera)
    for hand in hands:
        mesh = hand.mesh(tool, opening, 0.0, 0.5)
        local = apply(invert(tool), mesh.vertices)
        along = local[np.linalg.norm(local[:, [0, 2]], axis=1) < 0.005, 1]
        sunk = opening / 2 - np.array([-along[along < 0].max(), along[along > 0].min()])
        assert -0.001 < sunk.min() <= sunk.max() < 0.006 * max(1, *hand.sizes)  # a slanted thumb sinks in the most
        shoulder = mesh.vertices[np.argsort(np.linalg.norm(local, axis=1))[-20:]]
        assert not in_view(shoulder, camera).any()
        towards = {"left": -right, "right": right, "far": away, "near": -away}[hand.side]
        cuff = mesh.vertices[mesh.pieces == SLEEVE_PIECE][:50].mean(axis=0) - tool[:3, 3]
        assert cuff @ towards > 0.3 * np.linalg.norm(cuff)


@pytest.mark.parametrize("side", SIDES)
def test_a_hand_enters_works_where_the_gripper_does_and_leaves(take, hands, side):
    hand = replace(next(hand for hand in hands if hand.side == side), leaves=True, sizes=(1.5, 1.5))
    (first, nothing), *later = pose_hands(take, [hand], 0.3)
    assert (first, nothing) == (0, [])
    assert not in_view(later[-1][1][0].vertices, take.episode.camera).any()
    (grasp,), (release,) = take.actor.ends(0, "close"), take.actor.ends(0, "open")
    working = [(sample, mesh) for sample, (mesh,) in later if grasp <= sample <= release]
    assert len(working) > 3
    for sample, mesh in working:
        tool, opening, _ = (values[0, 0] for values in take.tools(np.array([sample])))
        assert np.allclose(mesh.vertices, hand.mesh(tool, opening, 0.0, 0.0).vertices, atol=1e-5)
    start = take.tools(np.array([0]))[0][0, 0, :3, 3]
    assert np.linalg.norm(later[0][1][0].vertices - start, axis=1).min() > 0.1


def test_two_hands_are_a_left_and_a_right_one_whose_arms_do_not_cross():
    episode, rng = load_suite("sim-human").episode("cook", 0), np.random.default_rng(0)
    solved = solve(episode)
    take = Take(FAITHFUL, episode, solved, solved)
    state = [values[0] for values in take.tools(np.array(solved.ends(0, "close")))]
    for pair in (draw_hands(take, solved, rng) for _ in range(8)):
        meshes = [hand.mesh(*own, 0.5) for hand, *own in zip(pair, *state, strict=True)]
        assert pair[0].right != pair[1].right
        assert cdist(*(mesh.vertices[mesh.pieces == SLEEVE_PIECE] for mesh in meshes)).min() > 0.015


def test_a_turned_wrist_pinches_the_cube_by_its_other_faces(take):
    episode, solved = solve_turned(take.episode, np.random.default_rng(3))
    usual, other = holding(take)[0], holding(Take(FAITHFUL, episode, solved, solved))[0]
    assert solved.verdict.success
    assert abs(usual[:3, 1] @ other[:3, 1]) < 0.2
