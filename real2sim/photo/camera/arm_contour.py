"""The lines that an arm shows to a camera: where a link hides what is behind it, and where its paint changes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from real2sim.photo.camera.arm_view import ArmView
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert
from wmbench.render.photo.contours import DEPTH_JUMP, differences, trace_occlusions, trace_steps
from wmbench.render.photo.robot_meshes import load_robot_meshes
from wmbench.render.raster import rasterise

PAINT_JUMP = 0.5  # of the brightness from black to white
FAR = 1e3  # m, where there is no arm
MARGIN = 6  # px around it


@dataclass(frozen=True, eq=False)
class ArmContour:
    """Samples along the lines, about a pixel apart."""

    links: Array  # (N,)
    offsets: Array  # (N, 3) m in their links
    normals: Array  # (N, 2) in the picture; outwards, or from bright paint to dark
    painted: Array  # (N,) whether the line is one of paint

    def __getitem__(self, kept: Array | slice) -> ArmContour:
        return ArmContour(self.links[kept], self.offsets[kept], self.normals[kept], self.painted[kept])


def _draw(view: ArmView, opening: float, last_link: int | None = None) -> tuple[Camera, Array, Array, Array]:
    """Draw the arm up to a link. Return the camera of the window around it, and its depths, brightness and links."""
    poses, camera, parts = view.model.body_poses(view.joints, opening), view.camera, []
    for index, mesh in load_robot_meshes(view.model).items():
        if (link := view.model.bodies[index].link) <= (view.model.hand if last_link is None else last_link):
            pose = invert(camera.world_from_camera) @ poses[index]
            faces = mesh.faces[np.vecdot(mesh.face_normals, invert(pose)[:3, 3] - mesh.vertices[mesh.faces[:, 0]]) > 0]
            corners = (mesh.vertices @ pose[:3, :3].T + pose[:3, 3])[faces]
            parts.append((corners, mesh.colours[faces[:, 0], 1], np.full(len(faces), link)))
    corners, brightness, links = map(np.concatenate, zip(*parts, strict=True))
    pixels, size = camera.seen_from(camera.world_from_camera).project(corners[:, 0]), (camera.width, camera.height)
    low = np.clip(np.floor(pixels.min(axis=0)) - MARGIN, 0, np.subtract(size, 2))
    width, height = (np.clip(np.ceil(pixels.max(axis=0)) + MARGIN, low + 2, size) - low).astype(int).tolist()
    window = camera.mapped(1, -low, (width, height))
    faces, depths = rasterise(corners, window)
    return window, depths, brightness[faces], links[faces]


def draw_mask(view: ArmView, opening: float, first_link: int = 0, last_link: int | None = None) -> Array:
    """Mark the pixels (H, W) that show the links from one to another."""
    last = view.model.hand if last_link is None else last_link
    (window, depths, _, links), camera = _draw(view, opening, last + 1), view.camera
    mask, left, top = (
        np.zeros((camera.height, camera.width), bool),
        round(camera.cx - window.cx),
        round(camera.cy - window.cy),
    )
    mask[top : top + window.height, left : left + window.width] = (
        np.isfinite(depths) & (links >= first_link) & (links <= last)
    )
    return mask


def trace_contour(view: ArmView, opening: float, last_link: int | None = None) -> ArmContour:
    """Sample the lines of the arm, or those of its links up to one, in the view's own pixels."""
    window, depths, brightness, links = _draw(view, opening, last_link)
    depths, found = np.minimum(depths, FAR), []
    changes, smooth = differences(brightness), (np.abs(differences(depths)) < DEPTH_JUMP) & (depths < FAR)[..., None]
    paint = trace_steps(-np.sign(changes) * (smooth & (np.abs(changes) > PAINT_JUMP)))
    for painted, steps in ((False, trace_occlusions(depths)), (True, paint)):
        points = window.position + window.rays(steps.pixels) * depths[steps.lower][:, None]
        on = links[steps.lower]
        found.append((on, apply(invert(view.link_poses)[on], points), steps.normals, np.full(len(on), painted)))
    return ArmContour(*map(np.concatenate, zip(*found, strict=True)))
