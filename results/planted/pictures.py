"""What is painted rather than rendered: the room, a warp of the arm, and a cloud that hides it."""

import cv2
import numpy as np
from numpy.random import Generator

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array

CLUTTER = 220  # boxes on the wall, which give the registration landmarks
SPECKS = 500  # on the table
WARP = (0.07, 0.1)  # m, the range of the largest displacement


def room(rng: Generator, table: Array, on_table: Array) -> Array:
    """A cluttered wall behind the rendered `table` (H, W, 3), which gets grain and specks."""
    height, width = on_table.shape
    wall = np.full_like(table, rng.integers(70, 170, 1) + rng.integers(-12, 12, 3))
    for _ in range(CLUTTER):
        corner, ink = rng.integers((width, height)), rng.integers(40, 190) + rng.integers(-20, 20, 3)
        cv2.rectangle(wall, corner.tolist(), (corner + rng.integers(4, 45, 2)).tolist(), ink.tolist(), -1)
    shade = cv2.resize(rng.normal(1, 0.04, (50, 12)), (width, height), interpolation=cv2.INTER_CUBIC)
    for _ in range(SPECKS):
        cv2.circle(shade, rng.integers((width, height)).tolist(), int(rng.integers(1, 4)), rng.uniform(0.75, 1.2), -1)
    picture = np.where(on_table[..., None], table * shade[..., None], wall)
    return cv2.GaussianBlur(picture.clip(0, 255).astype(np.uint8), (0, 0), 0.7)


def warp_field(camera: Camera, links: Array, tool: Array, kind: str, amount: float, phase: float) -> Array:
    """The pixel (H, W, 2) that each pixel shows. `links` (9, 3) are the arm's, and `amount` is in metres."""
    grid = np.stack(np.meshgrid(np.arange(camera.width), np.arange(camera.height)), axis=-1).astype(np.float32)
    elbow, wrist, hand, tip = camera.project([links[4], links[6], links[8], tool])
    pixels_per_metre = camera.fx / np.linalg.norm(tool - camera.position)
    reach, length = amount * pixels_per_metre, np.linalg.norm(tip - hand)

    def around(centre: Array, metres: float) -> Array:
        return np.exp(-np.sum((grid - centre) ** 2, axis=-1, keepdims=True) / (2 * (metres * pixels_per_metre) ** 2))

    if kind == "grows":  # from the wrist down, so that the hand and its fingers lengthen
        axis = (tip - hand) / length
        along = ((grid - wrist) @ axis)[..., None] / (np.linalg.norm(tip - wrist) + reach)
        shift = reach * along.clip(0, 1) * axis * around(tip, 0.4)
    elif kind == "bends":  # the forearm sags, and the wrist kinks
        swing = 0.8 + 0.2 * np.sin(phase)
        shift = (
            reach * swing * (around((elbow + wrist) / 2, 0.1) * [0, 1.2] + around((wrist + hand) / 2, 0.08) * [1, 0])
        )
    else:
        shift = 0.45 * reach * np.sin(phase + grid[..., ::-1] * 2 * np.pi / (0.3 * pixels_per_metre))
    return (grid - shift).astype(np.float32)


def clouded(frame: Array, mask: Array, density: float) -> Array:
    """With a grey cloud over `mask` (H, W)."""
    spread = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 12)
    cover = density * np.maximum((6 * spread).clip(0, 1), mask)[..., None]
    return (frame * (1 - cover) + 125 * cover).astype(np.uint8)
