"""From keypoints to joint angles: robust, uncertainty-weighted Gauss-Newton on the arm's kinematics."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.linalg import solveh_banded

from idm.detect import Detections
from idm.keypoints import Keypoints, Layout
from wmbench.core.camera import NEAREST_DEPTH, Camera
from wmbench.core.geometry import Array, rotation_from_vector, transform
from wmbench.core.robot.kinematics import point_jacobians
from wmbench.core.robot.model import RobotModel

USABLE_CLARITY = 0.45  # a margin above what the networks were trained on, as the pose is only an estimate
OUTLIER_SIGMAS = 2.0  # a point this many of its error bars away has half its weight
FRAME_TO_FRAME = 0.15  # rad; the usual change of a joint while following, so loose that it only breaks ties
NEAR_ENOUGH = 0.03  # rad; the last step while following, which only gives `fit_jointly` its start
USUAL_SPEED = 1.5  # rad/s
USUAL_ACCELERATION = 12.0  # rad/s^2; video models show a task faster than an arm does it
SHORTEST_STEP = 0.002  # s; frames that are stamped closer together would make the system singular
START_ERROR = 0.005  # rad between the video's first frame and the episode's start pose
CAMERA_ERROR = 0.004  # rad by which a scene's camera is usually turned from its calibration
HAND_SIZE_ERROR = 0.025  # share by which a network reads the hand too large or small, or a model draws it so
LONGEST_STEP = 0.3  # rad
SETTLED = 0.005  # rad; after a step this short, the next ones would move the tool by far less than its error
LEAST_SEEN = 0.6  # of the keypoints that should be in the picture; where there is no arm, up to half are imagined
WORST_PART = 80  # the percentile of the keypoints' misses, since one bent link moves only a few of them


@dataclass(frozen=True)
class Measurements:
    """What the networks saw of T frames. Finger tips are used only where `opening` is known."""

    keypoints: Keypoints
    camera: Camera  # in the base frame
    detections: Sequence[Detections]
    opening: Array | None = None  # (T,) m

    def frame(self, index: int) -> Measurements:
        return self.of(slice(index, index + 1))

    def of(self, frames: slice | Array) -> Measurements:
        opening = None if self.opening is None else self.opening[frames]
        return Measurements(self.keypoints, self.camera, [seen[frames] for seen in self.detections], opening)

    def expected(self, joints: Array) -> Array:
        """Project the keypoints of `joints` (T, dof) to pixels (T, K, 2)."""
        return self.camera.project(self._layout(joints).points)

    def _layout(self, joints: Array) -> Layout:
        return self.keypoints.lay_out(joints, 0.0 if self.opening is None else self.opening, self.camera)

    def compare(self, joints: Array, tolerance: float = 1.0) -> tuple[Layout, Array, Array]:
        """Lay out joints (T, dof), with the residuals (S, T, K, 2) in px and the weights of the S detections."""
        layout = self._layout(joints)
        miss = np.stack([seen.pixels for seen in self.detections]) - self.camera.project(layout.points)
        variance = np.stack([seen.sigma for seen in self.detections]) ** 2
        usable = (layout.clarity > USABLE_CLARITY) & (~self.keypoints.fingers | (self.opening is not None))
        return layout, miss, usable / (variance + (miss**2).sum(-1) / (OUTLIER_SIGMAS * tolerance) ** 2)

    def normal_equations(
        self, joints: Array, tolerance: float = 1.0, counts: Array | float = 1.0
    ) -> tuple[Array, Array]:
        """Build each frame's Gauss-Newton matrix (T, dof, dof) and right-hand side (T, dof).

        Each detection of the hand has a size of its own, which is marginalised. All its keypoints err together in
        that, and would else outvote the arm on how far away the hand is.
        """
        layout, miss, weight = self.compare(joints, tolerance)
        dof, pixels = joints.shape[1], self.camera.project(layout.points)
        moves = point_jacobians(layout.link_poses, self.keypoints.links, layout.points)
        on_hand = self.keypoints.links == self.keypoints.robot.hand
        growth = (pixels - pixels[:, on_hand].mean(axis=1, keepdims=True)) * on_hand[:, None]
        jacobian = np.concatenate([projection_jacobian(self.camera, layout.points) @ moves, growth[..., None]], -1)
        weighted = (weight[..., None, None] * jacobian).reshape(*weight.shape[:2], -1, dof + 1).swapaxes(-1, -2)
        # The matrix and the right-hand side stand side by side, with the size after the joints.
        matrix = weighted @ jacobian.reshape(len(joints), -1, dof + 1)
        system = np.concatenate([matrix, weighted @ miss.reshape(*weight.shape[:2], -1, 1)], axis=-1)
        size = system[..., dof:, :] / (system[..., dof:, dof, None] + HAND_SIZE_ERROR**-2)
        system = ((system[..., :dof, :] - system[..., :dof, dof, None] * size) * np.expand_dims(counts, -1)).sum(axis=0)
        return system[..., :dof], system[..., -1]

    def best_pixels(self, joints: Array) -> Array:
        """Pick each keypoint's surest detection (T, K, 2); NaN where there is none."""
        sigma = np.where(self.compare(joints)[2] > 0, [seen.sigma for seen in self.detections], np.inf)
        surest = sigma.argmin(axis=0)[None, ..., None]
        pixels = np.take_along_axis(np.stack([seen.pixels for seen in self.detections]), surest, axis=0)[0]
        return np.where(np.isfinite(sigma.min(axis=0))[..., None], pixels, np.nan)

    def residuals(self, joints: Array) -> Array:
        """Measure each frame's median residual (T,) in px; NaN where the arm was not found."""
        _, miss, weight = self.compare(joints)
        distance, seen = np.linalg.norm(miss, axis=-1).swapaxes(0, 1), weight.swapaxes(0, 1) > 0
        least = self.keypoints.robot.dof
        return np.array([np.median(d[s]) if s.sum() >= least else np.nan for d, s in zip(distance, seen, strict=True)])

    def misfit(self, joints: Array, *cameras: Camera) -> Array:
        """Measure the px (T,) by which a fit misses the first detections, beyond their sigmas; NaN for no arm.

        Only keypoints that are in view of all `cameras` count.
        """
        layout, miss, weight = self.compare(joints)
        inside = np.all([camera.contains(camera.project(layout.points)) for camera in cameras], axis=0)
        shown = inside & (layout.clarity > USABLE_CLARITY)
        excess = np.maximum(np.linalg.norm(miss[0], axis=-1) - self.detections[0].sigma, 0)
        seen = (weight[0] > 0) & shown  # a point just outside the picture is often imagined inside it
        frames = zip(excess, seen, seen.sum(axis=1) > LEAST_SEEN * shown.sum(axis=1), strict=True)
        return np.array([np.percentile(e[s], WORST_PART) if found else np.nan for e, s, found in frames])


def projection_jacobian(camera: Camera, points: Array) -> Array:
    """Differentiate pixels by points: d pixel / d point (..., 2, 3)."""
    local = (points - camera.position) @ camera.rotation
    depth = np.maximum(local[..., 2, None, None], NEAREST_DEPTH)
    axes = camera.rotation.T
    return np.array([[camera.fx], [camera.fy]]) * (axes[:2] - local[..., :2, None] / depth * axes[2]) / depth


def _advance(robot: RobotModel, joints: Array, step: Array) -> Array:
    longest = np.abs(step).max(axis=-1, keepdims=True)
    return np.clip(joints + step * LONGEST_STEP / np.maximum(longest, LONGEST_STEP), robot.lower, robot.upper)


def fit_in_sequence(measured: Measurements, start: Array, frames: Iterable[int] | None = None) -> Array:
    """Fit joints (N, dof) to each of `frames`, or to all. Each fit starts from the one before."""
    path, stiffness = [start], np.eye(len(start)) / FRAME_TO_FRAME**2
    for index in range(len(measured.detections[0].pixels)) if frames is None else frames:
        frame, joints = measured.frame(index), path[-1]
        # Outliers are tolerated at first: after a fast move, every point is one.
        for tolerance in (16, 8, 4, 2, 1, 1):
            matrix, side = frame.normal_equations(joints[None], tolerance)
            step = np.linalg.solve(matrix[0] + stiffness, side[0] + stiffness @ (path[-1] - joints))
            joints = _advance(measured.keypoints.robot, joints, step)
            if np.abs(step).max() < NEAR_ENOUGH:
                break
        path.append(joints)
    return np.array(path[1:])


def fit_jointly(measured: Measurements, time: Array, start: Array, guess: Array, counts: Array | float = 1.0) -> Array:
    """Fit joints (T, dof) to all frames at once. The prior bridges frames in which part of the arm is hidden.

    `counts` (S, T, 1) is the number of frames that each detection stands for.
    """
    anchor = np.zeros(len(time))
    anchor[0] = START_ERROR**-2
    prior, joints = (_roughness(time) + sparse.diags(anchor)).tocsr(), guess
    read = np.flatnonzero(np.isfinite([seen.sigma for seen in measured.detections]).any(axis=(0, 2)))
    measured, counts = measured.of(read), np.broadcast_to(counts, (len(measured.detections), len(time), 1))[:, read]
    matrices, sides = np.zeros((*guess.shape, guess.shape[1])), np.zeros(guess.shape)
    for tolerance in (2, 1, 1, 1, 1, 1):
        if len(read):
            matrices[read], sides[read] = measured.normal_equations(joints[read], tolerance, counts)
        step = solveh_banded(_bands(matrices, prior), (sides - prior @ (joints - start)).ravel(), lower=True)
        joints = _advance(measured.keypoints.robot, joints, step.reshape(joints.shape))
        if tolerance == 1 and np.abs(step).max() < SETTLED:
            break
    return joints


def _bands(matrices: Array, prior: sparse.spmatrix) -> Array:
    """Assemble the system's lower diagonals from each frame's matrix (T, dof, dof) and each joint's `prior` (T, T)."""
    frames, dof, _ = matrices.shape
    bands = np.zeros((2 * dof + 1, frames, dof))
    for below in range(dof):
        bands[below, :, : dof - below] = np.diagonal(matrices, -below, axis1=1, axis2=2)
    for apart in range(min(3, frames)):
        bands[apart * dof, : frames - apart] += prior.diagonal(-apart)[:, None]
    return bands.reshape(len(bands), -1)[: frames * dof]


def _roughness(time: Array) -> sparse.spmatrix:
    """Build the (T, T) quadratic form of a joint's squared speeds and accelerations, in units of the usual ones."""
    form, derivative = sparse.csr_matrix((len(time), len(time))), sparse.identity(len(time), format="csr")
    for usual in (USUAL_SPEED, USUAL_ACCELERATION)[: len(time) - 1]:
        derivative = sparse.diags(1 / np.maximum(np.diff(time), SHORTEST_STEP)) @ (derivative[1:] - derivative[:-1])
        time = (time[1:] + time[:-1]) / 2
        form += derivative.T @ derivative / usual**2
    return form


def align_camera(measured: Measurements, start: Array) -> Measurements:
    """Turn the camera slightly, so that the known start pose falls on what frame 0 shows."""
    for _ in range(3):
        camera = measured.camera
        layout, miss, weight = measured.frame(0).compare(start[None], tolerance=2)
        jacobian = turn_jacobian(camera, layout.points[0])
        matrix = np.einsum("sk,kai,kaj->ij", weight[:, 0], jacobian, jacobian) + np.eye(3) / CAMERA_ERROR**2
        turn = np.linalg.solve(matrix, np.einsum("sk,ska,kai->i", weight[:, 0], miss[:, 0], jacobian))
        measured = replace(measured, camera=turn_camera(camera, turn))
    return measured


def turn_camera(camera: Camera, turn: Array) -> Camera:
    """Turn a camera about its position by the rotation vector `turn`."""
    return replace(camera, world_from_camera=transform(camera.position, rotation_from_vector(turn) @ camera.rotation))


def turn_jacobian(camera: Camera, points: Array) -> Array:
    """Differentiate the pixels of `points` (N, 3) by the camera's turn: (N, 2, 3)."""
    # Turning the camera moves the points, as it sees them, the opposite way about its position.
    moves = np.cross((points - camera.position)[:, None], np.eye(3)).swapaxes(1, 2)
    return projection_jacobian(camera, points) @ moves
