"""The twin drawn over its photo, for a person to check."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from real2sim.photo.picture import WORKING_SIDE, Photo
from real2sim.photo.solid import Solid
from real2sim.photo.twin import Twin
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array

SURE, DOUBTFUL, REFERENCE, GRID = (0, 255, 255), (255, 60, 60), (255, 0, 255), (255, 255, 255)  # RGB
GRID_STEP, GRID_COVER = 0.1, 0.3  # m; how much its lines hide
FINE = 16  # steps a pixel, in which lines are drawn
LABEL = 18  # px, the height of a name


def trace_solid(solid: Solid, camera: Camera) -> list[Array]:
    """Return a solid's outline and the creases that face the camera, as lines (N, 2) through pixels."""
    pieces = [camera.project(piece) for piece in solid.pieces]
    low, high = np.concatenate(pieces).min(axis=0) - 1, np.concatenate(pieces).max(axis=0) + 1
    scale = 600 / (high - low).max()
    union = np.zeros((601, 601), np.uint8)
    for piece in pieces:
        cv2.fillConvexPoly(union, cv2.convexHull(np.rint((piece - low) * scale).astype(np.int32)), 1)
    contours = cv2.findContours(union, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    rings = [cv2.approxPolyDP(contour, 1.0, True)[:, 0] / scale + low for contour in contours]
    return [*(np.vstack([ring, ring[:1]]) for ring in rings), *camera.project(solid.creases[solid.facing])]


def draw_overlay(photo: Photo, twin: Twin) -> Array:
    """Draw each object's edges and name, dots on what gave the camera, and a grid of 10 cm on the table."""
    picture, table = _enlarge(photo), twin.scene.table
    xs, ys = (GRID_STEP * np.arange(np.ceil(low / GRID_STEP), high / GRID_STEP) for low, high in (table.x, table.y))
    nodes = np.dstack([*np.meshgrid(xs, ys), np.full((len(ys), len(xs)), table.height)])
    steps = np.concatenate(
        [np.stack([one[:-1], one[1:]], 2).reshape(-1, 2, 3) for one in (nodes, nodes.swapaxes(0, 1))]
    )
    ahead = ((steps - twin.camera.position) @ twin.camera.rotation[:, 2] > GRID_STEP).all(axis=1)
    ruled = _draw_lines(photo, picture.copy(), list(twin.camera.project(steps[ahead])), GRID)
    picture = cv2.addWeighted(ruled, GRID_COVER, picture, 1 - GRID_COVER, 0)
    for dot in _to_picture(photo, picture, twin.camera_outline):
        cv2.circle(picture, dot.tolist(), int(1.5 * FINE), REFERENCE, cv2.FILLED, cv2.LINE_AA, shift=4)
    named = [(name, one.lines, DOUBTFUL if one.doubtful else SURE) for name, one in twin.objects.items()]
    return _draw_named(photo, picture, named)


def draw_marks(photo: Photo, outlines: Mapping[str, Sequence[Array]]) -> Array:
    """Draw the outline and name of each mask, for a photo that has no camera yet."""
    named = [(name, [np.vstack([ring, ring[:1]]) for ring in rings], SURE) for name, rings in outlines.items()]
    return _draw_named(photo, _enlarge(photo), named)


def _enlarge(photo: Photo) -> Array:
    scale = WORKING_SIDE / max(photo.working.shape)
    return cv2.resize(photo.working, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)


def _to_picture(photo: Photo, picture: Array, pixels: Array) -> Array:
    return np.rint(FINE * ((pixels + 0.5) * picture.shape[1::-1] / photo.size - 0.5)).clip(-1e7, 1e7).astype(np.int32)


def _draw_lines(photo: Photo, picture: Array, lines: Sequence[Array], colour: tuple[int, ...]) -> Array:
    return cv2.polylines(picture, [_to_picture(photo, picture, one) for one in lines], False, colour, 1, cv2.LINE_AA, 4)


def _draw_named(photo: Photo, picture: Array, named: Sequence[tuple[str, Sequence[Array], tuple[int, ...]]]) -> Array:
    """Draw each name's lines in its colour, and then the name above them and above any name in its way."""
    for _, lines, colour in named:
        _draw_lines(photo, picture, lines, colour)
    taken = np.zeros(picture.shape[:2], bool)
    for name, lines, colour in named:
        x, y = (_to_picture(photo, picture, np.concatenate(lines).min(axis=0)) // FINE).clip([0, LABEL]).tolist()
        right = x + cv2.getTextSize(name, cv2.FONT_HERSHEY_SIMPLEX, 0.45, 1)[0][0] + 4
        while y > LABEL and taken[y - LABEL : y, x:right].any():
            y -= 1
        taken[y - LABEL : y, x:right], picture[y - LABEL : y - 1, x:right] = True, 0
        cv2.putText(picture, name, (x + 2, y - 6), cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour, 1, cv2.LINE_AA)
    return picture
