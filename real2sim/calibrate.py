"""Fitting a fixed camera to the robot, from a video of the arm and its joint log.

The inverse dynamics model finds points on the arm in the video, and the log says where they were in space. Without a
rough camera, it first searches whole pictures. Then it looks where the camera expects the arm, and the camera is fitted
to what it finds, until the camera stays put.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from real2sim.camera_fit import LONGEST_LAG, estimate_sigmas, guess_camera, refine_camera
from real2sim.scene.scene_folder import check_new
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.robot.model import FRANKA, RobotModel
from wmbench.inputs import logs, plugins
from wmbench.inputs.robots.load import load_robot
from wmbench.inputs.suite.camera_file import camera_text, read_camera
from wmbench.inputs.video.clip import Clip, read_clip
from wmbench.inputs.video.decode import open_video, read_image
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_text

MOST_ROUNDS, MOST_FRAMES, SEARCHED_FRAMES = 5, 48, 20
SETTLED = 0.0007  # share of the picture's width
MOST_RESIDUAL = 0.015  # m at the tool; a limit in pixels would refuse a camera that stands close to the arm
LEAST_TRAVEL = 0.1  # m of the tool, without which the lag and the depth are unknown
LEAST_POINTS = 100


@dataclass(frozen=True)
class Calibration:
    camera: Camera  # in the base frame, of the start's picture
    lag: float  # s by which the video trails the log
    residual: float  # px between the points that were seen and those of the log; the median of the surer half
    moved: float  # px by which the tool lies elsewhere than with the start; the median
    position_sigma: float  # m; how far the parts of the video disagree, which leaves out errors that all of them share
    focal_sigma: float  # the same, as a share of the focal length; 0 if that was given


def calibrate(
    video: Path,
    log: Path,
    start: Path | None = None,
    out: Path | None = None,
    *,
    robot: str | Path | RobotModel = FRANKA,
    weights: Path | None = None,
    picture: Path | None = None,
    lens: bool = False,
    log_rate: float | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Calibration:
    """Fit a camera to a video of the arm and its joint log.

    Args:
        video: The arm moving, from the fixed camera.
        log: Its joints, from the video's start.
        start: The file of a rough camera. Without one, the pose and the focal lengths are searched for.
        out: A new camera file.
        robot: A built-in robot's name, or a robot's file.
        weights: The inverse dynamics model's. By default, those that ship for the robot.
        picture: The camera's whole view, if the video is a crop.
        lens: Whether to fit the focal length of `start` too.
        log_rate: Rows a second, of a log without times.
        progress: Is told the rounds that are done, and the most that there may be.
    """
    if out:
        check_new(out)
    model, whole = load_robot(robot), read_image(picture) if picture else None
    motion = logs.read_log(log, log_rate, model=model)
    tools = model.tool_pose(motion.joints)[:, :3, 3]
    if np.linalg.norm(np.ptp(tools, axis=0)) < LEAST_TRAVEL:
        raise WmbenchError(f"The arm hardly moves in {log}. Record it going to all corners of the table.")
    if start:
        first = read_camera(start)
    else:
        width, height = open_video(video).size if whole is None else whole.shape[1::-1]
        first = Camera(width, height, width, width, (width - 1) / 2, (height - 1) / 2, np.eye(4))
    extractor = plugins.load("extractor", "idm")(weights, model.name)
    footage = _Footage(extractor, read_clip(video, first, whole), first, motion, model)
    advice = f"that {start} is within 20 cm" if start else "that the wrist and the hand are in view"
    missing = f"No {model.name} is found in {video}. Check --robot, and {advice}."
    if (guess := first if start else footage.search()) is None:
        raise WmbenchError(missing)

    camera, lag, free = guess, 0.0, {"zoom": lens or not start, "stretch": not start}
    for done in range(MOST_ROUNDS):
        seen, points = footage.find_keypoints(camera, lag), partial(footage.points, camera)
        if np.isfinite(seen + points(lag)).all(axis=-1).sum() < LEAST_POINTS:
            raise WmbenchError(missing)
        before, (camera, lag, residual) = camera, refine_camera(camera, lag, points, seen, **free)
        if progress:
            progress(done + 1, MOST_ROUNDS)
        if _median_shift(before, camera, tools) < SETTLED * camera.width:
            break
    distance = np.median(np.linalg.norm(tools - camera.position, axis=1))
    if residual * distance / camera.fx > MOST_RESIDUAL or abs(lag) > 0.99 * LONGEST_LAG:
        way_out = f"Check that they belong together and start together, --robot, --log-rate, and {advice}."
        raise WmbenchError(f"No camera fits {video} to {log}: the arm stays {residual:.0f} px off. {way_out}")
    sigmas = estimate_sigmas(lambda part: refine_camera(camera, lag, points, part, **free)[0], seen)
    if out:
        write_text(out, camera_text(camera))
    return Calibration(camera, lag, residual, _median_shift(guess, camera, tools), *sigmas)


class _Footage:
    """A clip and its log. Cameras and pixels here are those of the `whole` view, of which the clip may be a crop."""

    def __init__(self, extractor: Any, clip: Clip, whole: Camera, motion: logs.JointLog, model: RobotModel) -> None:
        self._extractor, self._clip, self._motion, self._size = extractor, clip, motion, (whole.width, whole.height)
        self._model = model
        self._scale = np.array([clip.camera.fx / whole.fx, clip.camera.fy / whole.fy])
        self._shift = np.array([clip.camera.cx, clip.camera.cy]) - self._scale * (whole.cx, whole.cy)
        self._frames = self._spread(MOST_FRAMES)

    def _spread(self, count: int) -> Array:
        return np.unique(np.linspace(0, len(self._clip.time) - 1, count).astype(int))

    def _joints(self, frames: Array, lag: float) -> Array:
        time, motion = self._clip.time[frames] - lag, self._motion
        return np.column_stack([np.interp(time, motion.time, angles) for angles in motion.joints.T])

    def search(self) -> Camera | None:
        frames = self._spread(SEARCHED_FRAMES)
        points, seen = self._extractor.search(self._clip, frames, self._joints(frames, 0.0), self._model)
        return guess_camera(self._size, points, (seen - self._shift) / self._scale)

    def find_keypoints(self, camera: Camera, lag: float) -> Array:
        cropped = camera.mapped(self._scale, self._shift, (self._clip.camera.width, self._clip.camera.height))
        clip, joints = replace(self._clip, camera=cropped), self._joints(self._frames, lag)
        seen = self._extractor.find_keypoints(clip, self._frames, joints, self._model)
        return (seen - (*self._shift, 0)) / (*self._scale, self._scale[0])

    def points(self, camera: Camera, lag: float) -> Array:
        return self._extractor.landmarks(self._joints(self._frames, lag), camera, self._model)


def _median_shift(one: Camera, other: Camera, points: Array) -> float:
    return float(np.median(np.linalg.norm(one.project(points) - other.project(points), axis=-1)))
