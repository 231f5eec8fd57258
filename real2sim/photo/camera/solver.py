"""Robust least squares over a camera, and whatever is fitted together with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from real2sim.photo.camera.estimate import CENTRE, FOCAL, POSITION, ROTATION, move_camera
from wmbench.core.camera import NEAREST_DEPTH, Camera
from wmbench.core.geometry import Array, cross

# A step has the camera's nine parameters, the room's yaw, the logarithm of fy / fx, and then any joints.
ROOM, STRETCH = CENTRE.stop, CENTRE.stop + 1
LONGEST_STEP = 0.5  # rad, m, or the logarithm of the focal length
DAMPINGS = (0.0, 1e-5, 1e-3, 1e-1)  # shares of the normal matrix's diagonal, tried until the cost falls
RIDGE = 1e-6  # keeps what nothing measures where it is


@dataclass(frozen=True, eq=False)
class View:
    camera: Camera
    room: float = field(default=0.0, kw_only=True)  # rad about z, of the level lines of the table and the room

    @property
    def size(self) -> int:
        """The number of a step's parameters."""
        return STRETCH + 1

    def moved(self, step: Array) -> Self:
        """Take a step. The camera moves on a screw, so that it can orbit what it looks at."""
        step, turn = step.copy(), step[ROTATION]
        angle, across = max(float(np.linalg.norm(turn)), 1e-4), cross(turn, step[POSITION])
        step[POSITION] += (1 - np.cos(angle)) / angle**2 * across
        step[POSITION] += (angle - np.sin(angle)) / angle**3 * cross(turn, across)
        camera = move_camera(self.camera, step)
        camera = replace(camera, fy=camera.fy * float(np.exp(step[STRETCH])))
        return replace(self, camera=camera, room=self.room + float(step[ROOM]))

    def step_to(self, other: Self) -> Array:
        """Measure the step to a view nearby."""
        one, two, step = self.camera, other.camera, np.zeros(self.size)
        step[POSITION], step[ROTATION] = (
            two.position - one.position,
            cv2.Rodrigues(two.rotation @ one.rotation.T)[0][:, 0],
        )
        step[FOCAL], step[CENTRE] = np.log(two.fx / one.fx), (two.cx - one.cx, two.cy - one.cy)
        return step

    def project_points(self, points: Array) -> tuple[Array, Array]:
        """Project points (N, 3) to pixels (N, 2), with their derivatives (N, 2, size) by a step."""
        camera, focals = self.camera, np.array([self.camera.fx, self.camera.fy])
        sight, axes = points - camera.position, camera.rotation.T
        local = sight @ camera.rotation
        depth = np.maximum(local[:, 2:], NEAREST_DEPTH)
        flat = local[:, :2] / depth
        by_point = focals[:, None] * (axes[:2] - flat[..., None] * axes[2]) / depth[..., None]
        jacobian = np.zeros((len(points), 2, self.size))
        jacobian[..., POSITION], jacobian[..., ROTATION] = -by_point, cross(by_point, sight[:, None])
        jacobian[..., FOCAL], jacobian[..., CENTRE] = focals * flat, np.eye(2)
        jacobian[:, 1, STRETCH] = camera.fy * flat[:, 1]
        return focals * flat + (camera.cx, camera.cy), jacobian


@dataclass(frozen=True, eq=False)
class Residuals:
    """Measurements of D numbers each, in sigmas, under a Cauchy loss."""

    values: Array  # (N, D)
    jacobian: Array  # (N, D, size)
    outlier: float = 1e3  # sigmas at which one has half its weight
    counts: Array | float = 1.0  # (N,) what share of an independent measurement each is

    @cached_property
    def _squares(self) -> Array:
        return (self.values**2).sum(axis=1) / self.outlier**2

    @property
    def cost(self) -> float:
        return float(np.sum(self.counts * np.log1p(self._squares))) * self.outlier**2 / 2

    def normal_equations(self) -> tuple[Array, Array]:
        rows = self.jacobian.reshape(-1, self.jacobian.shape[-1])
        weighted = rows.T * np.repeat(self.counts / (1 + self._squares), self.values.shape[1])
        return weighted @ rows, -weighted @ self.values.ravel()


Term = Callable[[Any], Residuals]  # of a view
V = TypeVar("V", bound=View)


def measure_cost(view: View, terms: Sequence[Term]) -> float:
    return sum(term(view).cost for term in terms)


def measure_covariance(view: View, terms: Sequence[Term]) -> Array:
    """Estimate the covariance (size, size) of a step."""
    return np.linalg.inv(
        np.sum([term(view).normal_equations()[0] for term in terms], axis=0) + RIDGE * np.eye(view.size)
    )


def mix_covariance(covariance: Array, views: Sequence[View], odds: ArrayLike) -> Array:
    """Widen the covariance of the first of `views` by the others, as far as their log `odds` make them likely."""
    steps = np.array([views[0].step_to(view) for view in views])
    return covariance + (steps.T * softmax(odds)) @ steps


def solve(view: V, terms: Sequence[Term], steps: int, settled: float = 0.02) -> V:
    """Lower the cost by Levenberg-Marquardt, for `steps` at most, or until one gains less than `settled`."""
    found = [term(view) for term in terms]
    for _ in range(steps):
        cost = sum(one.cost for one in found)
        matrix, side = (np.sum(parts, axis=0) for parts in zip(*(one.normal_equations() for one in found), strict=True))
        for damping in DAMPINGS:
            step = np.linalg.solve(matrix + np.diag(damping * np.diag(matrix) + RIDGE), side)
            longest = np.abs(np.delete(step, CENTRE)).max()
            tried = view.moved(step * LONGEST_STEP / max(longest, LONGEST_STEP))
            found = [term(tried) for term in terms]
            if (gain := cost - sum(one.cost for one in found)) > 0:
                view = tried
                break
        if gain < settled:
            break
    return view
