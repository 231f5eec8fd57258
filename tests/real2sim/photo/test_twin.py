from pathlib import Path

import numpy as np
import pytest

from real2sim.photo import sam
from real2sim.photo.camera.estimate import TABLE, CameraEstimate
from real2sim.photo.creases import find_creases
from real2sim.photo.fit import NoScaleError, fit_twin
from real2sim.photo.hints import PhotoHints
from real2sim.photo.names import last_word
from real2sim.photo.picture import Photo, open_photo
from real2sim.photo.segment import segment_marks
from real2sim.photo.settle import corners_of
from wmbench.core.scene.shapes import Box, Capsules, Crate, Cylinder, Sphere, Vessel
from wmbench.sim.mujoco.overlaps import overlaps
from wmbench.utils.errors import WmbenchError

from .drawn import CAMERA, KNOWN, body, draw, pixel

CUBE = body((0.42, 0.1), Box(size=(0.05, 0.05, 0.05)), yaw=0.4)
BRICK = body((0.55, -0.02), Box(size=(0.05, 0.12, 0.03)), yaw=-0.3)
PLATE = body((0.38, -0.12), Vessel(height=0.016, radii=(0.055, 0.075), wall=0.003, floor=0.003))
CABINET = body((0.6, 0), Crate(size=(0.18, 0.26, 0.14), wall=0.008, open="-x"), Box(size=(0.18, 0.26, 0.068)), yaw=0.25)


def fit(monkeypatch, bodies, estimate=KNOWN, others=(), **hints):
    photo = Photo(Path("drawn.png"), draw(monkeypatch, [*bodies.values(), *others]))
    objects = {name: {"click": pixel(one)} | hints.get(name, {}) for name, one in bodies.items()}
    return fit_twin(photo, PhotoHints(camera={"reference": "objects"}, objects=objects), estimate=estimate)


def middle(one):
    return corners_of(one).mean(axis=0)


def test_an_object_without_a_telling_name_gets_the_simplest_shape_that_explains_it(monkeypatch):
    bodies = {
        "a": BRICK,
        "b": body((0.4, 0.12), Cylinder(radius=0.025, height=0.08)),
        "c": body((0.36, 0.0), Sphere(radius=0.03)),
        "d": body((0.4, -0.14), Capsules(points=((-0.04, 0, 0.018), (0.04, 0, 0.018)), radii=(0.018,)), yaw=1.0),
    }
    twin = fit(monkeypatch, bodies)
    assert [one.shape for one in twin.objects.values()] == ["box", "cylinder", "sphere", "capsules"]
    sizes = [(0.12, 0.05, 0.03), (0.05, 0.05, 0.08), (0.06, 0.06, 0.06), (0.116, 0.036, 0.036)]
    for (name, one), size in zip(twin.objects.items(), sizes, strict=True):
        assert one.size == pytest.approx(size, rel=0.05)
        assert middle(one.body) == pytest.approx(middle(bodies[name]), abs=0.003)
        assert 0.02 < one.body.model.mass < 0.2
    assert not twin.warnings


def test_one_stated_size_gives_the_camera_and_honest_sigmas(monkeypatch):
    bodies = {"cube": CUBE, "brick": BRICK, "plate": PLATE}
    twin = fit(monkeypatch, bodies, None, cube={"height": 0.05})
    assert twin.camera_source == "objects"
    assert twin.camera.fx == pytest.approx(CAMERA.fx, rel=0.1)
    assert twin.camera.rotation[2] == pytest.approx(CAMERA.rotation[2], abs=0.03)
    for name in ("brick", "plate"):
        found = np.linalg.norm(middle(twin.objects[name].body) - middle(twin.objects["cube"].body))
        error = abs(found - np.linalg.norm(middle(bodies[name]) - middle(CUBE)))
        assert error < 3 * twin.objects[name].position_sigma < 0.03


def test_what_is_seen_on_a_box_stands_on_it_and_what_is_behind_one_does_not(monkeypatch):
    low = body((0.42, 0.1), Box(size=(0.1, 0.1, 0.04)), yaw=0.2)
    tall = body((0.4, -0.1), Box(size=(0.05, 0.1, 0.06)), yaw=0.2)
    upper = body((0.42, 0.1, 0.04), Box(size=(0.04, 0.04, 0.04)), yaw=0.6)
    behind = body((0.48, -0.11), Box(size=(0.05, 0.05, 0.05)), yaw=0.5)
    bodies = {"upper_cube": upper, "low_box": low, "tall_box": tall, "far_cube": behind}
    twin = fit(
        monkeypatch,
        bodies,
        far_cube={"click": pixel(behind, (0, 0, 0.05))},
        low_box={"click": pixel(low, (-0.05, 0, 0.02))},
    )
    assert [one.on for one in twin.objects.values()] == ["low_box", "table", "table", "table"]
    for name, one in twin.objects.items():
        assert middle(one.body) == pytest.approx(middle(bodies[name]), abs=0.005)


def arm_estimate(table):
    """A camera as an arm gives it: well known itself, over a table of any height."""
    covariance = 1e-8 * np.eye(10)
    covariance[TABLE, TABLE] = 0.15**2
    raised = KNOWN.moved(table * np.eye(10)[2])
    return CameraEstimate(raised.camera, 0.0, covariance, "robot")


@pytest.mark.parametrize(("table", "within"), [(0.0, 1e-9), (0.19, 0.01)])
def test_a_stated_size_tells_the_height_of_the_table_under_an_arm(monkeypatch, table, within):
    twin = fit(monkeypatch, {"cube": CUBE}, arm_estimate(table), cube={"height": 0.05})
    assert twin.scene.table.height == pytest.approx(table, abs=within)


@pytest.mark.parametrize("estimate", [None, arm_estimate(0.19)])
def test_without_a_size_the_scale_is_not_guessed(monkeypatch, estimate):
    with pytest.raises(NoScaleError, match="State one size"):
        fit(monkeypatch, {"cube": CUBE}, estimate)


def test_a_stated_size_that_the_photo_contradicts_is_refused(monkeypatch):
    with pytest.raises(WmbenchError, match=r"height of 'cube' is stated as 80 mm, but by all else it is (49|50|51) mm"):
        fit(monkeypatch, {"cube": CUBE}, cube={"height": 0.08})


def test_a_lone_ball_does_not_determine_the_camera(monkeypatch):
    with pytest.raises(WmbenchError, match="does not tell how steeply"):
        fit(monkeypatch, {"ball": body((0.45, 0), Sphere(radius=0.03))}, None, ball={"width": 0.06})


def test_two_marks_on_one_thing_are_refused(monkeypatch):
    with pytest.raises(WmbenchError, match="'cube' and 'other' are seen as one thing"):
        fit(monkeypatch, {"cube": CUBE, "other": CUBE})


@pytest.mark.parametrize("travel", [0.0, 0.1])
def test_a_drawer_slides_out_of_its_box_and_has_its_handle(monkeypatch, travel):
    at, front = CABINET.pose()[:2, 3], -0.0905 - travel
    drawer = body(at, Crate(at=(front + 0.08, 0, 0.07), size=(0.16, 0.24, 0.06), wall=0.005), yaw=0.25)
    bar = [(front - out, side, 0.1) for out, side in ((0, -0.04), (0.03, -0.04), (0.03, 0.04), (0, 0.04))]
    handle = body(at, Capsules(points=bar, radii=(0.006,) * 3), yaw=0.25)
    marks = {"click": pixel(drawer, (front, 0.09, 0.11)), "of": "box", "handle": pixel(handle, (front - 0.03, 0, 0.1))}
    twin = fit(
        monkeypatch,
        {"box": CABINET, "drawer": drawer},
        others=[handle],
        drawer=marks,
        box={"click": pixel(CABINET, (0, 0, 0.14)), "height": 0.14},
    )
    found = twin.scene.bodies["drawer"]
    assert found.joint == pytest.approx(travel, abs=0.01)
    assert (found.pose(0.1) - found.pose(0))[:3, 3] == pytest.approx(-0.1 * CABINET.pose()[:3, 0], abs=0.005)
    grip = found.pose() @ [*found.model.bounds("handle").mean(axis=0), 1]
    assert grip[:3] == pytest.approx(middle(handle), abs=0.01)
    assert twin.scene.bodies["box"].model.fixed
    pulled = found.pose(found.model.slide.range[1]) @ [*found.model.bounds("handle").mean(axis=0), 1]
    assert np.linalg.norm((pulled[:3] - twin.arm.at)[:2]) > 0.3  # nearer to its base, the arm cannot follow
    assert max(overlaps(twin.scene).values(), default=0) < 0.001


def test_an_open_door_turns_on_its_own_edge(monkeypatch):
    hinge = (CABINET.pose() @ [-0.09, 0.13, 0, 1])[:2]
    door = body(hinge, Box(at=(-0.006, -0.13, 0), size=(0.012, 0.26, 0.14)), yaw=0.25 - 0.7)
    twin = fit(
        monkeypatch, {"oven": CABINET, "door": door}, door={"of": "oven"}, oven={"click": pixel(CABINET, (0, 0, 0.14))}
    )
    found = twin.scene.bodies["door"]
    assert found.joint == pytest.approx(-0.7, abs=0.1)
    assert middle(found) == pytest.approx(middle(door), abs=0.015)


@pytest.mark.parametrize(
    ("name", "word"), [("RedCup2", "cup"), ("cup_left", "cup"), ("cup-lid", "lid"), ("PLATE_b", "plate"), ("7", "")]
)
def test_a_name_tells_its_last_noun(name, word):
    assert last_word(name) == word


@pytest.mark.real_data
def test_sam_finds_a_whole_bowl_from_a_click_on_its_floor(data, tmp_path, monkeypatch):
    for package in sam.PACKAGES:
        pytest.importorskip(package)
    monkeypatch.setenv("WMBENCH_CACHE", str(tmp_path))
    video = data / "validation/hand/dream2flow_bread/videos/d2f_bread/episode_000000.mp4"
    objects = {"bread": {"click": [778, 413]}, "bowl": {"click": [1083, 423], "width": 0.13}}
    hints, photo = PhotoHints(camera={"reference": "objects"}, objects=objects), open_photo(video)
    twin = fit_twin(photo, hints)
    assert twin.objects["bread"].shape == "capsules"
    assert twin.objects["bread"].size[0] == pytest.approx(0.115, rel=0.1)
    assert twin.camera.position[2] == pytest.approx(0.644, rel=0.1)

    monkeypatch.setattr(sam, "load_network", None)  # a second run needs only the cache
    again = segment_marks(Photo(video, photo.picture), hints)
    assert np.array_equal(again["bowl"].mask, segment_marks(photo, hints)["bowl"].mask)


@pytest.mark.parametrize(("beside", "whole"), [(False, True), (True, False)])
def test_a_bowl_whose_floor_touches_its_rim_is_whole_but_takes_in_no_neighbour(monkeypatch, beside, whole):
    y, x = np.indices((480, 640))
    floor = np.hypot(x - 300, y - 268) < 75
    larger = floor | (np.hypot(x - 420, y - 268) < 65 if beside else np.hypot(x - 300, y - 240) < 103)
    maps = np.where([floor, larger], 9, -9).astype(np.float32)
    monkeypatch.setattr(sam, "predict", lambda *_: (maps, np.array([0.97, 0.5])))
    photo = Photo(Path("drawn.png"), np.zeros((480, 640, 3), np.uint8))
    mask = segment_marks(photo, PhotoHints(objects={"bowl": {"click": [300, 268]}}))["bowl"].mask
    assert mask.mean() == pytest.approx((larger if whole else floor).mean(), rel=0.02)


def test_the_halo_of_a_sharpened_outline_is_no_crease():
    picture, mask = np.full((240, 240, 3), 40, np.uint8), np.zeros((240, 240), bool)
    mask[10:230, 10:230] = True
    picture[mask], picture[208:230, 10:230], picture[226:230, 10:230] = 160, 140, 200
    line = np.linspace((40, 220), (200, 220), 9)
    assert find_creases(picture, mask, line[None], np.array([True]), 40).pixels[:, 1] == pytest.approx(207.5, abs=1)


@pytest.mark.parametrize(("name", "floor", "found"), [("plate", 45, 60), ("bin", 10, 60), ("can", 45, 45)])
def test_what_is_hollow_is_more_than_its_floor(monkeypatch, name, floor, found):
    radii = np.hypot(*np.mgrid[-128:128, -128:128])
    monkeypatch.setattr(sam, "predict", lambda *_: (20 * np.array([floor - radii, 60 - radii]), np.array([0.9, 0.05])))
    photo, hints = Photo(Path("discs"), np.zeros((256, 256, 3), np.uint8)), {name: {"click": [128, 128]}}
    assert segment_marks(photo, PhotoHints(objects=hints))[name].area == (radii < found).sum()
