"""Refining a fitted motion until the arm's outline lies on the picture's edges.

The networks place a point to about a pixel, which leaves a far arm's distance open by a centimetre or two. Hundreds
of edges tell it several times better. They count for as much as they agree with a rigid arm, so one that is drawn
loosely stays where the networks saw it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from idm import fit
from idm.surface import Surface
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert
from wmbench.core.robot.kinematics import attached_points, point_jacobians
from wmbench.core.robot.model import RobotModel
from wmbench.inputs.video.clip import Clip
from wmbench.inputs.video.subsampling import fill_in
from wmbench.utils.profiling import stage

PIXELS_PER_METRE = 400.0  # finer pictures are shrunk to this
MOST_POINTS = 600  # of the outline in one frame
STEPS = np.arange(-5, 5.1, 0.5, dtype=np.float32)  # px along the outward normal, at which the picture is read
SEARCH = (2.5, 1.5, 1.0, 1.0)  # px from where an edge is expected, round by round
BLUR = 0.7  # px; the width of an edge
CLEAR_EDGE = 25.0  # levels a pixel; an edge this steep has half the weight of the steepest
LEAST_MISS = 0.15  # px; a median miss under this is luck
OUTLIER = 2.0  # times the median miss; a point this far off has a quarter of its weight
# Neighbouring points err together, so this many count as one. In an arm that misses by more than a rigid one does in
# compressed video, whole links are off, and their number grows with the square of the miss.
SAME_ERROR, RIGID_MISS = 10.0, 0.25  # points, px
GROWTH = 0.15  # px by which blur and shading move the whole outline outward or inward
KEYPOINT_WEIGHT = 0.04  # of what their error bars claim, since a network's points all err together
SHARP = (0.35, 0.5)  # px of median miss, between which a fit goes from sharp to no better than the keypoints
FREEDOM = 0.1  # rad; holds a joint that neither the keypoints nor the edges tell


class Refined(NamedTuple):
    joints: Array  # (T, dof)
    camera: Camera  # as the edges in frame 0 turn it
    sharpness: float  # 1 if the outline lies on the edges as in a render, down to 0


class Edges:
    """The colour's slope across the outline of an arm at `joints`, at each of its points."""

    def __init__(self, picture: Array, camera: Camera, surface: Surface, robot: RobotModel, joints: Array) -> None:
        self._camera, self._robot, self._joints, self._poses = camera, robot, joints, robot.link_poses(joints)
        outline = surface.outline(self._poses, camera)
        pixels = camera.project(outline.points)
        inside = np.flatnonzero(camera.contains(pixels + np.multiply.outer(STEPS[[0, -1]], outline.outward)).all(0))
        kept = inside[:: len(inside) // MOST_POINTS + 1]
        self._links, self._points, self._outward = outline.links[kept], outline.points[kept], outline.outward[kept]
        self._pixels, self._slopes = pixels[kept], np.zeros((0, len(STEPS) - 2), np.float32)
        self.miss = np.inf  # px by which the last fit missed the edges, in the median
        if len(kept):
            places = (self._pixels[:, None] + STEPS[:, None] * self._outward[:, None]).astype(np.float32)
            colours = cv2.remap(picture, places[..., 0], places[..., 1], cv2.INTER_LINEAR).astype(np.float32)
            change = colours[:, 2:] - colours[:, :-2]
            self._slopes = np.sqrt(np.einsum("nsc,nsc->ns", change, change))

    def fit_camera(self) -> Array:
        """Find the rotation vector by which the camera is turned, if the joints are right."""
        jacobian = fit.turn_jacobian(self._camera, self._points)
        return self._fit(lambda turn: self._pixels + jacobian @ turn, jacobian, np.eye(3) / fit.CAMERA_ERROR**2)

    def fit_joints(self, information: Array) -> Array:
        """Find the step (dof,) to the joints that the edges show, given what is known of them: (dof, dof) 1/rad^2."""
        links, offsets = self._links, apply(invert(self._poses)[self._links], self._points)

        def project(step: Array) -> Array:
            return self._camera.project(attached_points(self._robot.link_poses(self._joints + step), links, offsets))

        moves = point_jacobians(self._poses, links, self._points)
        return self._fit(project, fit.projection_jacobian(self._camera, self._points) @ moves, information)

    def _fit(self, project: Callable[[Array], Array], jacobian: Array, information: Array) -> Array:
        """Fit the step that `project` turns into pixels (N, 2), whose `jacobian` is (N, 2, unknowns)."""
        if not len(jacobian):
            return np.zeros(len(information))
        jacobian = np.column_stack([np.einsum("na,nai->ni", self._outward, jacobian), np.ones(len(jacobian))])
        prior, values = np.pad(information, (0, 1)), np.zeros(len(information) + 1)  # the last is the growth
        prior[-1, -1] = GROWTH**-2
        for search in SEARCH:
            expected = np.vecdot(project(values[:-1]) - self._pixels, self._outward) + values[-1]
            found, strength = self._find(expected, search)
            target, clear = found - expected + jacobian @ values, strength**2 / (strength**2 + CLEAR_EDGE**2)
            for _ in range(2):
                miss = np.abs(target - jacobian @ values)
                self.miss = max(float(np.median(miss)), LEAST_MISS)
                scale, together = OUTLIER * self.miss, SAME_ERROR * max(self.miss / RIGID_MISS, 1) ** 2
                weighted = jacobian.T * (clear / (scale + miss**2 / scale) ** 2 / together)
                values = np.linalg.solve(weighted @ jacobian + prior, weighted @ target)
        return values[:-1]

    def _find(self, expected: Array, search: float) -> tuple[Array, Array]:
        """Locate the strongest edge (N,) near `expected`, in px outward, and measure its slope (N,)."""
        steps = STEPS[1:-1]
        peak = (self._slopes * _bell(steps - expected[:, None].astype(np.float32), search)).argmax(axis=1)
        found, sharpened = steps[peak], self._slopes**3 + 1e-6
        for _ in range(2):
            weights = sharpened * _bell(steps - found[:, None], BLUR)
            found = weights @ steps / weights.sum(axis=1)
        return found, self._slopes[np.arange(len(peak)), peak]


def _bell(distance: Array, width: float) -> Array:
    return np.exp(distance**2 / (-2 * width**2))


@stage("edges")
def refine(
    clip: Clip, camera: Camera, surface: Surface, measured: fit.Measurements, joints: Array, frames: Array
) -> Refined:
    """Refine `joints` (T, dof) in `frames`, which start with 0, and those between by as much as their neighbours.

    `camera` is the clip's, in the base frame, and turned as for the keypoints.
    """
    robot, workspace = measured.keypoints.robot, measured.keypoints.spans.workspace
    share = min(PIXELS_PER_METRE * np.linalg.norm(workspace - camera.position) / camera.fx, 1)
    size = np.round(share * np.array([camera.width, camera.height])).astype(int)
    view, steps = camera.resized(*size.tolist()), np.zeros((len(frames), robot.dof))
    known = KEYPOINT_WEIGHT * measured.of(frames).normal_equations(joints[frames])[0] + np.eye(robot.dof) / FREEDOM**2
    misses = []
    for index, (frame, picture) in enumerate(zip(frames, clip.pick(frames, size), strict=True)):
        edges = Edges(picture, view, surface, robot, joints[frame])
        if frame:
            steps[index] = edges.fit_joints(known[index])
        else:
            view = fit.turn_camera(view, edges.fit_camera())
        misses.append(edges.miss)
    refined = np.clip(joints + fill_in(frames, clip.time, steps), robot.lower, robot.upper)
    sharpness = float(np.interp(np.median(misses), SHARP, (1, 0)))
    return Refined(refined, replace(camera, world_from_camera=view.world_from_camera), sharpness)
