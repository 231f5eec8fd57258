"""Photos with their cameras, and the undistorted views that are made of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, transform
from wmbench.inputs.video.readers.image import open_picture
from wmbench.utils.errors import WmbenchError

ASPECT_TOLERANCE = 0.02
ZOOMS = 1.01 ** np.arange(100)  # the least is taken that leaves no empty border
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class View:
    name: str
    camera: Camera
    picture: Array  # (H, W, 3) RGB in bytes
    time: float | None = None  # s

    def fitted(self, side: int) -> View:
        """Shrink the view until its longer side is at most so many pixels."""
        shrink = min(side / max(self.camera.width, self.camera.height), 1.0)
        size = max(round(self.camera.width * shrink), 1), max(round(self.camera.height * shrink), 1)
        picture = cv2.resize(self.picture, size, interpolation=cv2.INTER_AREA)
        return replace(self, camera=self.camera.resized(*size), picture=picture)

    def crop(self, low: Array, high: Array) -> View:
        """Cut out the part of the picture that lies between two pixels (2,)."""
        low, end = np.clip([low, high], 0, (self.camera.width, self.camera.height)).astype(int)
        camera = self.camera.mapped(1, -low, tuple((end - low).tolist()))
        return replace(self, camera=camera, picture=self.picture[low[1] : end[1], low[0] : end[0]])

    def moved(self, new_from_old: Array, scale: float = 1.0) -> View:
        """Move the view into a world that is scaled about its origin, and then transformed."""
        pose = transform(apply(new_from_old, self.camera.position * scale), new_from_old[:3, :3] @ self.camera.rotation)
        return replace(self, camera=replace(self.camera, world_from_camera=pose))


@dataclass(frozen=True, eq=False)
class Photo:
    name: str
    path: Path
    camera: Camera  # of the pixels as they are stored, whatever their EXIF data says
    distortion: tuple[float, ...] = ()  # in OpenCV's order
    fisheye: bool = False
    time: float | None = None

    def view(self, side: int) -> View:
        """Load the photo undistorted, and with its longer side at most so many pixels."""
        with open_picture(self.path) as image:
            picture = np.array(image.convert("RGB"))
        (height, width), camera = picture.shape[:2], self.camera
        if abs(np.log(width / height * camera.height / camera.width)) > ASPECT_TOLERANCE:
            sizes = f"is {width}x{height}, but its camera is {camera.width}x{camera.height}"
            raise WmbenchError(f"{self.path} {sizes}. Give the photos from which the cameras were found.")
        view = View(self.name, camera.resized(width, height), picture, self.time).fitted(side)
        return self._undistort(view) if any(self.distortion) or self.fisheye else view

    def _undistort(self, view: View) -> View:
        lens, size = cv2.fisheye if self.fisheye else cv2, np.array(view.picture.shape[1::-1])
        for zoom in ZOOMS.tolist():
            camera = replace(view.camera, fx=view.camera.fx * zoom, fy=view.camera.fy * zoom)
            arguments = view.camera.matrix, np.array(self.distortion), np.eye(3), camera.matrix, size.tolist()
            sources = np.dstack(lens.initUndistortRectifyMap(*arguments, cv2.CV_32FC1))
            if sources.min() > -1 and (sources < size).all():
                break
        picture = cv2.remap(view.picture, sources, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return replace(view, camera=camera, picture=picture)


@dataclass(frozen=True, eq=False)
class Capture:
    photos: list[Photo]  # those that have a camera, in order
    points: Array  # (N, 3) on what they show; there may be none
    left_out: tuple[str, ...] = ()  # the names of those that have no camera, or in a project no file


def pick_evenly(things: Sequence[T], count: int) -> list[T]:
    """Pick up to `count` of `things` at even steps, from the first to the last."""
    return [things[index] for index in np.unique(np.linspace(0, len(things) - 1, count).astype(int))] if things else []
