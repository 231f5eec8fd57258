from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from real2sim.photo import sam
from real2sim.photo.command import list_next_steps
from real2sim.photo.fit import fit_twin
from real2sim.photo.folder import write_folder
from real2sim.photo.hints import PhotoHints, format_hints, read_hints
from real2sim.photo.picture import Photo, open_photo
from real2sim.photo.suite import write_suite
from wmbench.core.scene.shapes import Box, Vessel
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.video.encode import write_video
from wmbench.utils.errors import WmbenchError

from .drawn import KNOWN, body, draw, pixel

CUBE = body((0.42, 0.1), Box(size=(0.04, 0.04, 0.04)), yaw=0.4)
CUP = body((0.45, -0.08), Vessel(height=0.08, radii=(0.036, 0.045), wall=0.002, floor=0.003))
HINTS = f"""\
format: 1
camera: {{reference: objects}}
objects:
  cube: {{click: {pixel(CUBE)}, height: 0.04}}  # measured
  cup: {{click: {pixel(CUP)}}}
goal: {{template: put_in, object: cube, target: cup}}
"""


@pytest.fixture
def picture(monkeypatch, tmp_path):
    drawn = draw(monkeypatch, [CUBE, CUP])
    Image.fromarray(drawn).save(tmp_path / "table.png")
    (tmp_path / "hints.yaml").write_text(HINTS)
    return drawn


def test_the_command_writes_a_suite_that_its_own_hints_reproduce(cli, picture):
    done = cli("real2sim", "photo", "table.png", "--hints", "hints.yaml", "--out", "my table")
    assert (done.status, done.err) == (0, "")  # so the scripted expert did the task
    assert "40 x 40 x 40" in done.out
    assert "for videos of a hand" in done.out
    assert "wmbench score VIDEO --suite 'my table' --task put_in --episode 0" in done.out
    suite = load_suite("my table")
    (episode,) = suite.episodes
    assert suite.extractor == "retarget"
    assert episode.prompt.startswith("The hand picks up the cube, puts it into the cup")
    assert np.array_equal(Image.open(suite.folder / episode.first_frame), picture)
    assert pixel(episode.scene.bodies["cube"], camera=episode.camera) == pytest.approx(pixel(CUBE), abs=1)

    edited = Path("my table/hints.yaml")
    edited.write_text(text := edited.read_text() + "# my remark\n")
    photo = open_photo("table.png")
    write_suite(photo, fit_twin(photo, read_hints(edited)), suite.folder)
    assert load_suite("my table").sha256 == suite.sha256
    assert edited.read_text() == text


def test_the_command_that_scores_a_robot_names_its_weights(picture, tmp_path):
    photo = open_photo(tmp_path / "table.png")
    twin = fit_twin(photo, PhotoHints(objects={"cube": {"click": pixel(CUBE)}}), estimate=KNOWN)
    write_suite(photo, twin, tmp_path / "out")
    twin = replace(twin, camera_source="robot", hints=PhotoHints(weights="my arm.safetensors"))
    ((_, command),) = list_next_steps(photo.path, twin, tmp_path / "out")
    assert command.endswith("--task lift --episode 0 --weights 'my arm.safetensors'")


def test_a_video_gives_its_first_frame(picture, tmp_path):
    write_video(tmp_path / "clip.mp4", [picture, 0 * picture, 0 * picture], 8)
    assert np.abs(open_photo(tmp_path / "clip.mp4").picture.astype(int) - picture).mean() < 3


def test_a_large_photo_is_fitted_in_its_own_pixels(picture):
    large = Photo(Path("large.png"), np.repeat(np.repeat(picture, 4, axis=0), 4, axis=1))
    hints = PhotoHints(objects={"cube": {"click": np.multiply(pixel(CUBE), 4).tolist()}})
    twin = fit_twin(large, hints, estimate=replace(KNOWN, camera=KNOWN.camera.resized(*large.size)))
    assert twin.camera.fx == pytest.approx(4 * KNOWN.camera.fx)
    assert twin.objects["cube"].size == pytest.approx((0.04,) * 3, rel=0.05)
    assert np.concatenate(twin.objects["cube"].lines).mean(axis=0) / 4 == pytest.approx(pixel(CUBE), abs=10)


def test_without_marks_or_a_scale_objects_are_proposed_and_no_suite_is_written(cli, picture):
    Path("bare.yaml").write_text("format: 1\ncamera: {reference: objects}\n")
    done = cli("real2sim", "photo", "table.png", "--hints", "bare.yaml", "--out", "out")
    assert done.status == 2
    assert "State one size" in done.err
    clicks = [one.click[0] for one in read_hints(Path("out/proposed.yaml")).objects.values()]
    assert np.array(clicks) == pytest.approx(np.array([pixel(CUBE), pixel(CUP)]), abs=45)
    assert not Path("out/suite.yaml").exists()


@pytest.mark.parametrize(("packages", "count"), [((), 2), (("absent_package",), 0)])
def test_without_marks_a_known_camera_is_written(picture, tmp_path, monkeypatch, packages, count):
    monkeypatch.setattr(sam, "PACKAGES", packages)
    photo = open_photo(tmp_path / "table.png")
    twin = fit_twin(photo, PhotoHints(), estimate=KNOWN)
    write_suite(photo, twin, tmp_path / "out")
    (episode,) = load_suite(tmp_path / "out").episodes
    assert episode.camera.world_from_camera == pytest.approx(KNOWN.camera.world_from_camera, abs=1e-4)
    assert len(episode.scene.bodies) == count
    assert any("wmbench[photo]" in warning for warning in twin.warnings) == (not count)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("height: 0.04", "height: 40", "write 5 cm as 0.05"),
        (str(pixel(CUP)), "[900, 100]", "outside the 640x400 photo"),
        (str(pixel(CUP)), "[0.6, 0.4]", "Write pixels"),
        (str(pixel(CUP)), "[20, 20]", "No object is seen where 'cup' is marked"),
        ("height: 0.04", "height: 0.04, on: plate", "needs 'plate'"),
        ("height: 0.04", "height: 0.04, on: cube", "would stand on itself"),
        ("  cup:", "  table:", "cannot be called 'table'"),
    ],
)
def test_wrong_hints_get_a_sentence_and_write_nothing(cli, picture, old, new, message):
    Path("hints.yaml").write_text(HINTS.replace(old, new))
    done = cli("real2sim", "photo", "table.png", "--hints", "hints.yaml", "--out", "out")
    assert done.status == 2
    assert message in done.err
    assert not Path("out").exists()


def test_written_hints_are_read_back_as_they_were(tmp_path):
    objects = {"on": {"click": [[1, 2], [3, 4]], "exclude": [5, 6]}, "007": {"box": [1, 2, 3, 4], "on": "on"}}
    (tmp_path / "hints.yaml").write_text(format_hints(hints := PhotoHints(objects=objects)))
    assert read_hints(tmp_path / "hints.yaml") == hints


def test_a_folder_is_written_again_but_no_edit_is_lost(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write_folder(tmp_path, {"suite.yaml": b"1", "lift.yaml": b"1", "push.yaml": b"1"})
    (tmp_path / "push.yaml").write_text("edited")
    write_folder(tmp_path, {"suite.yaml": b"2", "open.yaml": b"2"})
    (tmp_path / "open.yaml").write_text("edited")
    for name, cause in (("open.yaml", "was edited"), ("notes.txt", "is there already")):
        with pytest.raises(WmbenchError, match=f"{name} {cause}"):
            write_folder(tmp_path, {"suite.yaml": b"3", name: b"3"})
    left = {path.name: path.read_text() for path in tmp_path.glob("[a-z]*")}
    assert left == {"notes.txt": "mine", "suite.yaml": "2", "push.yaml": "edited", "open.yaml": "edited"}
