import cv2
import numpy as np
import pytest

from real2sim.place.contour import sample_contour
from real2sim.place.edge_likelihood import Evidence
from real2sim.place.fit import Shape
from real2sim.place.hints import HintsFile
from real2sim.place.scene import place_objects
from real2sim.place.sizes import View, fit_sizes
from wmbench.core.geometry import apply, rotation_about_z, transform
from wmbench.core.scene.shapes import Box
from wmbench.render.primitives import mesh_parts

POSES = {
    "cup": (0.45, 0.21, 0, 0),
    "brick": (0.38, 0.05, 0.5, 0),
    "hook": (0.56, 0.08, 2.4, 0),
    "cabinet": (0.55, -0.2, -0.3, 0),
    "drawer": (0.55, -0.2, -0.3, -0.06),
}
MISS = np.array([6, -5])  # px, of every hint
NEAR, ALIGNED = 0.0015, 0.03  # m and rad


@pytest.fixture(scope="module")
def photo(photograph):
    return photograph(POSES)


@pytest.fixture(scope="module")
def pixel(stage, camera):
    """Where a model's point is seen. By default, the middle of its box."""

    def of(name, point=None):
        x, y, yaw, joint = POSES[name]
        pose = transform([x, y, stage.table.height], rotation_about_z(yaw)) @ transform([joint, 0, 0])
        return camera.project(apply(pose, stage.models[name].bounds().mean(axis=0) if point is None else point))

    return of


def place(photo, stage, **hints):
    objects = {name: {"model": name, **hint} for name, hint in hints.items()}
    return place_objects(photo, HintsFile(format=1, objects=objects), stage)


def assert_true_to_life(placed):
    for name, one in placed.items():
        assert np.all(np.abs(one.pose - POSES[name]) < [NEAR, NEAR, ALIGNED, NEAR]), (name, one.pose)
        assert not one.doubtful


def test_a_rough_pixel_or_box_is_enough(photo, stage, pixel):
    box = [*(pixel("brick") + MISS - 40), *(pixel("brick") + MISS + 40)]
    assert_true_to_life(place(photo, stage, cup={"pixel": tuple(pixel("cup") + MISS)}, brick={"box": box, "yaw": 0.3}))


def test_without_a_hinted_yaw_every_yaw_is_tried(photo, stage, pixel):
    assert_true_to_life(place(photo, stage, hook={"pixel": tuple(pixel("hook") - MISS)}))


def test_corners_give_a_cabinet_and_how_far_its_drawer_is_out(photo, stage, pixel):
    cabinet = [
        {"corner": "-x+y+z", "pixel": tuple(pixel("cabinet", [-0.08, 0.07, 0.08]) + 2)},
        {"at": [0.08, -0.07, 0.08], "pixel": tuple(pixel("cabinet", [0.08, -0.07, 0.08]) - 1)},
    ]
    drawer = [{"corner": "-x-y+z", "pixel": tuple(pixel("drawer", [-0.08, -0.06, 0.069]) + 2)}]
    assert_true_to_life(
        place(photo, stage, cabinet={"points": cabinet}, drawer={"slides_in": "cabinet", "points": drawer})
    )


def test_a_larger_photo_with_a_finger_over_the_rim_gives_the_same_pose(photo, stage, pixel):
    covered = cv2.circle(photo.copy(), np.rint(pixel("cup", [0, 0.04, 0.09])).astype(int), 18, (120, 140, 190), -1)
    large = cv2.resize(covered, None, fx=3, fy=3)
    assert_true_to_life(place(large, stage, cup={"pixel": tuple(3 * (pixel("cup") + MISS))}))


def test_a_hint_where_nothing_stands_is_doubtful(photo, stage):
    assert place(photo, stage, cup={"pixel": (90, 280)})["cup"].doubtful


def test_hidden_edges_are_left_out(stage, camera):
    mesh = stage.mesh("brick")
    lines = sample_contour(mesh, transform([0.5, 0, 0.2], rotation_about_z(0.6)), camera)
    assert len(np.unique(lines.ends, axis=0)) == 9
    outwards = np.sum((lines.pixels - lines.pixels.mean(axis=0)) * lines.normals, axis=1) > 0
    assert outwards[lines.outline].mean() > 0.95


def test_sizes_are_recovered_from_a_guess(photo, stage, camera):
    def build(sizes):
        return mesh_parts([Box(size=tuple(sizes))])

    guess, large = np.array([0.086, 0.035, 0.035]), camera.resized(1280, 720)
    shape = Shape(build(guess), large, stage.table.height)
    view = View(Evidence(cv2.resize(photo, (1280, 720))), shape, np.array(POSES["brick"]) + 0.002 * np.eye(4)[0])
    sizes, _ = fit_sizes(build, guess, [view])
    assert sizes == pytest.approx([0.08, 0.04, 0.03], abs=0.0025)
