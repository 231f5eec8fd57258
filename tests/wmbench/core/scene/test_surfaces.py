import numpy as np
import pytest

from wmbench.core.geometry import apply, rotation_from_vector, transform
from wmbench.core.scene.shapes import Primitive
from wmbench.core.scene.surfaces import Surfaces
from wmbench.inputs.suite.load import load_suite


@pytest.mark.parametrize(
    ("kind", "size", "points", "distances"),
    [
        ("box", (0.1, 0.2, 0.3), [(0, 0, 0), (0.13, 0.24, 0), (0, 0, -0.5)], [-0.1, 0.05, 0.2]),
        ("cylinder", (0.1, 0.2), [(0, 0, 0.19), (0.3, 0.4, 0), (0.13, 0, 0.24)], [-0.01, 0.4, 0.05]),
        ("capsule", (0.1, 0.2), [(0, 0, 0.19), (0.3, 0.4, 0), (0.3, 0, -0.6)], [-0.1, 0.4, 0.4]),
    ],
)
def test_distances_in_any_pose(kind, size, points, distances):
    for random in map(np.random.default_rng, range(5)):
        pose = transform(random.normal(size=3), rotation_from_vector(random.normal(size=3)))
        assert Surfaces(0, (Primitive(kind, size, pose),)).distance(apply(pose, points)) == pytest.approx(distances)


def test_an_open_drawer_is_where_it_starts():
    scene = load_suite("robowm-human").episode("put_in_drawer", 0).scene
    drawer = scene.bodies["drawer"]
    front = apply(drawer.world_from_body, [drawer.model.bounds()[0, 0] + drawer.joint + 0.003, 0, 0.1])
    assert drawer.joint < -0.1
    assert Surfaces.of(scene).distance(front) < 0
