"""Photos of a sheet or our board on a table, from known cameras."""

from dataclasses import replace

import cv2
import numpy as np

from real2sim.capture.board import PAGE, draw_page
from wmbench.core.camera import Camera
from wmbench.core.geometry import rotation_about_z, transform

SIGNS = np.array([(-1, 1, 0), (1, 1, 0), (1, -1, 0), (-1, -1, 0)]) / 2  # of a page's corners, from its top left


def draw_camera(rng, size=(960, 720)):
    """Draw a hand-held camera that looks at the table's origin, with its optical axis a little off the middle."""
    pitch, distance = np.radians(rng.uniform(30, 60)), rng.uniform(0.6, 1.0)
    position = distance * np.array([-np.cos(pitch), 0, np.sin(pitch)])
    camera = Camera.aimed(position, (0, 0, 0), size, rng.uniform(0.65, 1.1) * size[0])
    rolled = camera.world_from_camera @ transform(rotation=rotation_about_z(rng.normal(0, 0.04)))
    right, down = rng.normal(0, 0.005 * size[0], 2)
    return replace(camera, cx=camera.cx + right, cy=camera.cy + down, world_from_camera=rolled)


def photograph(rng, camera, size=None, colour=(235, 232, 226), height=0.0, middle=(0, 0), distortion=0.0):
    """Photograph a page of `size`, or the board, with a cup on it. Return the RGB picture and the page's corners.

    `distortion` is the share by which the picture's corners are drawn inwards.
    """
    turn = rotation_about_z(rng.uniform(0, np.pi))
    corners = SIGNS * (*(size or PAGE), 0) @ turn.T + (*middle + rng.uniform(-0.06, 0.06, 2), height)
    page = np.full((400, 400, 3), colour) if size else cv2.resize(draw_page(), None, fx=0.3, fy=0.3, interpolation=3)
    page = np.broadcast_to(page.reshape(*page.shape[:2], -1), (*page.shape[:2], 3)).astype(np.float32)
    shape = camera.width, camera.height
    stains = cv2.resize(rng.normal(0, 8, (12, 16, 1)), shape, interpolation=cv2.INTER_CUBIC)[..., None]
    picture = (rng.uniform(50, 150, 3) + stains).astype(np.float32)
    ends = (SIGNS[:, :2] * (1, -1) + 0.5) * page.shape[1::-1] - 0.5
    warp = cv2.getPerspectiveTransform(ends.astype(np.float32), camera.project(corners).astype(np.float32))
    cv2.warpPerspective(page, warp, shape, picture, borderMode=cv2.BORDER_TRANSPARENT)
    cup = camera.project(corners[0] + rng.uniform(0.3, 0.7) * (corners[1] - corners[0]))
    cv2.circle(picture, cup.astype(int).tolist(), camera.width // 40, (170, 40, 40), cv2.FILLED)
    grid = np.dstack(np.meshgrid(*map(np.arange, shape))) - (camera.cx, camera.cy)
    spread = 1 + distortion * (grid**2).sum(axis=-1, keepdims=True) / (np.square(shape).sum() / 4)
    picture = cv2.remap(picture, (grid * spread + (camera.cx, camera.cy)).astype(np.float32), None, 1, None, 1)
    shaded = cv2.GaussianBlur(picture, (0, 0), 0.8) * np.linspace(0.85, 1, camera.width)[:, None]
    return np.clip(shaded + rng.normal(0, 2, shaded.shape[:2])[..., None], 0, 255).astype(np.uint8), corners


def table_errors(estimate, camera, corners, points):
    """Measure how far from `points` on the table the estimate puts their pixels, once it agrees on the page."""
    ours, theirs = (
        one[:, :2] @ (1, 1j)
        for one in (estimate.on_table(camera.project([*corners, *points])), np.vstack([corners, points]))
    )
    ours, theirs = ours - ours[:4].mean(), theirs - theirs[:4].mean()
    return np.abs(ours * np.exp(1j * np.angle(np.vdot(ours[:4], theirs[:4]))) - theirs)[4:]
