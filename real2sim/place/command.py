"""The files that `wmbench real2sim place` reads and writes."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from real2sim.place.camera_check import check_camera
from real2sim.place.hints import read_hints
from real2sim.place.known_scene import read_stage
from real2sim.place.overlay import draw_overlay
from real2sim.place.scene import Placed, place_objects, quote_name
from real2sim.scene.previews import write_picture
from wmbench.core.geometry import Array
from wmbench.inputs.video.readers.image import is_heif, read_still
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_text

FORMAT_VERSION = 1
POSES_FILE, OVERLAY_FILE = "poses.yaml", "overlay.png"
# Only a folder whose poses start with this line and their checksum is written to again, so no edit is ever replaced.
HEADER = "# Written by `wmbench real2sim place`. Copy `objects` into a task file."


def place(photo: Path, hints: Path, suite: str | Path, out: Path) -> dict[str, Placed]:
    """Fit the hinted objects in a photo, write their poses and an overlay, and return each fit by name.

    Args:
        photo: A picture of objects on a table, from one of the suite's cameras.
        hints: A YAML file with each object's model and a rough pixel or box.
        suite: The name or path of the suite that has the camera, the table and the models.
        out: The folder for poses.yaml and overlay.png.
    """
    _check_free(out, (photo, hints))
    picture, wanted, stage = read_photo(photo), read_hints(hints), read_stage(suite)
    try:
        placed = place_objects(picture, wanted, stage)
        check_camera(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), placed, stage)
    except WmbenchError as error:
        raise WmbenchError(f"{hints}, on {photo}: {error}") from error
    try:
        write_text(out / POSES_FILE, _format_poses(placed))
        write_picture(out / OVERLAY_FILE, cv2.cvtColor(draw_overlay(picture, placed), cv2.COLOR_BGR2RGB))
    except OSError as error:
        raise WmbenchError(f"Cannot write into {out}: {error.strerror}.") from error
    return placed


def read_photo(path: Path) -> Array:
    """Read a photo (height, width, 3) in BGR, turned as its EXIF data says."""
    try:
        content = np.frombuffer(path.read_bytes(), np.uint8)
    except OSError as error:
        raise WmbenchError(f"Cannot read {path}: {error.strerror}.") from error
    if is_heif(content[:12].tobytes()):
        return cv2.cvtColor(read_still(path), cv2.COLOR_RGB2BGR)
    try:
        picture = cv2.imdecode(content, cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None:
        raise WmbenchError(f"{path} is not a picture that can be read. Save it as PNG or JPEG.")
    return picture


def _format_poses(placed: Mapping[str, Placed]) -> str:
    objects = "".join(f"  {quote_name(name)}: {one.entry()}\n" for name, one in placed.items())
    residuals = "".join(f"  {quote_name(name)}: {one.residual:.2f}\n" for name, one in placed.items())
    return _sign(f"format: {FORMAT_VERSION}\nobjects:\n{objects}residuals:  # px\n{residuals}")


def _sign(body: str) -> str:
    return f"{HEADER} ({zlib.crc32(body.encode()):08x})\n{body}"


def _check_free(out: Path, inputs: tuple[Path, ...]) -> None:
    poses = out / POSES_FILE
    text = poses.read_text("utf-8", errors="replace") if poses.is_file() else ""
    ours = text == _sign(text.partition("\n")[2])
    for path in (poses, out / OVERLAY_FILE):
        if path.exists() and (not ours or path.resolve() in {given.resolve() for given in inputs}):
            raise WmbenchError(f"{path} would be overwritten. Name another folder with --out.")
