"""A camera with the table that it looks at, and their covariance."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_from_vector, transform
from wmbench.core.robot.robot import Robot

# A step away from an estimate: the position in m, a rotation vector in the world, the logarithm of the focal length,
# the principal point in px, and the table's height in m.
POSITION, ROTATION, FOCAL, CENTRE, TABLE = slice(0, 3), slice(3, 6), 6, slice(7, 9), 9
PARAMETERS = 10
_NUDGE = 1e-5  # for derivatives by differences

Source = Literal["robot", "sheet", "board", "rectangle", "objects"]


@dataclass(frozen=True, eq=False)
class CameraEstimate:
    """Where a photo was taken from. The world's z is up, and the table is level.

    With a robot in view, the world is its base frame. Otherwise the table is at height 0, and x runs away from the
    camera, which stands over the origin.
    """

    camera: Camera  # of the photo at its own size
    table_height: float  # m
    covariance: Array  # (10, 10) of a step; what only fixes the world's frame has none
    source: Source
    arm: Robot | None = None  # the robot in view, as it stands
    outline: Array = field(default_factory=lambda: np.zeros((0, 2)))  # (N, 2) px; dots on the lines that were fitted
    residual: float = 0.0  # px between those lines and the photo's
    notes: tuple[str, ...] = ()  # sentences on where the lens and the table's plane come from
    joint_slopes: Array | None = (
        None  # (dof, 10) by which the arm's joints follow a step, so that it stays in its picture
    )
    turn_sigma: float = 0.0  # rad by which the camera and the arm may be turned about its base; not in the covariance

    @property
    def sigmas(self) -> Array:
        """The standard deviations (10,) of a step's parameters."""
        return np.sqrt(np.diag(self.covariance))

    @property
    def directions(self) -> Array:
        """The steps (10, K) that are independent, and one sigma long.

        To fit the camera together with something else, try `moved(directions @ z)`, with z (K,) as further residuals.
        """
        scales = np.where(self.sigmas > 0, self.sigmas, 1.0)
        variances, axes = np.linalg.eigh(self.covariance / np.outer(scales, scales))
        return (scales[:, None] * axes * np.sqrt(np.maximum(variances, 0)))[:, variances > 1e-12]

    def moved(self, step: Array) -> CameraEstimate:
        """Return the estimate a `step` (10,) away. Its covariance is kept."""
        arm, height = self.arm, self.table_height + float(step[TABLE])
        if arm and self.joint_slopes is not None:
            arm = replace(arm, joints=np.clip(arm.joints + self.joint_slopes @ step, arm.model.lower, arm.model.upper))
        return replace(self, camera=move_camera(self.camera, step), table_height=height, arm=arm)

    def resized(self, width: int, height: int) -> CameraEstimate:
        """Return the estimate of the same photo at another size."""
        scale, factors = np.array([width / self.camera.width, height / self.camera.height]), np.ones(PARAMETERS)
        factors[CENTRE] = scale
        return replace(
            self,
            camera=self.camera.resized(width, height),
            covariance=self.covariance * np.outer(factors, factors),
            outline=(self.outline + 0.5) * scale - 0.5,
            residual=self.residual * float(scale[0]),
            joint_slopes=None if self.joint_slopes is None else self.joint_slopes / factors,
        )

    def on_table(self, pixels: ArrayLike, above: float = 0.0) -> Array:
        """Back-project pixels (..., 2) to points (..., 3) that are `above` metres over the table; NaN in the sky."""
        rays, position = self.camera.rays(pixels), self.camera.position
        with np.errstate(divide="ignore", invalid="ignore"):
            depths = (self.table_height + above - position[2]) / rays[..., 2:]
            return position + rays * np.where(np.isfinite(depths) & (depths > 0), depths, np.nan)

    def sigma_on_table(self, pixels: ArrayLike) -> Array:
        """Estimate by how many metres (...) the table's points at pixels (..., 2) are off, as a root mean square."""
        here = self.on_table(pixels)
        shifts = [(self.moved(_NUDGE * step).on_table(pixels) - here) / _NUDGE for step in self.directions.T]
        return np.sqrt(np.square([0 * here, *shifts]).sum(axis=(0, -1)))


def move_camera(camera: Camera, step: Array) -> Camera:
    """Return the camera a `step` away, of which the first nine parameters are read."""
    pose = transform(camera.position + step[POSITION], rotation_from_vector(step[ROTATION]) @ camera.rotation)
    zoom, (right, down) = float(np.exp(step[FOCAL])), step[CENTRE].tolist()
    return Camera(
        camera.width, camera.height, camera.fx * zoom, camera.fy * zoom, camera.cx + right, camera.cy + down, pose
    )
