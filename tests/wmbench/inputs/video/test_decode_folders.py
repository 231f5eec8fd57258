import os

import cv2
import numpy as np
import pytest
from PIL import Image, ImageFile

from wmbench.inputs.video.decode import FRAME_SUFFIXES, needs_fps, open_video
from wmbench.utils.errors import RejectedError

from .formats import animate, assert_shows, pictures


def save(folder, names, **options):
    folder.mkdir(exist_ok=True)
    for name, frame in zip(names, pictures(len(names)), strict=True):
        Image.fromarray(frame).save(folder / name, **options)
    return folder


@pytest.mark.parametrize("pattern", ["frame_{}.png", "{:05d}.JPG", "ep3_seed20_{}_720p.png", "帧 {}.png"])
@pytest.mark.parametrize("first", [0, 1])
def test_frames_are_read_in_the_order_of_their_numbers(tmp_path, pattern, first):
    folder = save(tmp_path / "épisode 3", [pattern.format(first + number) for number in range(12)])
    for clutter in (".DS_Store", "._" + pattern.format(1), "Thumbs.db", "prompt.txt"):
        (folder / clutter).write_bytes(b"\0\5")
    video = open_video(folder, 16)
    assert (needs_fps(folder), video.time.tolist(), video.warnings) == (True, [n / 16 for n in range(12)], ())
    assert_shows(video, pictures())


def test_every_picture_format_is_read(tmp_path):
    save(tmp_path, [f"{number}{suffix}" for number, suffix in enumerate(FRAME_SUFFIXES)])
    assert_shows(open_video(tmp_path, 8), pictures(len(FRAME_SUFFIXES)))


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([], "holds no frames"),
        (["0.png"], "only one frame"),
        (["0.png", "1.png", "3.png"], "lacks frames between 1.png and 3.png"),
        (["0.png", "2.png", "3.png"], "lacks frames between 0.png and 2.png"),
        (["0.png", "01.png", "1.png"], "01.png and 1.png are both number 1"),
        (["0.jpg", "0.png", "1.jpg", "1.png"], "0.jpg and 0.png are both number 0"),
        (["a_0_0.png", "a_0_1.png", "a_1_0.png", "a_1_1.png"], "twice"),
        (["f_0.png", "f_1.png", "grid.png"], "grid.png, which is not named like f_1.png"),
        (["rgb_0.png", "rgb_1.png", "depth_0.png", "depth_1.png"], "not named like"),
        (["first.png", "last.png"], "not named like"),
    ],
)
def test_names_that_give_no_sure_order_are_rejected(tmp_path, names, cause):
    with pytest.raises(RejectedError, match=cause):
        open_video(save(tmp_path, names), 8)


@pytest.mark.parametrize(("numbers", "warning"), [((0, 5, 10), "steps of 5"), ((7, 8, 9), "start at 7.png")])
def test_odd_numbering_is_mentioned(tmp_path, numbers, warning):
    (found,) = open_video(save(tmp_path, [f"{number}.png" for number in numbers]), 8).warnings
    assert warning in found


def test_a_folder_needs_a_rate(tmp_path):
    with pytest.raises(RejectedError, match="--fps"):
        open_video(save(tmp_path, ["0.png", "1.png"]))


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("deep", [False, True])
def test_grey_alpha_and_sixteen_bits(tmp_path, suffix, channels, deep):
    frames = pictures(3) if channels > 1 else pictures(3)[..., [0, 0, 0]]
    for number, frame in enumerate(frames):
        stored = np.dstack([frame[..., ::-1], np.full(frame.shape[:2], 255, np.uint8)])[..., :channels]
        cv2.imwrite(str(tmp_path / f"{number}{suffix}"), stored.astype(np.uint16) * 257 if deep else stored)
    assert_shows(open_video(tmp_path, 8), frames, tolerance=0)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
def test_exif_rotation_is_applied(tmp_path, suffix):
    exif = Image.Exif()
    exif[274] = 6
    save(tmp_path, [f"0{suffix}", f"1{suffix}"], exif=exif)
    assert_shows(open_video(tmp_path, 8), np.rot90(pictures(2), -1, axes=(1, 2)))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: Image.new("RGB", (64, 96)).save(path), "is 64x96, but 0.png is 96x64"),
        (lambda path: Image.new("F", (96, 64)).save(path, "TIFF"), "has 32-bit values"),
        (lambda path: animate(path, "WEBP", pictures(2)), "holds several frames"),
        (lambda path: path.write_text("%!PS-Adobe-3.0 EPSF-3.0"), "is truncated, damaged or no picture"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.symlink_to("gone.png"), "?: it is a link to gone.png"),
        (os.mkfifo, "is a folder, pipe or device"),
    ],
)
def test_one_bad_picture_is_named(tmp_path, write, cause):
    write(save(tmp_path, ["0.png", "1.png"]) / "2.png")
    with pytest.raises(RejectedError, match=f"2.png {cause}"):
        open_video(tmp_path, 8)


@pytest.mark.parametrize(
    ("suffix", "options"),
    [(".png", {}), (".jpg", {}), (".jpg", {"progressive": True}), (".webp", {}), (".bmp", {}), (".tif", {})],
)
def test_a_cut_picture_is_rejected_even_if_pillow_was_told_to_pad_it(tmp_path, monkeypatch, suffix, options):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    path = save(tmp_path, [f"0{suffix}", f"1{suffix}"], **options) / f"0{suffix}"
    content = path.read_bytes()
    for offset in np.random.default_rng(0).integers(1, len(content) - 12, 30):
        path.write_bytes(content[:offset])
        with pytest.raises(RejectedError, match=f"0{suffix} is truncated"):
            open_video(tmp_path, 8)
    assert ImageFile.LOAD_TRUNCATED_IMAGES


def test_one_wrong_bit_in_a_png_is_found(tmp_path):
    path = save(tmp_path, ["0.png", "1.png"]) / "0.png"
    content = path.read_bytes()
    for offset in np.random.default_rng(0).integers(0, len(content) - 12, 30):
        path.write_bytes(content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :])
        with pytest.raises(RejectedError):
            open_video(tmp_path, 8)
