"""The printed ChArUco board, which gives a capture its scale and its place before the robot."""

from __future__ import annotations

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.spatial.transform import Rotation

from real2sim.capture.triangulation import intersect_rays
from real2sim.capture.views import View
from wmbench.core.geometry import Array, apply, transform
from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.files import write_bytes

COLUMNS, ROWS = 7, 5
SQUARE = 0.035  # m
MARKER = 0.74  # of a square
PAGE = (0.279, 0.210)  # m, which both A4 and Letter hold
PIXELS = 10_000  # for each metre of the page
LEAST_VIEWS, LEAST_CORNERS = 3, 8
MOST_RESIDUAL = 0.03  # of a square, between the corners and a flat board; more, and it was bent or moved
SUFFIXES = (".pdf", ".png")
_WORDS = "wmbench: print at 100%. A square is 35 mm. Lay it flat, with its left edge facing the robot."


@dataclass(frozen=True, eq=False)
class Board:
    world_from_board: Array  # (4, 4): from its middle, with x to the right of the page and z out of it
    square: float  # in the world's unit
    corners: Array  # (N, 3) in the world


def _layout() -> cv2.aruco.CharucoBoard:
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    return cv2.aruco.CharucoBoard((COLUMNS, ROWS), 1.0, MARKER, markers)


def draw_page() -> Array:
    """Draw the page in grey, with the board in its middle."""
    squares = _layout().generateImage((round(COLUMNS * SQUARE * PIXELS), round(ROWS * SQUARE * PIXELS)))
    sheet = Image.new("L", (round(PAGE[0] * PIXELS), round(PAGE[1] * PIXELS)), 255)
    left, top = (sheet.width - squares.shape[1]) // 2, (sheet.height - squares.shape[0]) // 2
    sheet.paste(Image.fromarray(squares), (left, top))
    ImageDraw.Draw(sheet).text((left, sheet.height - top + 50), _WORDS, 0, ImageFont.load_default(48))
    return np.array(sheet)


def write_page(path: Path) -> None:
    """Write the page as a PDF or PNG that states its size in print."""
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise WmbenchError(f"Cannot write {path}. {unknown('page format', path.suffix, SUFFIXES)}")
    file, per_inch = io.BytesIO(), PIXELS * 0.0254
    options = {"creationDate": None, "modDate": None, "quality": 95} if suffix == ".pdf" else {}
    Image.fromarray(draw_page()).save(file, suffix[1:], dpi=(per_inch, per_inch), **options)
    if path.exists() and path.read_bytes() != file.getvalue():
        raise WmbenchError(f"{path} exists with other content. Choose another --out.")
    write_bytes(path, file.getvalue())


def detect_corners(picture: Array) -> tuple[Array, Array] | None:
    """Find the board in one RGB picture: its corners (N, 3) in metres from its middle, and their pixels (N, 2)."""
    pixels, numbers, _, _ = cv2.aruco.CharucoDetector(_layout()).detectBoard(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
    if numbers is None or len(numbers) < LEAST_CORNERS:
        return None
    return SQUARE * _printed(numbers.ravel().tolist()), pixels.reshape(-1, 2).astype(float)


def _printed(numbers: list[int]) -> Array:
    """Locate the corners (N, 3) of these numbers in the board's frame, in squares."""
    return (np.array(_layout().getChessboardCorners())[numbers] - (COLUMNS / 2, ROWS / 2, 0)) * (1, -1, 0)


def find_board(views: Sequence[View]) -> Board | None:
    detector, sightings = cv2.aruco.CharucoDetector(_layout()), defaultdict(list)
    for view in views:
        pixels, numbers, _, _ = detector.detectBoard(cv2.cvtColor(view.picture, cv2.COLOR_RGB2GRAY))
        if numbers is not None:
            for number, ray in zip(numbers.ravel().tolist(), view.camera.rays(pixels.reshape(-1, 2)), strict=True):
                sightings[number].append((view.camera.position, ray / np.linalg.norm(ray)))
    corners = {
        number: _triangulate_corner(np.array(lines)) for number, lines in sightings.items() if len(lines) >= LEAST_VIEWS
    }
    if len(corners) < LEAST_CORNERS:
        return None
    printed = _printed(list(corners))
    found = np.array(list(corners.values()))
    ours, theirs = printed - printed.mean(axis=0), found - found.mean(axis=0)
    rotation = Rotation.align_vectors(theirs, ours)[0].as_matrix()
    square = np.vdot(theirs, ours @ rotation.T) / (ours**2).sum()
    pose = transform(found.mean(axis=0) - square * rotation @ printed.mean(axis=0), rotation)
    flat = np.median(np.linalg.norm(apply(pose, printed * square) - found, axis=1)) < MOST_RESIDUAL * square
    return Board(pose, float(square), found) if flat else None


def _triangulate_corner(lines: Array) -> Array:
    """Triangulate a corner from origins and unit rays (N, 2, 3), of which some may be outliers."""
    origins, rays, weights = lines[:, 0], lines[:, 1], np.ones(len(lines))
    for _ in range(5):
        point = intersect_rays(origins, rays, weights)
        residuals = np.linalg.norm(np.cross(point - origins, rays), axis=1)
        weights = 1 / (1 + (residuals / (2 * np.median(residuals) + 1e-12)) ** 2)
    return point
