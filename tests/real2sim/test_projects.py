"""Captures as people bring them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image

from real2sim.capture.read import read_project
from real2sim.place.command import read_photo
from wmbench import WmbenchError
from wmbench.core.geometry import invert
from wmbench.inputs.video.decode import read_image

from .tabletop import filmed, orbit, pattern
from .test_capture import CAMERAS, write_project

# Two cameras and an IMU on a rig, whose frames have nothing to do with the poses in images.txt.
RIG = "3 3 CAMERA 7 IMU 7 0 CAMERA 8 1 0.8 0 0.6 0 0.1 0.2 0.3\n"
FRAMES = "".join(f"{i} 3 0.6 0.8 0 0 {i} 2 -1 2 CAMERA 7 {2 * i} CAMERA 8 {2 * i + 1}\n" for i in range(3))
BY_PYCOLMAP = """
import json, pycolmap
model = pycolmap.Reconstruction("text/sparse")
model.write("binary/sparse")
print(json.dumps([model.images[number].cam_from_world().matrix().tolist() for number in range(6)]))
"""


@pytest.fixture
def views_of(cli, monkeypatch):
    """Gives the views with which `real2sim fit` would go on."""

    def stop(_source, views, _points):
        seen[:] = views
        raise WmbenchError("stopped")

    def run(capture):
        assert cli("real2sim", "fit", capture, "--out", f"{capture}-scene").err.endswith("stopped\n")
        return list(seen)

    seen = []
    monkeypatch.setattr("real2sim.scene.fit.level_capture", stop)
    return run


def test_the_largest_model_is_fitted_without_the_photos_that_were_removed(views_of):
    write_project(Path("project"), "text", orbit(8, (64, 48)))
    Path("project/a 2.png").unlink()
    whole = shutil.move("project/sparse", "whole")
    for number in (0, 1, 2):
        shutil.copytree(whole, f"project/sparse/{number}")
    stub = Path("project/sparse/0/images.txt")
    stub.write_text("".join(stub.read_text().splitlines(keepends=True)[:4]))
    Path("project/sparse/2/images.txt").unlink()
    assert [view.name for view in views_of("project")] == [f"a {number}.png" for number in (0, 1, 3, 4, 5, 6, 7)]


def test_frames_and_rigs_give_the_poses_that_pycolmap_reads(views_of):
    write_project(Path("text"), "text"), write_project(Path("binary"), "binary")
    shutil.rmtree("binary/sparse/0")
    for path in Path().glob("*/a *.png"):
        path.rename(path.with_name(path.name.replace(" ", "")))
    texts = {
        "cameras": "7 PINHOLE 64 48 70 70 32 24\n8 PINHOLE 64 48 70 70 32 24\n",
        "images": "".join(f"{i} 1 0 0 0 0 0 0 {7 + i % 2} a{i}.png\n\n" for i in range(6)),
        "points3D": "",
        "rigs": RIG,
        "frames": FRAMES,
    }
    for name, text in texts.items():
        Path(f"text/sparse/{name}.txt").write_text(text)
    theirs = np.array(json.loads(subprocess.check_output([sys.executable, "-c", BY_PYCOLMAP])))
    for kind in ("text", "binary"):
        assert [invert(view.camera.world_from_camera)[:3] for view in views_of(kind)] == pytest.approx(theirs)
    for path in (Path("text/sparse/frames.txt"), Path("binary/sparse/frames.bin")):
        path.write_bytes(path.read_bytes()[:-9])
        with pytest.raises(WmbenchError, match=f"{path} is cut short"):
            read_project(path.parents[1])


def test_distortion_params_undistort_as_their_own_keys_do(views_of):
    values = {"k1": -0.2, "k2": 0.05, "k3": 0.03, "k4": 0.0, "p1": 0.01, "p2": -0.02}
    for name, lens in (("keys", values), ("listed", {"distortion_params": list(values.values())}), ("none", {"k1": 0})):
        (path,) = write_project(Path(name), "nerfstudio")
        path.write_text(json.dumps(json.loads(path.read_text()) | lens))
    keys, listed, none = (views_of(name)[0].picture for name in ("keys", "listed", "none"))
    assert (np.array_equal(listed, keys), np.array_equal(listed, none)) == (True, False)


def test_a_transforms_file_is_fitted_without_the_photos_that_were_removed(cli):
    cameras = orbit(9, (120, 90))
    (path,) = write_project(Path("project"), "nerfstudio", cameras)
    frames = json.loads(path.read_text())["frames"]
    path.write_text(json.dumps({"fl_x": cameras[0].fx, "frames": frames}))  # so that sizes are read from the photos
    for number, (view, _) in enumerate(filmed(cameras, {}, pattern())):
        Image.fromarray(view.picture).save(f"project/a {number}.png")
    Path("project/a 3.png").unlink()
    outcome = cli("real2sim", "fit", "project", "--out", "scene", "--size", 64, "--steps", 1, "--gaussians", 500)
    assert (outcome.status, "8 of 9 pictures are used" in outcome.out) == (0, True)
    assert "These have a camera in project but no file, and are left out: a 3.png." in outcome.err
    for number in (0, 1, 2):
        Path(f"project/a {number}.png").unlink()
    assert "4 photos that are not there, such as a 0.png" in cli("real2sim", "fit", "project", "--out", "other").err


def test_heic_photos_are_read_upright_and_with_their_lens(cli, monkeypatch):
    def stop(*_, **__):
        raise WmbenchError("stopped")

    exif, stored = Image.Exif(), np.full((48, 64, 3), (20, 40, 200), np.uint8)
    exif[ExifTags.Base.Orientation], stored[:, :32] = 6, (220, 30, 30)
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = 26
    Path("photos").mkdir()
    pillow_heif.from_pillow(Image.fromarray(stored)).save("photos/0.HEIC", exif=exif.tobytes())
    for number in range(1, len(CAMERAS)):
        shutil.copy("photos/0.HEIC", f"photos/{number}.HEIC")
    Image.fromarray(stored).save("photos/5.jpg")
    monkeypatch.setattr("real2sim.capture.read.subprocess.run", stop)
    assert cli("real2sim", "fit", "photos", "--out", "scene").err.endswith("stopped\n")
    copies = sorted(Path("scene").rglob("*.jpg"))
    assert len(copies) == 6
    with Image.open(copies[0]) as copy:
        assert copy.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] == 26
    for picture in (
        read_image(copies[0]),
        read_image(Path("photos/0.HEIC")),
        read_photo(Path("photos/0.HEIC"))[..., ::-1],
    ):
        assert np.abs(picture - np.rot90(stored, -1).astype(float)).mean() < 5
    Path("photos/0.HEIC").write_bytes(Path("photos/0.HEIC").read_bytes()[:400])
    assert "0.HEIC is truncated" in cli("real2sim", "fit", "photos", "--out", "scene").err
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    assert "0.HEIC is a HEIC photo, which needs pillow-heif" in cli("real2sim", "fit", "photos", "--out", "scene").err
