"""Fitting a fixed camera to the robot, from a video of the arm and its joint log.

The inverse dynamics model finds points on the arm in the video, and the log says where they were in space. It looks
for them where the camera expects the arm, so the two are repeated until the camera stays put.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from real2sim.scene.scene_folder import check_new
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_from_vector, transform
from wmbench.core.robot.franka import Robot
from wmbench.core.robot.kinematics import arm
from wmbench.inputs import logs, plugins
from wmbench.inputs.suite.camera_file import camera_text, read_camera
from wmbench.inputs.video.clip import read_clip
from wmbench.inputs.video.decode import read_image
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_text

MOST_ROUNDS, MOST_FRAMES = 8, 80
# As shares of the picture's width:
SETTLED, USUAL_RESIDUAL, MOST_RESIDUAL = 0.0007, 0.003, 0.008
LEAST_TRAVEL = 0.1  # m of the tool, without which the lag and the depth are unknown
LONGEST_LAG = 0.6  # s
LEAST_POINTS = 100


@dataclass(frozen=True)
class Calibration:
    camera: Camera  # in the base frame, of the start's picture
    lag: float  # s by which the video trails the log
    residual: float  # px between the points that were seen and those of the log; the median
    moved: float  # px by which the tool lies elsewhere than with the start; the median


def calibrate(
    video: Path,
    log: Path,
    start: Path,
    out: Path | None = None,
    *,
    picture: Path | None = None,
    lens: bool = False,
    log_rate: float | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Calibration:
    """Fit the camera in the file `start` to a video of the arm and its joint log, and write it to `out`.

    With `lens` the focal length is fitted too. `picture` is the camera's whole view, if the video is a crop.
    """
    if out:
        check_new(out)
    first, motion = read_camera(start), logs.read_log(log, log_rate)
    tools = arm().tool_pose(motion.joints)[:, :3, 3]
    if np.linalg.norm(np.ptp(tools, axis=0)) < LEAST_TRAVEL:
        raise WmbenchError(f"The arm hardly moves in {log}. Record it going to all corners of the table.")
    clip = read_clip(video, first, read_image(picture) if picture else None)
    scale = np.array([clip.camera.fx / first.fx, clip.camera.fy / first.fy])
    shift = np.array([clip.camera.cx, clip.camera.cy]) - scale * (first.cx, first.cy)
    extractor, robot = plugins.load("extractor", "idm")(), Robot(motion.joints[0], float(motion.opening[0]))
    camera, lag, frames = first, 0.0, np.unique(np.linspace(0, len(clip.time) - 1, MOST_FRAMES).astype(int))
    for done in range(MOST_ROUNDS):
        cropped = camera.mapped(scale, shift, (clip.camera.width, clip.camera.height))
        seen = (extractor.find_keypoints(replace(clip, camera=cropped), robot)[frames] - shift) / scale

        def points(lag: float, by: Camera = camera) -> Array:
            joints = [np.interp(clip.time[frames] - lag, motion.time, angles) for angles in motion.joints.T]
            return extractor.landmarks(np.column_stack(joints), by)

        if np.isfinite(seen + points(lag)[..., :2]).all(axis=-1).sum() < LEAST_POINTS:
            raise WmbenchError(f"No Franka arm is found in {video}. Check that {start} looks roughly at it.")
        before, (camera, lag, residual) = camera, _solve_camera(camera, lag, points, seen, lens)
        if progress:
            progress(done + 1, MOST_ROUNDS)
        if _median_shift(before, camera, tools) < SETTLED * camera.width:
            break
    if residual > MOST_RESIDUAL * camera.width or abs(lag) > 0.99 * LONGEST_LAG:
        way_out = f"Check that they belong together and start together, --log-rate, and that {start} is within 20 cm."
        raise WmbenchError(f"No camera fits {video} to {log}: the arm stays {residual:.0f} px off. {way_out}")
    if out:
        write_text(out, camera_text(camera))
    return Calibration(camera, lag, residual, _median_shift(first, camera, tools))


def _median_shift(one: Camera, other: Camera, points: Array) -> float:
    return float(np.median(np.linalg.norm(one.project(points) - other.project(points), axis=-1)))


def _solve_camera(
    camera: Camera, lag: float, points: Callable[[float], Array], seen: Array, lens: bool
) -> tuple[Camera, float, float]:
    def adjust(values: Array) -> Camera:
        pose = transform(camera.position + values[:3], rotation_from_vector(values[3:6]) @ camera.rotation)
        zoom = float(np.exp(values[7] * lens))
        return replace(camera, fx=camera.fx * zoom, fy=camera.fy * zoom, world_from_camera=pose)

    def reproject(places: Array, speeds: Array, seen: Array, values: Array) -> Array:
        return (adjust(values).project(places + values[6] * speeds) - seen).ravel()

    values, step = np.array([0, 0, 0, 0, 0, 0, lag, 0]), 0.025
    limit = np.where(np.arange(8) == 6, LONGEST_LAG, np.inf)
    for tolerance in (8, 2, 1, 1):
        # A point's name may change with the lag, so its path is taken as straight around that of the last pass.
        lag = float(values[6])
        places, speeds = points(lag), (points(lag + step) - points(lag - step)) / (2 * step)
        known = np.isfinite(seen).all(axis=-1) & np.isfinite(places + speeds).all(axis=-1)
        residuals = partial(reproject, (places - lag * speeds)[known], speeds[known], seen[known])
        scale = tolerance * USUAL_RESIDUAL * camera.width
        values = least_squares(residuals, values, bounds=(-limit, limit), loss="cauchy", f_scale=scale).x
    return adjust(values), float(values[6]), float(np.median(np.hypot(*residuals(values).reshape(-1, 2).T)))
