"""COLMAP's sparse models, in text or binary. pycolmap reads a copy, in which what it would misread is put right."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from real2sim.capture.colmap_worker import load_model
from real2sim.capture.views import Capture, Photo
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, invert, rotation_from_quat, transform
from wmbench.utils.errors import NotInstalledError, WmbenchError, install_hint, is_installed
from wmbench.utils.files import read_text

MODELS = ("SIMPLE_PINHOLE", "PINHOLE", "SIMPLE_RADIAL", "RADIAL", "OPENCV", "OPENCV_FISHEYE", "FULL_OPENCV")
PLACES = ("sparse/*", "sparse", "colmap/sparse/*", "colmap/sparse")  # where a project keeps its models
STEMS = ("cameras", "rigs", "frames", "images", "points3D")  # of a model's files, in the order of reading
PADDING = 1 << 24  # zero bytes after a binary file. Past its end, pycolmap would take stale memory for counts
Lens = tuple[str, int, int, dict[str, float]]  # the model, the size and the parameters


def check_pycolmap(purpose: str) -> None:
    if not is_installed("pycolmap"):
        raise NotInstalledError(f"{purpose} needs pycolmap. {install_hint('real2sim')}")


def find_models(folder: Path) -> list[Path]:
    """List a project's models. COLMAP's failed starts leave some without images, which count only if all do."""
    models = [model for place in PLACES for model in sorted(folder.glob(place)) if _file(model, "cameras").exists()]
    return [model for model in models if (path := _file(model, "images")).exists() and path.stat().st_size] or models


def read_model(model: Path, pictures: Path) -> Capture:
    """Read a model's points, and the cameras of those of its photos that are in `pictures`."""
    (images, points), photos, absent = _load(model), [], []
    for stored, lens, pose in sorted(images, key=lambda image: image[0]):
        name = unquote(stored) if _file(model, "images").suffix == ".txt" else stored
        if lens[0] not in MODELS:
            way_out = "Run COLMAP's image_undistorter, or give the folder of photos alone."
            raise WmbenchError(f"COLMAP's camera model {lens[0]} is none of {', '.join(MODELS)}. {way_out}")
        if not (np.isfinite(pose).all() and pose[:4].any()):
            raise WmbenchError(f"The model in {model} has no usable camera for {name}. Export it again.")
        if os.path.isfile(pictures / name):  # noqa: PTH113 (a damaged name may be too long for Path.is_file)
            camera_from_world = transform(pose[4:], rotation_from_quat(np.roll(pose[:4], 1)))
            photos.append(make_photo(name, pictures / name, lens, invert(camera_from_world)))
        else:
            absent.append(name)
    cloud = np.reshape(points, (-1, 3))
    return Capture(sorted(photos, key=lambda photo: photo.name), cloud[np.isfinite(cloud).all(axis=1)], tuple(absent))


def make_photo(name: str, path: Path, lens: Lens, world_from_camera: Array, time: float | None = None) -> Photo:
    """Make a photo from a lens of COLMAP or nerfstudio, which have the middle of the first pixel at 0.5."""
    model, width, height, given = lens
    focal, fisheye = (given.get(key, given.get("f", 0.0)) for key in ("fx", "fy")), model == "OPENCV_FISHEYE"
    camera = Camera(width, height, next(focal), next(focal), given["cx"] - 0.5, given["cy"] - 0.5, world_from_camera)
    if not (np.isfinite(list(given.values())).all() and min(width, height, camera.fx, camera.fy) > 0):
        raise WmbenchError(f"The camera of {path} has an impossible size or focal length. Export the cameras again.")
    keys = ("k1", "k2", "k3", "k4") if fisheye else ("k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6")
    return Photo(name, path, camera, tuple(given.get(key, 0.0) for key in keys), fisheye, time)


def _file(model: Path, stem: str) -> Path:
    return model / (f"{stem}.bin" if (model / "cameras.bin").exists() else f"{stem}.txt")


def _load(model: Path) -> tuple[list[Any], list[Any]]:
    check_pycolmap(f"Reading {model}")
    paths = [_file(model, stem) for stem in STEMS if stem not in ("rigs", "frames") or _file(model, "frames").exists()]
    with tempfile.TemporaryDirectory(prefix="wmbench-") as folder:
        for path in paths:
            _copy(path, Path(folder, path.name))
        loaded = load_model(Path(folder), sum(path.stat().st_size for path in paths))
        understood = {path.name: path.stat().st_size for path in Path(folder, "understood").glob("*")}
    cut = [path for path in paths if understood.get(path.name, 0) > path.stat().st_size]  # it read into the padding
    if loaded and not cut:
        return loaded
    cut += [path for path in paths if path.suffix == ".txt" and path.read_bytes()[-1:].strip()]  # within a line
    cause = "is cut short, or is not as COLMAP writes it"
    raise WmbenchError(f"{cut[0] if cut else model} {cause}. Export it again, or give the folder of photos alone.")


def _copy(path: Path, copy: Path) -> None:
    if path.suffix == ".txt":
        copy.write_text("".join(f"{line}\n" for line in _clean_lines(path)), "utf-8")
        return
    try:
        os.truncate(shutil.copyfile(path, copy), path.stat().st_size + PADDING)
    except OSError as error:
        raise WmbenchError(f"Cannot read {path}: {error.strerror}.") from error


def _clean_lines(path: Path) -> Iterator[str]:
    """Quote names, which pycolmap would cut at a space, and drop keypoints and tracks, which need not agree."""
    lines = (line for line in read_text(path).splitlines() if not line.startswith("#"))
    for number, line in enumerate(filter(str.strip, lines)):
        if path.stem == "images":
            *pose, name = line.strip().split(maxsplit=9)
            yield " ".join([*pose, quote(name)]) + "\n"
            next(lines, None)
        elif path.stem == "points3D":
            yield " ".join([str(number), *line.split()[1:8]])  # numbered anew, so that they keep their order
        else:
            yield line
