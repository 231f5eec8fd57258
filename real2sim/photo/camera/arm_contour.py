"""The lines that an arm shows to a camera: where a link hides what is behind it, and where its paint changes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from real2sim.photo.camera.arm_view import ArmView
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert
from wmbench.core.robot.model import RobotModel
from wmbench.inputs.robots.spec import robot_spec
from wmbench.render.geom_meshes import mesh_bodies
from wmbench.render.mesh import Mesh, join
from wmbench.render.raster import rasterise

CELL = 0.003  # m of the meshes' detail
DEPTH_JUMP = 0.02  # m between two neighbouring pixels, of which one then hides the other's surface
PAINT_JUMP = 0.5  # of the brightness from black to white
SMOOTHING = 1.5  # px over which a line's direction is found
COHERENCE = 0.6  # a line whose sides swap within that reach is too thin to be found in a photo
MARGIN = 3  # px


@dataclass(frozen=True, eq=False)
class ArmContour:
    """Samples along the lines, about a pixel apart."""

    links: Array  # (N,)
    offsets: Array  # (N, 3) m in their links
    normals: Array  # (N, 2) in the picture; outwards, or from bright paint to dark
    painted: Array  # (N,) whether the line is one of paint

    def __getitem__(self, kept: Array | slice) -> ArmContour:
        return ArmContour(self.links[kept], self.offsets[kept], self.normals[kept], self.painted[kept])


@cache
def _load_meshes(model: RobotModel) -> dict[int, Mesh]:
    """Join each body's visible meshes, by its index among the model's bodies."""
    bodies = mesh_bodies(robot_spec(model, visual=True).compile(), CELL)
    return {number - 1: join(meshes) for number, meshes in bodies.items()}


def _draw(view: ArmView, opening: float, last_link: int | None = None) -> tuple[Camera, Array, Array, Array]:
    """Draw the arm up to a link. Return the camera of the window around it, and its depths, brightness and links."""
    poses, camera, parts = view.model.body_poses(view.joints, opening), view.camera, []
    for index, mesh in _load_meshes(view.model).items():
        if (link := view.model.bodies[index].link) <= (view.model.hand if last_link is None else last_link):
            pose = invert(camera.world_from_camera) @ poses[index]
            faces = mesh.faces[np.vecdot(mesh.face_normals, invert(pose)[:3, 3] - mesh.vertices[mesh.faces[:, 0]]) > 0]
            corners = (mesh.vertices @ pose[:3, :3].T + pose[:3, 3])[faces]
            parts.append((corners, mesh.colours[faces[:, 0], 1], np.full(len(faces), link)))
    corners, brightness, links = map(np.concatenate, zip(*parts, strict=True))
    pixels, size = camera.seen_from(camera.world_from_camera).project(corners[:, 0]), (camera.width, camera.height)
    low = np.clip(np.floor(pixels.min(axis=0)) - 2 * MARGIN, 0, np.subtract(size, 2))
    width, height = (np.clip(np.ceil(pixels.max(axis=0)) + 2 * MARGIN, low + 2, size) - low).astype(int).tolist()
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
    depths, found = np.minimum(depths, 1e3), []
    jumps, changes = (
        [np.diff(image, axis=axis, append=image.take([-1], axis)) for axis in (1, 0)] for image in (depths, brightness)
    )
    hiding = [np.sign(jump) * _is_step(np.abs(jump), axis) for jump, axis in zip(jumps, (1, 0), strict=True)]
    paint = [
        -np.sign(change) * ((np.abs(change) > PAINT_JUMP) & (np.abs(jump) < DEPTH_JUMP) & (depths < 1e3))
        for change, jump in zip(changes, jumps, strict=True)
    ]
    for painted, steps in enumerate((hiding, paint)):
        field = np.dstack(steps).astype(np.float32)  # between each pixel and the one on its right, and the one below
        mean, amount = (cv2.GaussianBlur(image, (0, 0), SMOOTHING) for image in (field, np.abs(field)))
        row, column, axis = np.nonzero(field)
        normals, along = mean[row, column], np.eye(2, dtype=int)[axis]
        lengths = np.linalg.norm(normals, axis=1)
        clear = lengths > COHERENCE * np.linalg.norm(amount[row, column], axis=1)
        clear &= np.abs(normals).argmax(axis=1) == axis  # or a slanted line would be sampled twice
        near = np.column_stack([column, row]) + along * (field[row, column, axis] < 0)[:, None]
        pixels = np.column_stack([column, row]) + along / 2
        points = window.position + window.rays(pixels) * depths[near[:, 1], near[:, 0], None]
        on = links[near[:, 1], near[:, 0]][clear]
        offsets = apply(invert(view.link_poses)[on], points[clear])
        found.append((on, offsets, normals[clear] / lengths[clear, None], np.full(len(on), bool(painted))))
    return ArmContour(*map(np.concatenate, zip(*found, strict=True)))


def _is_step(jumps: Array, axis: int) -> Array:
    """Tell steps in depth from a surface that is seen at a grazing angle, whose jumps follow each other."""
    return jumps > DEPTH_JUMP + np.maximum(np.roll(jumps, 1, axis), np.roll(jumps, -1, axis))
