"""The geometry around HaMeR's network, which a stand-in replaces.

Each keypoint is drawn as a dot of its own colour. The stand-in finds the dots in the picture that it is given, so a
wrong crop, mirror, channel order or normalisation moves or loses them. Only the depths are told to it.
"""

import json
import os
import re
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

import cv2
import numpy as np
import pytest
import torch
from scipy.spatial.transform import Rotation

from retarget.trackers.choose import open_tracker
from retarget.trackers.hamer import Crop, Hamer, stabilise_sides
from retarget.trackers.hamer_network import CHECKPOINT, NEEDED, HamerNetwork, find_data
from wmbench import WmbenchError
from wmbench.cli import doctor
from wmbench.core.camera import Camera
from wmbench.inputs.video.clip import Clip

MEAN, STD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
COLOURS = [(r, g, b) for r in (85, 170, 255) for g in (85, 170, 255) for b in (85, 170, 255)][:21]
PLAIN = Camera(1280, 720, 750.0, 750.0, 639.5, 359.5, np.eye(4))
STRETCHED = PLAIN.mapped((0.7, 1.1), (40, -60), (960, 720))


class StandIn(torch.nn.Module):
    """Answers with the right hand of size `shape` whose projection, under HaMeR's camera, falls on the dots."""

    shape = None

    def forward(self, batch):
        (picture,) = 255 * (batch["img"].numpy().transpose(0, 2, 3, 1) * STD + MEAN)
        assert picture.shape == (256, 256, 3)
        dots = [np.argwhere(np.abs(picture[:, 32:-32] - colour).max(axis=-1) < 1) for colour in COLOURS]
        flat = (np.array([dot.mean(axis=0)[::-1] for dot in dots]) + np.array([32 - 128, -128])) / 256
        first, second = flat[[5, 17]] - flat[0]
        assert first[0] * second[1] > first[1] * second[0], "this is a left hand"
        scale = 2 * flat.std(axis=0).sum() / self.shape[:, :2].std(axis=0).sum()
        shift, depths = np.array([-0.09, 0.02]), self.shape[:, 2:]
        across = flat * (depths + 2 * 5000 / (256 * scale)) * 256 / 5000 - shift
        output = {"pred_keypoints_3d": np.hstack([across, depths]), "pred_cam": np.array([scale, *shift])}
        return {name: torch.tensor(value[None], dtype=torch.float32) for name, value in output.items()}


class Node(dict):
    __getattr__ = dict.__getitem__


@pytest.fixture
def clone(tmp_path):
    for name in NEEDED:
        (tmp_path / "hamer/_DATA" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "hamer/_DATA" / name).touch()
    return tmp_path / "hamer"


@pytest.fixture
def model(monkeypatch, clone):
    """Installs a `hamer` package whose loader gives the stand-in."""
    modules = {name: ModuleType(name) for name in ("hamer", "hamer.configs", "hamer.models")}
    stand_in, configs = StandIn(), modules["hamer.configs"]

    def load_hamer(checkpoint):
        print("chatter")
        assert (checkpoint, configs.CACHE_DIR_HAMER) == (str(clone / "_DATA" / CHECKPOINT), str(clone / "_DATA"))
        picture = Node(IMAGE_SIZE=256, IMAGE_MEAN=list(MEAN), IMAGE_STD=list(STD), BBOX_SHAPE=[192, 256])
        return stand_in, Node(MODEL=picture, EXTRA=Node(FOCAL_LENGTH=5000))

    configs.CACHE_DIR_HAMER, modules["hamer.models"].load_hamer = "./_DATA", load_hamer
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, name, module)
    return stand_in


@pytest.mark.parametrize("right", [True, False])
@pytest.mark.parametrize("camera", [PLAIN, STRETCHED], ids=["plain", "stretched"])
@pytest.mark.parametrize("position", [(0, 0, 0.6), (0.25, -0.1, 0.6), (-0.3, 0.1, 0.7)], ids=str)
def test_a_known_pose_comes_back(model, clone, posed_hand, position, camera, right):
    truth = posed_hand(position, right)
    frame = np.zeros((camera.height, camera.width, 3), np.uint8)
    for pixel, colour in zip(camera.project(truth), COLOURS, strict=True):
        cv2.circle(frame, np.round(16 * pixel).astype(int).tolist(), 16 * 4, colour, -1, shift=4)
    sight = Rotation.align_vectors([0, 0, 1], position)[0]
    model.shape = sight.apply(truth - position) * [1 if right else -1, 1, 1]
    rough = np.array([[np.nan * truth, 3 * truth + [0.02, -0.01, 0]], [np.nan * truth] * 2])
    finder = SimpleNamespace(track_sides=lambda clip, hands: (rough, np.array([[np.nan, right], [np.nan] * 2])))

    found = Hamer(HamerNetwork(find_data(clone)), finder).track(Clip(np.arange(2), camera, lambda: [frame] * 2), 1)
    assert (np.isnan(found) == np.isnan(rough)).all()
    hand = found[0, 1]
    assert np.abs(camera.project(hand) - camera.project(truth)).mean() < 0.5
    assert hand[:, 2].mean() == pytest.approx(position[2], rel=0.05)
    assert np.linalg.norm(hand * position[2] / hand[:, 2].mean() - truth, axis=1).max() < 0.006


@pytest.mark.parametrize("right", [True, False])
def test_pixels_agree_with_the_demos_full_frame_camera(posed_hand, right):
    crop = Crop.around(np.array([[900.0, 100.0], [1050.0, 260.0]]), right, PLAIN, 192 / 256)
    assert (*crop.centre, *crop.extent) == pytest.approx((975, 180, 400, 400))
    points, (scale, x, y), sign = posed_hand([0.09, 0, 0]), (6.0, -0.08, 0.01), 1 if right else -1
    focal, middle, metres = 5000 / 256 * 1280, np.array([640, 360]), 2 / (400 * scale)
    placed = points * [sign, 1, 1] + [*((crop.centre - middle) * metres + [sign * x, y]), focal * metres]
    expected = middle + focal * placed[:, :2] / placed[:, 2:]
    # The demo's lens is longer than the crop's, and sees the hand a little from the side.
    assert np.abs(crop.pixels(points, np.array([scale, x, y]), 5000 / 256) - expected).max() < 1.5


def test_only_a_crop_that_shrinks_much_is_blurred_and_beyond_the_frame_is_black():
    frame = np.zeros((1200, 1200, 3), np.uint8)
    frame[:, ::2] = 200
    sharp, blurred = (Crop(np.full(2, 100.0), np.full(2, side), True).picture(frame, 256) for side in (512.0, 1024.0))
    assert (sharp[128, 128, 0], sharp[0, 0, 0]) == (200, 0)
    assert blurred[128, 128, 0] == pytest.approx(200 * 0.787, abs=2)  # the middle weight of a Gaussian of sigma 0.5


def test_a_hand_keeps_its_side_through_a_wrong_frame_and_a_change_of_order(posed_hand):
    first, second = (PLAIN.project(posed_hand([x, 0, 0.6])) for x in (-0.2, 0.2))
    pixels = np.array([[first, second], [second, first], [np.nan * first, first]])
    sides = stabilise_sides(pixels, np.array([[0.9, 0.1], [0.6, 0.2], [np.nan, 0.8]]))
    assert [*sides[0], *sides[1], sides[2, 1]] == [True, False, False, True, True]


def test_it_opens_with_our_boxes_and_leaves_no_trace(model, clone, hand_models, monkeypatch, capsys):
    monkeypatch.setenv("WMBENCH_HAND_MODELS", str(hand_models))
    before = dict(os.environ)
    described = open_tracker("hamer", clone).describe()
    assert (described["name"], described["boxes"]["name"]) == ("hamer", "mediapipe")
    assert (dict(os.environ), capsys.readouterr().out) == (before, "")


def test_what_is_missing_is_named_with_the_way_to_get_it(clone, monkeypatch):
    monkeypatch.delenv("WMBENCH_HAND_MODELS", raising=False)
    monkeypatch.setitem(sys.modules, "hamer", None)
    with pytest.raises(WmbenchError, match=r"fetch_demo_data\.sh"):
        open_tracker("hamer")
    with pytest.raises(WmbenchError, match=r"cannot be imported .*Install it as docs/extractors"):
        open_tracker("hamer", clone)
    (clone / "_DATA/data/mano/MANO_RIGHT.pkl").unlink()
    with pytest.raises(WmbenchError, match=r"MANO_RIGHT\.pkl\. Register"):
        open_tracker("hamer", clone)


def test_doctor_checks_what_the_documented_recipe_installs(cli, tmp_path, monkeypatch):
    def finding():
        monkeypatch.syspath_prepend(site)  # which also has the folder read again
        (found,) = (one for one in json.loads(cli("doctor", "--json").out) if one["subject"] == "hand tracker hamer")
        return found["works"], found["detail"]

    for slow in ("_engine", "_extractor", "_assets", "_gl", "_drawing", "_rerun", "_usd", "_display"):
        monkeypatch.setattr(doctor, slow, lambda *_: "")
    (site := tmp_path / "site").mkdir()
    (site / "hamer.py").touch()
    assert "It lacks pyrender, pytorch_lightning" in finding()[1]
    page = (Path(__file__).parents[3] / "docs/extractors.md").read_text()
    recipe = " ".join(re.findall(r"^pip install [^#\n]*", page, re.MULTILINE)).replace("-", "_")
    for name in set(doctor.HAMER_NEEDS) & set(re.findall(r"\w+", recipe)):
        (site / f"{name}.py").touch()
    assert finding()[0]
    (site / "PyOpenGL-3.1.0.dist-info").mkdir()
    (site / "PyOpenGL-3.1.0.dist-info/METADATA").write_text("Name: PyOpenGL\nVersion: 3.1.0\n")
    works, detail = finding()
    assert (works, detail.endswith("pip install --upgrade PyOpenGL")) == (False, True)
