"""A camera and the joints of the arm that it sees."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from real2sim.photo.camera.estimate import POSITION, ROTATION
from real2sim.photo.camera.solver import ROOM, STRETCH, View
from wmbench.core.geometry import Array, cross
from wmbench.core.robot.kinematics import attached_points, point_jacobians
from wmbench.core.robot.model import RobotModel

JOINTS = slice(STRETCH + 1, None)  # of a step


@dataclass(frozen=True, eq=False)
class ArmView(View):
    """A view whose world is the arm's base frame."""

    joints: Array  # (dof,)
    model: RobotModel

    @property
    def size(self) -> int:
        return JOINTS.start + self.model.dof

    @cached_property
    def link_poses(self) -> Array:
        return self.model.link_poses(self.joints)

    @cached_property
    def pixels_per_metre(self) -> float:
        """The picture's scale at the middle of the arm."""
        return self.camera.fx / float(np.linalg.norm(self.link_poses[:, :3, 3].mean(axis=0) - self.camera.position))

    def moved(self, step: Array) -> Self:
        return replace(
            super().moved(step), joints=np.clip(self.joints + step[JOINTS], self.model.lower, self.model.upper)
        )

    def step_to(self, other: Self) -> Array:
        return np.append(super().step_to(other)[: JOINTS.start], other.joints - self.joints)

    def orbited(self, joint: int, angle: float) -> Self:
        """Turn a joint together with the camera, so that only the links below it move in the picture."""
        turn, origin = angle * self.link_poses[joint + 1, :3, 2], self.link_poses[joint + 1, :3, 3]
        step = np.zeros(self.size)
        step[POSITION], step[ROTATION] = cross(turn, self.camera.position - origin), turn
        step[ROOM], step[JOINTS.start + joint] = turn[2], angle
        return self.moved(step)

    def locate(self, links: Array, offsets: Array) -> Array:
        """Project points at `offsets` (N, 3) in `links` (N,) to pixels (N, 2)."""
        return self.camera.project(attached_points(self.link_poses, links, offsets))

    def project(self, links: Array, offsets: Array) -> tuple[Array, Array]:
        """Locate points, and differentiate their pixels by a step: (N, 2, size)."""
        points = attached_points(self.link_poses, links, offsets)
        pixels, jacobian = self.project_points(points)
        jacobian[..., JOINTS] = -jacobian[..., POSITION] @ point_jacobians(self.link_poses, links, points)
        return pixels, jacobian
