"""Choosing what in a photo tells its camera."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from real2sim.capture.board import detect_corners
from real2sim.photo.camera.arm import fit_arm
from real2sim.photo.camera.estimate import FOCAL, ROTATION, TABLE, CameraEstimate, Source
from real2sim.photo.camera.hints import SHEETS, CameraHints
from real2sim.photo.camera.lines import find_lines
from real2sim.photo.camera.plane import Marks, fit_plane, set_table
from real2sim.photo.camera.priors import Lens, choose_lens, guess_camera
from real2sim.photo.camera.sheet import CORNER_SIGMA, find_sheets, refine_corners
from real2sim.photo.picture import Photo
from wmbench.core.geometry import Array
from wmbench.core.robot.model import FRANKA, RobotModel
from wmbench.inputs import plugins
from wmbench.utils.errors import WmbenchError

WORKING_SIDES = (512, 1280)  # px; a picture's longer side is brought between these
LOOSEST_FOCAL, LOOSEST_TILT = 0.15, np.radians(5)  # sigmas beyond which a photo does not determine its camera
STATED_HEIGHT_SIGMA = 0.003  # m
NAMES = {"a4": "a sheet of A4", "letter": "a sheet of Letter paper", "board": "the board"}


@dataclass(frozen=True, eq=False)
class _Shape:
    """Something flat of known size that the picture may show."""

    source: Source
    readings: list[Marks]
    outline: Array  # (N, 2) px


def estimate_camera(
    photo: Photo, hints: CameraHints | None = None, robot: RobotModel | None = None, weights: Path | None = None
) -> CameraEstimate:
    """Estimate a photo's camera and table, or raise `WmbenchError` if the photo cannot determine them.

    Args:
        photo: As `open_photo` returns it.
        hints: What gives the scale. By default, whatever is found.
        robot: The kind of arm that is in view. Without one, a Franka is used if the photo shows one.
        weights: The inverse dynamics model's. By default, those that ship for the robot.
    """
    hints, (width, height) = hints or CameraHints(), photo.size
    if hints.corners and not (np.abs(np.divide(hints.corners, photo.size) - 0.5) < 1).all():
        raise WmbenchError(f"The camera's `corners` lie far outside the {width}x{height} photo. Pixels are [x, y].")
    scale = np.clip(max(photo.size), *WORKING_SIDES) / max(photo.size)
    size = round(width * scale), round(height * scale)
    picture = cv2.resize(photo.picture, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    lens = choose_lens(photo, hints)
    lens = replace(lens, size=size, focal=lens.focal * scale)
    shapes = _find_shapes(picture, hints, scale)

    estimate = None
    if hints.reference in ("auto", "robot") or (robot and hints.reference != "objects"):
        estimate = _from_arm(picture, lens, hints, robot, weights)
    if estimate:
        estimate = _place_table(estimate, hints, shapes)
    estimate = estimate or _from_shapes(picture, lens, hints, shapes) or guess_camera(lens)
    return replace(estimate, notes=(*estimate.notes, lens.note)).resized(width, height)


def _from_arm(
    picture: Array, lens: Lens, hints: CameraHints, robot: RobotModel | None, weights: Path | None
) -> CameraEstimate | None:
    model = robot or FRANKA
    try:
        extractor = plugins.load("extractor", "idm")(weights, model.name)
    except WmbenchError as error:
        if weights or model.name == FRANKA.name:
            raise
        if hints.reference not in ("auto", "robot"):  # it only executes a hand's motion
            return None
        raise WmbenchError(
            f"wmbench has no weights that find a {model.name} in a photo. If it is in view, make them with `wmbench "
            "idm train --robot`, and give them as `weights` in the hints. If it is to follow a hand, name what else "
            "gives the scale, as in `camera: {reference: objects}`."
        ) from error
    estimate = fit_arm(extractor, picture, lens, model)
    if estimate is None and (hints.reference == "robot" or hints.table_height is not None):
        raise WmbenchError(
            f"No {model.name} is found in the photo. It needs the arm from its shoulder to its own gripper in view. "
            "Check --robot, or lay a sheet of paper on the table."
        )
    if estimate:
        _check_determined(estimate, f"the {model.name}", "Show more of the arm and its base, from the side")
    return estimate


def _find_shapes(picture: Array, hints: CameraHints, scale: float) -> Iterator[_Shape]:
    """Yield what the hints name, or else the board and every likely sheet."""
    sizes = {NAMES[name]: size for name, size in SHEETS.items() if hints.reference in (name, "auto", "robot")}
    if hints.corners:
        quad = refine_corners(picture, (np.array(hints.corners) + 0.5) * scale - 0.5)
        sizes = {"the stated rectangle": hints.size} if hints.size else sizes
        yield _Shape("rectangle" if hints.size else "sheet", quad.readings(sizes), quad.outline)
        return
    if hints.reference in ("auto", "robot", "board") and (corners := detect_corners(picture)):
        sigmas = np.full(len(corners[0]), CORNER_SIGMA * max(picture.shape))
        yield _Shape("board", [Marks(NAMES["board"], *corners, sigmas)], corners[1])
    for quad in find_sheets(picture) if sizes else ():
        yield _Shape("sheet", quad.readings(sizes), quad.outline)


def _from_shapes(picture: Array, lens: Lens, hints: CameraHints, shapes: Iterator[_Shape]) -> CameraEstimate | None:
    for shape in shapes:
        hidden = cv2.fillConvexPoly(
            np.zeros(picture.shape[:2], np.uint8), cv2.convexHull(shape.outline.astype(np.int32)), 1
        )
        if found := fit_plane(shape.readings, lens, find_lines(picture, hidden), shape.source):
            estimate, marks = found
            _check_determined(estimate, marks.name, "Take the photo from nearer, and at a slant")
            note = f"The camera and the table's plane come from {marks.name}."
            return replace(estimate, outline=shape.outline, notes=(note,))
    _check_absent(hints)
    return None


def _place_table(estimate: CameraEstimate, hints: CameraHints, shapes: Iterator[_Shape]) -> CameraEstimate:
    """Give an arm's estimate the table that is stated, or that something flat of known size lies on."""
    note = (
        "The camera and the joints come from the arm. They may be turned together about its base by "
        f"{np.degrees(estimate.turn_sigma):.0f} degrees, which changes nothing in the twin."
    )
    if hints.table_height is not None:
        if hints.table_height >= estimate.camera.position[2]:
            raise WmbenchError(f"A `table_height` of {hints.table_height:g} m is above the camera. It is in metres.")
        covariance = estimate.covariance.copy()
        covariance[TABLE, TABLE] = STATED_HEIGHT_SIGMA**2
        notes = note, "The table's height is the stated one."
        return replace(estimate, table_height=hints.table_height, covariance=covariance, notes=notes)
    for shape in shapes:
        if found := set_table(estimate, shape.readings):
            notes = note, f"The table's height comes from {found[1].name}."
            return replace(found[0], outline=np.vstack([estimate.outline, shape.outline]), notes=notes)
    _check_absent(hints)
    return replace(
        estimate, notes=(note, "The table is taken as level with the arm's base, unless a stated size says otherwise.")
    )


def _check_absent(hints: CameraHints) -> None:
    """Raise if the hints name something flat, which has not been found."""
    name = NAMES.get(hints.reference, "a sheet of A4 or Letter paper")
    if hints.corners:
        name = f"a rectangle of {hints.size[0]:g} by {hints.size[1]:g} m" if hints.size else name
        raise WmbenchError(f"No camera shows {name} with these `corners`. Check them, its size, and that it lies flat.")
    if hints.reference in NAMES:
        way_out = "Show most of it, flat and sharp" if hints.reference == "board" else "Give its four `corners`"
        raise WmbenchError(f"The photo does not clearly show {name}. {way_out}.")


def _check_determined(estimate: CameraEstimate, subject: str, way_out: str) -> None:
    sigmas = estimate.sigmas
    if sigmas[FOCAL] > LOOSEST_FOCAL:
        raise WmbenchError(
            f"This view of {subject} cannot tell the lens from the distance. {way_out}, use the photo's original "
            "file, whose EXIF data names the lens, or state the camera's `field_of_view`."
        )
    if (tilt := float(np.hypot(*sigmas[ROTATION][:2]))) > LOOSEST_TILT:
        raise WmbenchError(
            f"This view of {subject} leaves the camera's tilt open by {np.degrees(tilt):.0f} degrees. {way_out}."
        )
