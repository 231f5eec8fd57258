import numpy as np
import pytest

from wmbench import WmbenchError, load_suite

FILES = {
    "suite": """
format: 1
name: kitchen
tasks: [serve]
table: {height: 0.1, x: [0, 1], y: [-0.5, 0.5]}
cameras: {front: {size: [64, 48], focal: [50, 50], centre: [32, 24], position: [0, 0, 1], quat: [0, 1, 0, 0]}}
arms:
  near: {at: [0, 0.4, 0], yaw: -1.5708, joints: [0, -0.6, 0, -2.0, 0, 1.4, 0.785]}
  far: {at: [0, -0.4, 0], compliant: false}
models:
  cup: {mass: 0.03, parts: [{shape: vessel, height: 0.07, radii: [0.025, 0.035], wall: 0.002, floor: 0.004}]}
  towel: {cloth: {size: [0.336, 0.214]}, mass: 0.03}
  water: {liquid: {}, mass: 0.05}
""",
    "serve": """
format: 1
name: serve
example: true
camera: front
arms: [near, far]
steps: [{hold: {grasped: towel, arms: 2}}]
goal: {all: [{poured: [water, cup], share: 0.7}, {folded: towel, within: 0.12}]}
objects:
  water: {model: water, in: cup}
episodes:
  - number: 0
    objects: {cup: {model: cup, at: [0.7, 0.3]}, towel: {model: towel, at: [0.5, 0], yaw: 1.5708}}
""",
}


@pytest.fixture
def kitchen(tmp_path):
    for name, text in FILES.items():
        (tmp_path / f"{name}.yaml").write_text(text)
    return tmp_path


def test_arms_cloth_and_liquid_are_placed(kitchen):
    (episode,) = load_suite(kitchen).episodes
    scene = episode.scene
    assert episode.task.example
    assert [(robot.world_from_base[1, 3], robot.compliant) for robot in scene.robots] == [(0.4, True), (-0.4, False)]
    assert scene.robots[0].world_from_base[:3, 0] == pytest.approx([0, -1, 0], abs=1e-4)
    assert (list(scene.bodies), list(scene.cloths), list(scene.liquids)) == (["cup"], ["towel"], ["water"])
    assert np.ptp(scene.cloths["towel"].points(), axis=(0, 1)) == pytest.approx([0.214, 0.336, 0], abs=1e-4)
    water = scene.liquids["water"]
    assert scene.bodies["cup"].model.parts[0].holds(water.points - (0.7, 0.3, 0.1)).all()
    apart = np.linalg.norm(water.points[:, None] - water.points, axis=-1)[np.triu_indices(60, 1)]
    assert apart.min() > 2 * water.model.radius - 1e-9


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("serve", "[near, far]", "[near, middle]", "serve.yaml.*no arm 'middle'"),
        ("serve", "[near, far]", "[near, near]", "serve.yaml.*two different ones"),
        ("serve", "[near, far]", "[near]", "serve.yaml.*needs a task with two"),
        ("serve", "arms: [near, far]", "", "serve.yaml.*needs `joints`"),
        ("serve", "number: 0", "number: 0\n    joints: [0, 0, 0, -2, 0, 2, 0]", "serve.yaml.*cannot have `joints`"),
        ("suite", "-2.0", "-114", "suite.yaml, arm 'near'.*radians"),
        ("suite", "[0, -0.4, 0]", "[0, 0.3, 0]", "serve.yaml.*bases of its arms overlap"),
        ("suite", "[0.336, 0.214]", "[0.214, 0.336]", "suite.yaml: models.towel.cloth.*long side first"),
        ("suite", "[0.336, 0.214]", "[33.6, 21.4]", "suite.yaml: models.towel.cloth.size"),
        ("suite", "mass: 0.05", "mass: 0.5", "serve.yaml.*do not fit"),
        ("serve", "in: cup", "at: [0, 0]", "serve.yaml.*placed with `in`"),
        ("serve", "in: cup", "in: cup, yaw: 1", "serve.yaml.*only a `model`"),
        ("serve", "in: cup", "in: towel", "serve.yaml.*not one of its rigid objects"),
        ("serve", "model: water", "model: cup", "serve.yaml.*not a liquid"),
        ("serve", ", in: cup", "", "serve.yaml.*needs `at`"),
        ("serve", "grasped: towel", "grasped: water", "serve.yaml.*'water' is a liquid"),
        ("serve", "folded: towel", "upright: towel", "serve.yaml.*'towel' is a cloth.*needs a rigid object"),
        ("serve", "folded: towel", "folded: cup", "serve.yaml.*needs a cloth"),
        ("serve", "share: 0.7", "share: 70", "serve.yaml.*share"),
    ],
)
def test_a_mistake_is_named_with_its_file(kitchen, file, old, new, message):
    assert old in FILES[file]
    (kitchen / f"{file}.yaml").write_text(FILES[file].replace(old, new))
    with pytest.raises(WmbenchError, match=message):
        load_suite(kitchen)
