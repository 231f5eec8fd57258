import numpy as np
import pytest

from retarget.heights import HeightMap, Layout
from wmbench.core.geometry import apply, rotation_about_z, transform
from wmbench.core.scene.surfaces import Surfaces, solids_of
from wmbench.inputs.suite.load import load_suite


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("task", ["stack_cups", "pick_banana", "pick_cube"])
def test_a_moved_map_holds_every_point_of_its_object_and_none_far_from_it(task, seed):
    random = np.random.default_rng(seed)
    solids = solids_of(load_suite("robowm-human").episode(task, 1).scene.bodies["item"])
    corners = np.concatenate([solid.bounds() for solid in solids])
    points = random.uniform(corners.min(axis=0) - 0.03, corners.max(axis=0) + 0.03, (20000, 3))
    move = transform(random.uniform(-0.3, 0.3, 3), rotation_about_z(random.uniform(-3, 3)))
    sunk = Layout(-1.0, {0: HeightMap.of(solids).moved(move)}).sunk(apply(move, points))
    distance = Surfaces(0, tuple(solids)).distance(points)
    assert (sunk[distance < -0.0005] > 0).mean() > 0.95
    assert not sunk[distance > 0.01].any()


def test_only_a_hollow_object_has_a_mouth():
    scene = load_suite("robowm-human").episode("put_in_box", 1).scene
    maps = {number: HeightMap.of(solids_of(body)) for number, body in enumerate(scene.bodies.values())}
    (mouth,) = Layout(0.0, maps).mouths()
    assert mouth[:2] == pytest.approx(scene.bodies["box"].world_from_body[:2, 3], abs=0.004)
