"""COLMAP's sparse models, in text or binary.

pycolmap's reader is not used: it cuts names at a space, and on a file that is cut short it fills the memory.
"""

from __future__ import annotations

import io
import struct
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from real2sim.capture.views import Capture, Photo
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, invert, rotation_from_quat, transform
from wmbench.utils.errors import WmbenchError

# The number of each camera model, and its parameters in order.
MODELS = {
    "SIMPLE_PINHOLE": (0, "f cx cy"),
    "PINHOLE": (1, "fx fy cx cy"),
    "SIMPLE_RADIAL": (2, "f cx cy k1"),
    "RADIAL": (3, "f cx cy k1 k2"),
    "OPENCV": (4, "fx fy cx cy k1 k2 p1 p2"),
    "OPENCV_FISHEYE": (5, "fx fy cx cy k1 k2 k3 k4"),
    "FULL_OPENCV": (6, "fx fy cx cy k1 k2 p1 p2 k3 k4 k5 k6"),
}
PLACES = ("sparse/*", "sparse", "colmap/sparse/*", "colmap/sparse")  # where a project keeps its models
SENSORS = {"CAMERA": 0, "IMU": 1}
Lens = tuple[str, int, int, dict[str, float]]  # the model, the size and the parameters
Pose = tuple[float, ...]  # a quaternion and a shift
Take = Callable[[str], tuple[Any, ...]]  # gives a record's next values, for a letter of `struct` each
Row = TypeVar("Row")


def find_models(folder: Path) -> list[Path]:
    holders = (holder for place in PLACES for holder in sorted(folder.glob(place)))
    return [holder for holder in holders if _file(holder, "cameras").exists()]


def count_photos(model: Path) -> int:
    """Count the photos that have a pose. COLMAP's failed starts leave models with few or none."""
    if not (path := _file(model, "images")).exists() or not path.stat().st_size:
        return 0
    return len(_rows(model, "images", _poses_in_text, _poses_in_binary))


def read_model(model: Path, pictures: Path) -> Capture:
    """Read the photos that are in `pictures`. If the model has frames, their poses count, as they do in COLMAP."""
    lenses = dict(_rows(model, "cameras", _lenses_in_text, _lenses_in_binary))
    rigged = _poses_of_frames(model) if _file(model, "frames").exists() else None
    photos, absent = [], []
    for name, number, lens, pose in sorted(_rows(model, "images", _poses_in_text, _poses_in_binary)):
        chain = [pose] if rigged is None else rigged.get(number, [])
        if lens not in lenses or not chain or not all(np.isfinite(one).all() and any(one[:4]) for one in chain):
            raise WmbenchError(f"The model in {model} has no usable camera for {name}. Export it again.")
        if (pictures / name).is_file():
            photos.append(
                posed_photo(name, pictures / name, lenses[lens], invert(reduce(np.matmul, map(_matrix, chain))))
            )
        else:
            absent.append(name)
    points = np.array(_rows(model, "points3D", _points_in_text, _points_in_binary)).reshape(-1, 3)
    return Capture(photos, points[np.isfinite(points).all(axis=1)], tuple(absent))


def posed_photo(name: str, path: Path, lens: Lens, world_from_camera: Any, time: float | None = None) -> Photo:
    """COLMAP and nerfstudio have the middle of the first pixel at 0.5."""
    model, width, height, given = lens
    focal, fisheye = (given.get(key, given.get("f", 0.0)) for key in ("fx", "fy")), model == "OPENCV_FISHEYE"
    camera = Camera(width, height, next(focal), next(focal), given["cx"] - 0.5, given["cy"] - 0.5, world_from_camera)
    if not (np.isfinite(list(given.values())).all() and min(width, height, camera.fx, camera.fy) > 0):
        raise WmbenchError(f"The camera of {path} has an impossible size or focal length. Export the cameras again.")
    keys = MODELS["OPENCV_FISHEYE" if fisheye else "FULL_OPENCV"][1].split()[4:]
    return Photo(name, path, camera, tuple(given.get(key, 0.0) for key in keys), fisheye, time)


def _matrix(pose: Pose) -> Array:
    return transform(pose[4:], rotation_from_quat(pose[:4]))


def _poses_of_frames(model: Path) -> dict[int, list[Pose]]:
    """Return by each image's number the poses whose product is `camera_from_world`."""
    mounts = dict(_rows(model, "rigs", partial(_in_text, _mounts), partial(_in_binary, _mounts)))
    shots = _rows(model, "frames", partial(_in_text, _shots), partial(_in_binary, _shots))
    return {image: [*mounts[sensor], pose] for image, sensor, pose in shots if sensor in mounts}


def _mounts(take: Take) -> Iterator[tuple[tuple[int, ...], list[Pose]]]:
    """Yield a rig's sensors with their `sensor_from_rig`. The first is the rig's origin, and has none."""
    rig, count = take("II")
    for index in range(count):
        sensor = (rig, *take("iI"))
        if not index or take("B")[0]:
            yield sensor, [take("ddddddd")] if index else []


def _shots(take: Take) -> Iterator[tuple[int, tuple[int, ...], Pose]]:
    """Yield a frame's images, each with its sensor and `rig_from_world`."""
    (_, rig), pose = take("II"), take("ddddddd")
    for _ in range(*take("I")):
        kind, sensor, image = take("iIQ")
        if kind == SENSORS["CAMERA"]:
            yield image, (rig, kind, sensor), pose


def _in_text(parse: Callable[[Take], Iterator[Row]], lines: list[str]) -> Iterator[Row]:
    def take(layout: str) -> tuple[Any, ...]:
        pairs = zip(layout, islice(words, len(layout)), strict=True)
        return tuple(float(word) if letter == "d" else int(SENSORS.get(word, word)) for letter, word in pairs)

    for line in filter(str.strip, lines):
        words = iter(line.split())
        yield from parse(take)


def _in_binary(parse: Callable[[Take], Iterator[Row]], file: io.BytesIO) -> Iterator[Row]:
    for _ in range(*_take(file, "Q")):
        yield from parse(partial(_take, file))


def _file(model: Path, stem: str) -> Path:
    return model / (f"{stem}.bin" if (model / "cameras.bin").exists() else f"{stem}.txt")


def _rows(
    model: Path, stem: str, text: Callable[[list[str]], Iterator[Row]], binary: Callable[[io.BytesIO], Iterator[Row]]
) -> list[Row]:
    path = _file(model, stem)
    try:
        if path.suffix == ".bin":
            return list(binary(io.BytesIO(path.read_bytes())))
        return list(text([line for line in path.read_text("utf-8-sig").splitlines() if not line.startswith("#")]))
    except OSError as error:
        raise WmbenchError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, struct.error, OverflowError) as error:
        cause = "is cut short, or is not as COLMAP writes it"
        raise WmbenchError(f"{path} {cause}. Export it again, or give the folder of photos alone.") from error


def _lens(model: str | int, width: int, height: int, read: Callable[[int], Sequence[float]]) -> Lens:
    for name, (number, keys) in MODELS.items():
        if model in (name, number):
            return name, width, height, dict(zip(keys.split(), read(len(keys.split())), strict=True))
    way_out = "Run COLMAP's image_undistorter, or give the folder of photos alone."
    raise WmbenchError(f"COLMAP's camera model {model} is none of {', '.join(MODELS)}. {way_out}")


def _lenses_in_text(lines: list[str]) -> Iterator[tuple[int, Lens]]:
    for number, model, width, height, *values in filter(None, map(str.split, lines)):
        yield int(number), _lens(model, int(width), int(height), lambda _: list(map(float, values)))  # noqa: B023


def _poses_in_text(lines: list[str]) -> Iterator[tuple[str, int, int, Pose]]:
    """Each is followed by a line of its keypoints, which may be empty."""
    remaining = iter(lines)
    for line in filter(str.strip, remaining):
        number, *pose, lens, name = line.split(maxsplit=9)
        if len(pose) != 7:
            raise ValueError
        yield name.strip(), int(number), int(lens), tuple(map(float, pose))
        next(remaining, None)


def _points_in_text(lines: list[str]) -> Iterator[tuple[float, ...]]:
    for _, x, y, z, *_rest in filter(None, (line.split(maxsplit=4) for line in lines)):
        yield float(x), float(y), float(z)


def _take(file: io.BytesIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack("<" + layout, file.read(struct.calcsize("<" + layout)))


def _lenses_in_binary(file: io.BytesIO) -> Iterator[tuple[int, Lens]]:
    for _ in range(*_take(file, "Q")):
        number, model, width, height = _take(file, "IiQQ")
        yield number, _lens(model, width, height, lambda count: _take(file, f"{count}d"))


def _poses_in_binary(file: io.BytesIO) -> Iterator[tuple[str, int, int, Pose]]:
    for _ in range(*_take(file, "Q")):
        number, *pose, lens = _take(file, "I7dI")
        yield b"".join(iter(lambda: _take(file, "c")[0], b"\0")).decode(), number, lens, tuple(pose)
        file.seek(_take(file, "Q")[0] * struct.calcsize("<ddQ"), io.SEEK_CUR)


def _points_in_binary(file: io.BytesIO) -> Iterator[tuple[float, ...]]:
    for _ in range(*_take(file, "Q")):
        _, x, y, z, *_rest, sightings = _take(file, "Q3d3BdQ")
        yield x, y, z
        file.seek(sightings * struct.calcsize("<II"), io.SEEK_CUR)
