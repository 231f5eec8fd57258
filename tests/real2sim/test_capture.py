import json
import struct

import cv2
import numpy as np
import pytest
from PIL import Image

from real2sim.capture import prepare_images
from real2sim.capture.ground_frame import find_ground
from real2sim.capture.read import read_project
from real2sim.capture.views import Photo
from real2sim.scene.alignment import Placing
from wmbench import WmbenchError
from wmbench.core.geometry import apply, invert, quat_from_rotation, rotation_from_vector, transform
from wmbench.inputs.video.encode import write_video

from .tabletop import filmed, orbit, pattern, true_splats

CAMERAS = orbit(6, (64, 48))
ANYHOW = transform((3, -1, 2), rotation_from_vector((2.0, 0.3, -1.0)))


def write_project(folder, kind, cameras=CAMERAS):
    poses = [
        (*quat_from_rotation(pose[:3, :3]), *pose[:3, 3]) for pose in (invert(c.world_from_camera) for c in cameras)
    ]
    if kind == "nerfstudio":
        matrices = [(camera.world_from_camera @ np.diag([1, -1, -1, 1])).tolist() for camera in cameras]
        frames = [{"file_path": f"./a {i}.png", "transform_matrix": matrix} for i, matrix in enumerate(matrices)]
        files = {"transforms.json": json.dumps({"w": 64, "h": 48, "fl_x": 76.8, "k1": 0.1, "frames": frames}).encode()}
    elif kind == "text":
        rows = "".join(
            f"{i} {' '.join(map(str, pose))} 7 a {i}.png\n{'1 2 -1' * (i % 2)}\n" for i, pose in enumerate(poses)
        )
        texts = {
            "cameras": "# a comment\n7 SIMPLE_RADIAL 64 48 76.8 32 24 0.1\n",
            "images": rows,
            "points3D": "1 1 2 3 0 0 0 0\n",
        }
        files = {f"sparse/{name}.txt": text.encode() for name, text in texts.items()}
    else:
        rows = [
            struct.pack("<I7dI8sQddq", i, *pose, 7, f"a {i}.png".encode(), 1, 1, 2, -1) for i, pose in enumerate(poses)
        ]
        files = {
            "sparse/0/cameras.bin": struct.pack("<QIiQQ4d", 1, 7, 2, 64, 48, 76.8, 32, 24, 0.1),
            "sparse/0/images.bin": struct.pack("<Q", len(rows)) + b"".join(rows),
            "sparse/0/points3D.bin": struct.pack("<QQ3d3BdQII", 1, 1, 1, 2, 3, 0, 0, 0, 0, 1, 0, 0),
        }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for number in range(len(cameras)):
        Image.fromarray(np.random.default_rng(0).integers(255, size=(48, 64), dtype=np.uint8)).save(
            folder / f"a {number}.png"
        )
    return [folder / name for name in files]


@pytest.mark.parametrize("kind", ["text", "binary", "nerfstudio"])
def test_projects_give_their_cameras_and_damaged_ones_a_clear_error(tmp_path, monkeypatch, kind):
    files, rng, refused = write_project(tmp_path, kind), np.random.default_rng(0), 0
    for number, (photo, camera) in enumerate(zip(read_project(tmp_path).photos, CAMERAS, strict=True)):
        assert (photo.path, photo.distortion[:2]) == (tmp_path / f"a {number}.png", (0.1, 0))
        assert photo.camera.project([0.1, 0.05, 0]) == pytest.approx(camera.project([0.1, 0.05, 0]))
    monkeypatch.setattr("real2sim.capture.colmap_worker.LEAST_TIME", 0.1)
    for path in rng.choice(files, 150):
        whole = path.read_bytes()
        place = rng.integers(len(whole))
        path.write_bytes(whole[:place] + bytes([rng.choice(list(b' 0"\n\xff'))]) + whole[place + 1 :] * rng.integers(2))
        try:
            read_project(tmp_path)
        except WmbenchError:
            refused += 1
        path.write_bytes(whole)
    assert refused > 30


def test_a_binary_file_that_is_cut_short_is_named(tmp_path):
    for path in write_project(tmp_path, "binary"):
        whole = path.read_bytes()
        for lost in (5, 30):
            path.write_bytes(whole[:-lost])
            with pytest.raises(WmbenchError, match=f"{path} is cut short"):
                read_project(tmp_path)
        path.write_bytes(whole)


def test_a_text_model_that_was_edited_by_hand_is_read(tmp_path):
    """It has a byte-order mark, Windows' line ends, tracks without keypoints, and no line after its last image."""
    cameras, images, points = write_project(tmp_path, "text")
    cameras.write_text(cameras.read_text(), "utf-8-sig")
    images.write_text("\n\n".join(images.read_text().splitlines()[::2]), newline="\r\n")
    points.write_text("1 1 2 3 0 0 0 0 1 7 2 9\n")
    capture = read_project(tmp_path)
    assert [photo.name for photo in capture.photos] == [f"a {number}.png" for number in range(6)]
    assert capture.points.tolist() == [[1, 2, 3]]


@pytest.mark.parametrize("bend", [-0.2, 0.3])
def test_a_view_is_undistorted(tmp_path, bend):
    camera, point, picture = CAMERAS[0].resized(320, 240), np.array([0.1, 0.17, 0]), np.full((240, 320), 50, np.uint8)
    local = apply(invert(camera.world_from_camera), point[None])
    x, y = cv2.projectPoints(local, np.zeros(3), np.zeros(3), camera.matrix, np.array([bend, 0, 0, 0]))[0].ravel()
    Image.fromarray(cv2.circle(picture, (round(x), round(y)), 3, 255, -1)).save(tmp_path / "a.png")
    view = Photo("a", tmp_path / "a.png", camera, (bend, 0, 0, 0)).view(320)
    assert np.argwhere(view.picture[..., 0] > 150).mean(axis=0)[::-1] == pytest.approx(
        view.camera.project(point), abs=1
    )


def test_the_board_gives_the_scale_and_the_robots_frame():
    views = [view for view, _ in filmed(orbit(6, (640, 480)), {}, pattern(with_board=True))]
    level = find_ground(
        [view.moved(ANYHOW, 7.0) for view in views],
        apply(ANYHOW, np.random.default_rng(0).normal(size=(50, 3)) * (1, 1, 0)),
    )
    placing = Placing(at=(0.0395, -0.005, 0))
    metres, origin = placing.metres(level, None)
    placed = [view.moved(placing.world_from_table(level, metres), metres) for view in level.views]
    assert origin == "board"
    for ours, true in zip(placed, views, strict=True):
        assert ours.camera.world_from_camera == pytest.approx(true.camera.world_from_camera, abs=0.004)


def test_without_a_board_the_table_is_found_and_a_distance_gives_the_scale():
    shots = list(filmed(orbit(8, (240, 180)), {}, pattern()))
    level = find_ground([view.moved(ANYHOW, 7.0) for view, _ in shots], np.empty((0, 3)))
    heights = [view.camera.position[2] * level.unit / 7 for view in level.views]
    assert heights == pytest.approx([view.camera.position[2] for view, _ in shots], abs=0.003)
    assert Placing().metres(level, None) is None
    splats = (
        true_splats(shots).moved(ANYHOW, 7.0).moved(invert(level.capture_from_ground)).moved(np.eye(4), 1 / level.unit)
    )
    between = tuple(shots[0][0].camera.project([(0, -0.1, 0), (0.05, 0.1, 0)]).ravel())
    assert Placing(distance=np.hypot(0.05, 0.2), between=between).metres(level, splats)[0] == pytest.approx(
        0.6, rel=0.02
    )
    with pytest.raises(WmbenchError, match="lengths are in metres"):
        Placing(distance=20.0, between=between).metres(level, splats)


def test_a_video_gives_its_sharp_frames(tmp_path):
    sharp = cv2.resize(pattern(), (128, 96))
    write_video(tmp_path / "a.mp4", [sharp if i in (1, 7, 8) else cv2.blur(sharp, (5, 5)) for i in range(12)], 10)
    assert [name for name, *_ in prepare_images.pick_sharp_frames(tmp_path / "a.mp4", 3)] == [
        f"frame_00000{i}" for i in (1, 7, 8)
    ]


def test_too_few_photos_and_no_overlap_say_what_to_do(cli, tmp_path):
    (tmp_path / "photos").mkdir()
    for number, cause in enumerate(
        ["too few photos: 1,", *[None] * 4, "None of the 6 pictures of photos could be joined"]
    ):
        noise = np.random.default_rng(number).integers(255, size=(20, 30, 3), dtype=np.uint8)
        Image.fromarray(noise).resize((150, 100)).save(tmp_path / f"photos/{number}.jpg")
        if cause:
            assert not (tmp_path / "scene").exists()
            outcome = cli("real2sim", "fit", "photos", "--out", "scene")
            assert (outcome.status, cause in outcome.err, "Walk round" in outcome.err) == (2, True, True)
    assert "inside the capture" in cli("real2sim", "fit", "photos", "--out", "photos/scene").err
    assert "is not empty" in cli("real2sim", "fit", "photos", "--out", ".").err
    assert "no timed frames" in cli("real2sim", "motion", "photos", "--out", "other").err
    assert len(list((tmp_path / "photos").iterdir())) == 6
