"""The camera from a sheet, a rectangle or the board, and the lens from EXIF."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image
from pydantic import ValidationError

from real2sim.photo.camera.estimate import FOCAL, PARAMETERS, TABLE, CameraEstimate
from real2sim.photo.camera.exif import read_focal
from real2sim.photo.camera.find import estimate_camera
from real2sim.photo.camera.hints import SHEETS, CameraHints
from real2sim.photo.camera.plane import set_table
from real2sim.photo.camera.sheet import find_sheets
from real2sim.photo.picture import Photo, open_photo
from tests.real2sim.photo.flat_photos import draw_camera, photograph, table_errors
from wmbench.core.camera import Camera
from wmbench.core.robot.model import FRANKA
from wmbench.utils.errors import WmbenchError

SIZE = (640, 480)
AROUND = np.array([(0.2, 0.15, 0), (-0.1, -0.2, 0), (0.2, -0.15, 0)])


def estimate(picture, **hints):
    return estimate_camera(Photo(Path("photo"), picture), CameraHints(**hints))


def shoot(seed, size, **options):
    rng = np.random.default_rng(seed)
    camera = draw_camera(rng, SIZE)
    return camera, *photograph(rng, camera, size, **options)


@pytest.mark.parametrize(("seed", "paper", "name"), [(0, "a4", "A4"), (1, "letter", "Letter"), (2, None, "board")])
def test_a_page_is_found_unasked_and_errs_within_its_sigmas(seed, paper, name):
    camera, picture, corners = shoot(seed, SHEETS.get(paper))
    found = estimate(picture)
    assert name in found.notes[0]
    errors = table_errors(found, camera, corners, AROUND)
    assert errors.max() < 0.005
    assert (errors < 3 * found.sigma_on_table(camera.project(AROUND))).all()
    assert abs(found.camera.position[2] - camera.position[2]) < 3 * found.sigmas[2] < 0.15
    assert np.allclose([*found.camera.position[:2], found.camera.rotation[0, 0]], 0)
    assert found.camera.rotation[0, 2] > 0


def test_rough_corners_in_any_order_are_drawn_onto_a_dark_rectangles_edges():
    camera, picture, corners = shoot(3, (0.4, 0.25), colour=(20, 25, 30))
    clicks = camera.project(corners)[[2, 0, 3, 1]] + [(4, -3), (-3, 3), (3, 4), (-4, -2)]
    found = estimate(picture, size=(0.25, 0.4), corners=clicks.tolist())
    assert found.source == "rectangle"
    assert table_errors(found, camera, corners, AROUND).max() < 0.003


def test_corners_of_another_shape_are_refused():
    camera, picture, corners = shoot(3, (0.4, 0.12))
    with pytest.raises(WmbenchError, match="No camera shows a sheet of A4 with these"):
        estimate(picture, reference="a4", corners=camera.project(corners).tolist())
    with pytest.raises(WmbenchError, match="does not clearly show a sheet of A4"):
        estimate(picture, reference="a4")
    assert estimate(picture).source == "objects"


@pytest.mark.parametrize(
    ("corners", "message"),
    [
        ([(9, 9), (9, 9), (300, 9), (300, 300)], "not those of a rectangle"),
        ([(9, 9), (100, 100), (200, 200), (300, 301)], "not those of a rectangle"),
        ([(9, 9), (3000, 9), (3000, 2000), (9, 2000)], "far outside the 640x480 photo"),
    ],
)
def test_impossible_corners_are_named(corners, message):
    with pytest.raises(WmbenchError, match=message):
        estimate(np.zeros((480, 640, 3), np.uint8), reference="a4", corners=corners)


def test_a_sheet_seen_head_on_needs_the_lens():
    camera = Camera.aimed((-0.001, 0, 0.7), (0, 0, 0), SIZE, 600)
    picture, _ = photograph(np.random.default_rng(0), camera, SHEETS["a4"])
    with pytest.raises(WmbenchError, match="cannot tell the lens from the distance"):
        estimate(picture, reference="a4")
    assert estimate(picture, reference="A4", focal=600).camera.position[2] == pytest.approx(0.7, abs=0.005)


def test_a_sheet_tells_the_tables_height_under_a_known_camera():
    camera, picture, _ = shoot(4, SHEETS["a4"], height=0.08)
    known = CameraEstimate(camera, 0.0, np.diag(np.full(PARAMETERS, 1e-6)), "robot")
    found, marks = set_table(known, next(find_sheets(picture)).readings(SHEETS))
    assert marks.name == "a4"
    assert abs(found.table_height - 0.08) < 3 * found.sigmas[TABLE] < 0.015


def test_the_directions_span_the_covariance_at_any_size():
    guess = estimate(np.zeros((1500, 2000, 3), np.uint8), reference="objects", field_of_view=90)
    assert guess.camera.fx == pytest.approx(1000)
    assert guess.sigmas[FOCAL + 1] == pytest.approx(16)
    assert np.allclose(guess.directions @ guess.directions.T, guess.covariance)
    assert not replace(guess, covariance=np.zeros((10, 10))).sigma_on_table([(1000, 1000)]).any()


@pytest.mark.parametrize("suffix", [".jpg", ".heic"])
@pytest.mark.parametrize(
    ("stored", "taken", "equivalent", "focal"),
    [
        ((400, 300), (4000, 3000), 26, 300.5),
        ((400, 226), (400, 226), 26, 300.5),  # cut from the same sensor
        ((300, 300), (4000, 3000), 26, None),  # cropped since
        ((400, 300), (400, 300), 0, None),
    ],
)
def test_exif_gives_the_lens_of_an_upright_photo(tmp_path, suffix, stored, taken, equivalent, focal):
    if suffix == ".heic":
        pytest.importorskip("pillow_heif").register_heif_opener()
    tags, exif = ExifTags.Base, Image.Exif()
    exif[tags.Orientation] = 6
    lens = {tags.FocalLengthIn35mmFilm: equivalent, tags.ExifImageWidth: taken[0], tags.ExifImageHeight: taken[1]}
    exif.get_ifd(ExifTags.IFD.Exif).update(lens)
    Image.new("RGB", stored).save(tmp_path / f"photo{suffix}", exif=exif.tobytes())
    photo = open_photo(tmp_path / f"photo{suffix}")
    assert photo.size == stored[::-1]
    assert read_focal(photo) == pytest.approx(focal, abs=0.1)


def test_a_digital_zoom_voids_the_lens(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif).update({ExifTags.Base.FocalLengthIn35mmFilm: 26, ExifTags.Base.DigitalZoomRatio: 2})
    Image.new("RGB", (400, 300)).save(tmp_path / "photo.jpg", exif=exif)
    assert read_focal(open_photo(tmp_path / "photo.jpg")) is None


@pytest.mark.parametrize(
    "hints",
    [{"size": (0.3, 0.2)}, {"reference": "rectangle"}, {"focal": 26}, {"reference": "a4", "table_height": 0.1}],
)
def test_hints_that_cannot_be_meant_are_refused(hints):
    with pytest.raises(ValidationError):
        CameraHints(**hints)


def test_a_robot_without_weights_needs_another_reference():
    photo, robot = Photo(Path("photo"), shoot(0, SHEETS["a4"])[1]), replace(FRANKA, name="mine")
    with pytest.raises(WmbenchError, match=r"`weights` in the hints.*reference: objects"):
        estimate_camera(photo, robot=robot)
    assert estimate_camera(photo, CameraHints(reference="a4"), robot).source == "sheet"
