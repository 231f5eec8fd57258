import re
from pathlib import Path

import cv2
import pytest
import yaml

from wmbench.inputs.suite.schema import Placement

CUP = "cup: {model: cup, pixel: [325, 150]}"
CORNER = "points: [{corner: -x+y+z, pixel: [300, 200]}]"


@pytest.fixture(scope="module")
def photo(photograph):
    return photograph({"cup": (0.5, 0, 0, 0)})


@pytest.fixture
def place(cli, photo, suite_file):
    cv2.imwrite("photo.png", photo)

    def run(objects=CUP, photo="photo.png", header="format: 1", suite=suite_file, out="out"):
        Path("hints.yaml").write_text(f"{header}\nobjects: {{{objects}}}\n")
        return cli("real2sim", "place", photo, "hints.yaml", "--suite", suite, "--out", out)

    return run


def assert_refused(outcome, *words):
    assert outcome.status == 2
    assert len(outcome.err.splitlines()) == 1
    assert all(word in outcome.err for word in words), outcome.err


def test_it_writes_what_a_task_file_takes_and_an_overlay(place, photo):
    assert place().status == 0
    assert place("'no': {model: cup, pixel: [325, 150]}").status == 0, "its own files may be replaced"
    written = yaml.safe_load(Path("out/poses.yaml").read_text())
    assert written["format"] == 1
    assert Placement(**written["objects"]["no"]).at == pytest.approx((0.5, 0), abs=0.0015)
    assert written["residuals"]["no"] < 1
    assert 0 < (cv2.imread("out/overlay.png") != photo).any(axis=2).mean() < 0.02
    assert (cv2.imread("photo.png") == photo).all()


@pytest.mark.parametrize(
    ("objects", "cause"),
    [
        ("cup: {model: cop, pixel: [1, 1]}", "Did you mean 'cup'"),
        ("cup: {model: cup}", "give one of"),
        ("cup: {model: cup, pixel: [150, 500]}", "outside the 640x360 photo"),
        ("cup: {model: cup, box: [9, 9, 1, 1]}", "left, top, right, bottom"),
        ("cup: {model: cup, pixel: [.nan, 1]}", "finite"),
        ("cup: {model: cup, pixel: [1, 1]}", "off the table"),
        ("water: {model: water, pixel: [1, 1]}", "liquid"),
        (f"brick: {{model: brick, {CORNER}}}", "do not fix its yaw"),
        (f"drawer: {{model: drawer, slides_in: cabinet, {CORNER}}}", "listed before"),
        (f"{CUP}, drawer: {{model: drawer, slides_in: cup, pixel: [1, 1]}}", "give a corner"),
        (f"{CUP}, brick: {{model: brick, slides_in: cup, {CORNER}}}", "has no `slide`"),
    ],
)
def test_bad_hints_are_named_in_one_line(place, objects, cause):
    assert_refused(place(objects), "hints.yaml", cause)
    assert not Path("out").exists()


def test_other_bad_input_is_named_in_one_line(place, photo):
    Path("empty.jpg").touch()
    cv2.imwrite("cropped.png", photo[:, :400])
    assert_refused(place(photo="absent.png"), "absent.png")
    assert_refused(place(photo="empty.jpg"), "empty.jpg", "not a picture")
    assert_refused(place(photo="cropped.png"), "cropped.png", "400x360")
    assert_refused(place(header="format: 2"), "hints.yaml", "Upgrade")
    assert_refused(place(header="format: 1\ncamera: top"), "no camera 'top'")
    assert_refused(place(suite="robowm-robot"), "several cameras")
    assert_refused(place(suite="absent"), "no suite 'absent'")


def test_a_file_of_the_user_is_never_overwritten(place):
    Path("poses.yaml").write_text("mine")
    assert_refused(place(out="."), "poses.yaml would be overwritten")
    assert Path("poses.yaml").read_text() == "mine"
    assert place().status == 0
    assert_refused(place(photo="out/overlay.png"), "overlay.png would be overwritten")
    Path("out/poses.yaml").write_text(edited := Path("out/poses.yaml").read_text().replace("0.", "1.", 1))
    assert_refused(place(), "poses.yaml would be overwritten")
    assert Path("out/poses.yaml").read_text() == edited


@pytest.mark.parametrize(("height", "size"), [(0.8, 1.5), (1.0, 2.0), (0.45, 0.6)])
def test_a_camera_at_the_wrong_height_is_refused(place, suite_file, height, size):
    suite = yaml.safe_load(suite_file.read_text()) | {"actor": "hand"}
    suite["cameras"]["side"]["position"][2] = height
    Path("suite.yaml").write_text(yaml.safe_dump(suite))
    outcome = place(suite="suite.yaml")
    assert_refused(outcome, "contradicts the suite's camera")
    assert float(re.search(r"at (\S+) times its size", outcome.err)[1]) == pytest.approx(size, rel=0.2)
    assert not Path("out").exists()
