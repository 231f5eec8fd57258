"""What is believed of a camera before the photo is looked at."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from real2sim.photo.camera.estimate import CENTRE, FOCAL, PARAMETERS, ROTATION, CameraEstimate
from real2sim.photo.camera.exif import read_focal
from real2sim.photo.camera.hints import CameraHints
from real2sim.photo.camera.solver import STRETCH, Residuals, View
from real2sim.photo.picture import Photo
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array

# Of the diagonal. That is 76 degrees across it; two sigmas span 47 to 110, from a zoomed webcam to a wide depth camera.
USUAL_FOCAL, UNKNOWN_SIGMA = 0.64, 0.3
EXIF_SIGMA, STATED_SIGMA = 0.03, 0.005  # EXIF rounds to whole millimetres, and ignores focusing
CENTRE_SIGMA = 0.008  # of the longer side, by which the optical axis misses the middle of a whole picture
PITCH, PITCH_SIGMA, ROLL_SIGMA = np.radians([40, 18, 3]).tolist()  # of a camera that looks down at a table
HABIT_OUTLIER = 1.25  # sigmas
HEIGHT, HEIGHT_SIGMA = 0.5, 0.4  # m above it


@dataclass(frozen=True)
class Lens:
    size: tuple[int, int]
    focal: float  # px
    sigma: float  # of its logarithm
    note: str
    stretch_sigma: float = 1e-5  # of the logarithm of fy / fx; pixels are square, unless a video was resized

    @property
    def sigmas(self) -> Array:
        """The sigmas (3,) of the focal length's logarithm, and of the principal point in px."""
        return np.array([self.sigma, *[CENTRE_SIGMA * max(self.size)] * 2])

    def camera(self, world_from_camera: Array, focal: float | None = None) -> Camera:
        (width, height), focal = self.size, focal or self.focal
        return Camera(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2, world_from_camera)

    def __call__(self, view: View) -> Residuals:
        """Count by how many sigmas a view's focal lengths and principal point differ from these."""
        camera, middle = view.camera, (np.array(self.size) - 1) / 2
        values = math.log(camera.fx / self.focal), *((camera.cx, camera.cy) - middle), math.log(camera.fy / camera.fx)
        sigmas, rows = (
            np.append(self.sigmas, self.stretch_sigma),
            np.eye(view.size)[np.r_[FOCAL : CENTRE.stop, STRETCH]],
        )
        return Residuals((values / sigmas)[None], (rows / sigmas[:, None])[None])


def level_camera(view: View) -> Residuals:
    """Count by how many sigmas the camera is rolled, which some are by far more than most."""
    right, jacobian = view.camera.rotation[:, 0], np.zeros((1, 1, view.size))
    jacobian[..., ROTATION] = right[1], -right[0], 0
    return Residuals(right[None, 2:] / ROLL_SIGMA, jacobian / ROLL_SIGMA, HABIT_OUTLIER)


def choose_lens(photo: Photo, hints: CameraHints) -> Lens:
    """Take the lens from the hints, or else from EXIF, or else be ready for any."""
    if hints.field_of_view:
        focal = photo.size[0] / 2 / math.tan(math.radians(hints.field_of_view) / 2)
        return Lens(photo.size, focal, EXIF_SIGMA, "The field of view is the stated one.")
    if hints.focal:
        return Lens(photo.size, hints.focal, STATED_SIGMA, "The focal length is the stated one.")
    if exif := read_focal(photo):
        return Lens(photo.size, exif, EXIF_SIGMA, "The lens is taken from the photo's EXIF data.")
    note = "No EXIF data tells the photo's lens, so the focal length is fitted."
    return Lens(photo.size, USUAL_FOCAL * math.hypot(*photo.size), UNKNOWN_SIGMA, note)


def guess_camera(lens: Lens) -> CameraEstimate:
    """Guess how a table is usually photographed. Objects of stated size must then tell the rest."""
    pose = Camera.aimed((0, 0, HEIGHT), (HEIGHT / math.tan(PITCH), 0, 0), lens.size, lens.focal).world_from_camera
    spread = np.zeros((PARAMETERS, 6))  # neither a shift along the table nor a turn on it changes the picture
    spread[2, 0], spread[4, 1], spread[3:6, 2] = HEIGHT_SIGMA, PITCH_SIGMA, ROLL_SIGMA * pose[:3, 2]
    spread[FOCAL : CENTRE.stop, 3:] = np.diag(lens.sigmas)
    return CameraEstimate(lens.camera(pose), 0.0, spread @ spread.T, "objects")
