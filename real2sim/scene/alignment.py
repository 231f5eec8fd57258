"""A capture's scale, and where its table lies before the robot."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from real2sim.capture.board import SQUARE
from real2sim.capture.ground_frame import Ground
from real2sim.capture.views import View
from wmbench.core.geometry import Array, invert, rotation_about_z, transform
from wmbench.render.splats.gaussians import Splats
from wmbench.utils.errors import WmbenchError, unknown

PLAUSIBLE = (0.1, 5.0)  # m from the cameras to the table
DEPTH_SIDE = 512  # px


@dataclass(frozen=True)
class Placing:
    at: tuple[float, float, float] = (0.55, 0.0, 0.0)  # m from the arm's base to the board's middle, or the scene's
    yaw: float = 0.0  # rad by which the board, or the view, is turned
    square: float = SQUARE  # m, as the board was printed
    distance: float | None = None  # m between two pixels of the view
    between: tuple[float, float, float, float] | None = None
    view: str | None = None  # a photo's name; by default the first

    def __post_init__(self) -> None:
        if (self.distance is None) != (self.between is None):
            raise WmbenchError("--distance and --between go together: a length in metres, and its ends in view.png.")
        lengths = (self.square, 1.0 if self.distance is None else self.distance)
        if not all(map(math.isfinite, (*self.at, self.yaw, *lengths, *(self.between or ())))) or min(lengths) <= 0:
            raise WmbenchError("--square and --distance must be above 0, and every option a finite number.")
        if math.hypot(*self.at) > PLAUSIBLE[1] or abs(self.yaw) > 2 * math.pi:
            raise WmbenchError("--at is in metres from the arm's base, and --yaw in radians. Yours are too large.")

    def choose_view(self, ground: Ground) -> View:
        views = {view.name: view for view in ground.views}
        if self.view is not None and self.view not in views:
            raise unknown("photo with a camera called", self.view, views)
        view = views[self.view] if self.view else ground.views[0]
        if self.between and not view.camera.contains(np.reshape(self.between, (2, 2))).all():
            size = f"{view.camera.width}x{view.camera.height}"
            raise WmbenchError(f"--between lies outside {view.name}, which is {size} here.")
        return view

    def metres(self, ground: Ground, splats: Splats) -> tuple[float, str] | None:
        """Return the metres in the ground frame's unit, and their source. A stated distance outranks the board."""
        if self.distance:
            metres, origin = self.distance / self._measure(self.choose_view(ground), splats), "distance"
        elif ground.board:
            metres, origin = self.square / ground.board.square, "board"
        else:
            return None
        if not PLAUSIBLE[0] < metres < PLAUSIBLE[1]:
            option = "--distance and --between" if self.distance else "--square"
            way_out = f"Check {option}: lengths are in metres."
            raise WmbenchError(f"At that scale the photos were taken from {metres:.3g} m away. {way_out}")
        return metres, origin

    def world_from_table(self, ground: Ground, metres: float) -> Array:
        """Place the table's frame, which is the ground frame in metres, before the robot."""
        board = ground.board
        anchor = board.world_from_board if board else transform(rotation=self.choose_view(ground).camera.rotation)
        level = transform((*anchor[:2, 3] * metres, 0), rotation_about_z(np.arctan2(anchor[1, 0], anchor[0, 0])))
        return transform(self.at, rotation_about_z(self.yaw)) @ invert(level)

    def _measure(self, view: View, splats: Splats) -> float:
        """Measure between the two pixels. One is often on a tip's outline, so the nearest depth around it counts."""
        from wmbench.render.splats.raster import draw

        small, rays = view.fitted(DEPTH_SIDE).camera, view.camera.rays(np.reshape(self.between or (), (2, 2)))
        depth, ends = draw(splats, small).depth, []
        for ray, (x, y) in zip(rays, small.project(small.position + rays).round().astype(int), strict=True):
            ends.append(ray * np.percentile(depth[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3], 25, method="lower"))
        if not 0 < (length := float(np.linalg.norm(np.nan_to_num(ends[0] - ends[1], nan=np.inf)))) < 1e6:
            raise WmbenchError("--between must be two different pixels on things near the middle of view.png.")
        return length
