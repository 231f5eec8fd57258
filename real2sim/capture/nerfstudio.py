"""nerfstudio's `transforms.json`. A frame may have a `time`, as in D-NeRF's."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from real2sim.capture.colmap import MODELS, Lens, make_photo
from real2sim.capture.views import Capture, Photo
from wmbench.core.geometry import transform
from wmbench.inputs.video.readers.image import open_picture
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text

FILE = "transforms.json"
_GL_FROM_CAMERA = np.diag([1.0, -1.0, -1.0])
_DISTORTION = ("k1", "k2", "k3", "k4", "p1", "p2")  # in the order of `distortion_params`
_KEYS = {"fl_x": "fx", "fl_y": "fy"} | {key: key for key in ("cx", "cy", *_DISTORTION)}


def read_transforms(path: Path) -> Capture:
    """Read a project's cameras. Its point cloud is left, since releases differ in the frame that they give it."""
    where = ""
    try:
        content, photos, absent = json.loads(read_text(path)), [], []
        for number, frame in enumerate(content["frames"]):
            where = f", frame {number}"
            name = str(frame["file_path"]).replace("\\", "/").removeprefix("./")
            if (path.parent / (name := name if Path(name).suffix else f"{name}.png")).is_file():
                photos.append(_read_photo(path.parent, name, _expand_distortion(content) | _expand_distortion(frame)))
            else:
                absent.append(name)
    except KeyError as error:
        raise WmbenchError(f"{path}{where}: {error} is missing. It must be as nerfstudio writes it.") from error
    except (ValueError, TypeError, ArithmeticError, RecursionError) as error:
        raise WmbenchError(f"{path}{where} is not as nerfstudio writes it: {error}.") from error
    return Capture(sorted(photos, key=lambda photo: photo.name), np.empty((0, 3)), tuple(absent))


def _expand_distortion(entries: dict[str, Any]) -> dict[str, Any]:
    """Give each of `distortion_params` its own key. As in nerfstudio, the list outranks those keys."""
    if (values := entries.get("distortion_params")) is None:
        return entries
    if len(values) != len(_DISTORTION):
        raise ValueError(f"`distortion_params` must be the six numbers {', '.join(_DISTORTION)}")
    return entries | dict(zip(_DISTORTION, values, strict=True))


def _read_photo(folder: Path, name: str, frame: dict[str, Any]) -> Photo:
    matrix = np.array(frame["transform_matrix"], float)
    if matrix.shape not in ((3, 4), (4, 4)) or not np.isfinite(matrix).all():
        raise ValueError("`transform_matrix` must be 4 rows of 4 numbers")
    rotation, time = matrix[:3, :3] @ _GL_FROM_CAMERA, None if frame.get("time") is None else float(frame["time"])
    if not np.allclose(rotation @ rotation.T, np.eye(3), atol=0.01) or np.linalg.det(rotation) < 0:
        raise ValueError("`transform_matrix` must be a rotation and a shift")
    if not math.isfinite(time or 0):
        raise ValueError("`time` must be a number")
    return make_photo(name, folder / name, _read_lens(folder / name, frame), transform(matrix[:3, 3], rotation), time)


def _read_lens(picture: Path, frame: dict[str, Any]) -> Lens:
    if (model := frame.get("camera_model", "OPENCV")) not in MODELS:
        raise ValueError(f"its camera model {model} is none of {', '.join(MODELS)}")
    if "w" in frame and "h" in frame:
        width, height = int(frame["w"]), int(frame["h"])
    else:
        with open_picture(picture) as image:
            width, height = image.size
    by_angle = "fl_x" not in frame and "camera_angle_x" in frame
    focal = width / 2 / math.tan(frame["camera_angle_x"] / 2) if by_angle else float(frame["fl_x"])
    given = {ours: float(frame[theirs]) for theirs, ours in _KEYS.items() if theirs in frame}
    return model, width, height, {"f": focal, "cx": width / 2, "cy": height / 2} | given
