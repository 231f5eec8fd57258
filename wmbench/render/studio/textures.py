"""Textures made from noise. Each repeats without a seam, and multiplies a colour: its values are around 1."""

from __future__ import annotations

import cv2
import numpy as np

from wmbench.core.geometry import Array

SIDE, BOARDS_SIDE = 256, 1024  # texels


def noise(seed: int, across: float, down: float | None = None, side: int = SIDE) -> Array:
    """Make (side, side) values of deviation 1, in blobs that are about so many texels wide and high."""
    blob = np.array([across, down or across])
    coarse = np.clip(np.round(side / blob), 2, side).astype(int)
    values = np.random.RandomState(seed).standard_normal(coarse[::-1]).astype(np.float32)  # its stream never changes
    x, y = (((np.arange(side) + 0.5) * count / side + 1.5).astype(np.float32) for count in coarse)
    field = cv2.remap(np.pad(values, 4, "wrap"), *np.meshgrid(x, y), cv2.INTER_CUBIC)
    return (field - field.mean()) / field.std()


def _tint(darkness: Array, tint: tuple[float, float, float] = (1.0, 1.0, 1.0)) -> Array:
    """Turn darkness into a texture (side, side, 3). `tint` is how much of each colour the darkness takes."""
    return 1 - darkness[..., None] * np.array(tint, np.float32)


def _draw_boards(count: int, seed: int, figure: float, joint: float, variety: float) -> Array:
    """Draw the darkness of `count` boards side by side, each cut from its own place in a trunk."""
    side, random = BOARDS_SIDE, np.random.RandomState(seed)
    board, across = np.divmod(np.arange(side, dtype=np.float32) * count / side, 1)
    heart, tone, start = random.uniform(-1, 1, (3, count)).astype(np.float32)[:, board.astype(int), None]
    along = np.arange(side, dtype=np.float32) / side + start
    depth = 0.45 + 0.3 * np.sin(2 * np.pi * along) + 0.02 * noise(seed, 120, 24, side)
    radius = np.hypot(across[:, None] - 0.5 + 0.8 * heart, 0.6 * depth)
    rings = 130 / count * radius + 0.2 * noise(seed + 1, 90, 9, side)
    late = (rings % 1) ** 3 * (1 + 0.45 * noise(seed + 2, 14, 1.5, side))
    fibres = 0.018 * noise(seed + 3, 30, 1.2, side) + 0.02 * noise(seed + 4, 260, 12, side)
    darkness = figure * (late - 0.25) + fibres + variety * tone
    darkness[np.flatnonzero(np.diff(board, prepend=-1))] += joint
    return darkness + joint * (along % 1 < 1.2 / side) * (joint > 0.2)  # only a floor's boards show their ends


def wood() -> Array:
    return _tint(_draw_boards(8, 10, figure=0.12, joint=0.06, variety=0.035), (0.8, 1.05, 1.35))


def floorboards() -> Array:
    return _tint(_draw_boards(12, 20, figure=0.13, joint=0.4, variety=0.09), (0.95, 1.0, 1.08))


def tiles() -> Array:
    """Draw four by four tiles, each of its own shade, with grout between them."""
    tile, within = np.divmod(np.arange(2 * SIDE) * 2 / SIDE, 1)
    shades = np.random.RandomState(25).uniform(-0.035, 0.035, (4, 4))[np.ix_(*[tile.astype(int)] * 2)]
    grout = np.maximum.outer(*[within < 0.02] * 2)
    return _tint((shades + 0.35 * grout + 0.012 * noise(26, 30, side=2 * SIDE)).astype(np.float32))


def carpet() -> Array:
    return _tint(0.07 * noise(27, 1.5) + 0.02 * noise(28, 24))


def plaster() -> Array:
    return _tint(0.012 * noise(30, 1.5) + 0.005 * noise(31, 7) + 0.004 * noise(32, 50))


def paper() -> Array:
    return _tint(0.012 * noise(40, 2) + 0.008 * noise(41, 20, 6))


def cardboard() -> Array:
    flutes = np.sin(np.arange(SIDE, dtype=np.float32) * 2 * np.pi * 32 / SIDE)
    return _tint(0.016 * flutes + 0.022 * noise(50, 3, 1.3) + 0.01 * noise(51, 40), (0.9, 1.0, 1.15))


def brushed() -> Array:
    return _tint(0.025 * noise(60, 60, 1))


def peel() -> Array:
    freckles = np.clip(noise(70, 3, 2) + 0.4 * noise(71, 30) - 2.3, 0, 0.6)
    return _tint(0.6 * freckles + 0.02 * noise(72, 90, 7), (0.8, 1.15, 1.0))


def crust() -> Array:
    return _tint(0.025 * noise(80, 30) + 0.02 * noise(81, 3), (0.6, 1.1, 1.5))


def sesame() -> Array:
    random, seeds = np.random.RandomState(82), np.zeros((SIDE, SIDE), np.uint8)
    for row, column in np.ndindex(10, 10):
        x, y = (np.array([column, row]) + random.uniform(0.15, 0.85, 2)) * SIDE / 10
        cv2.ellipse(seeds, ((x, y), (8.0, 4.0), random.uniform(0, 180)), 255, -1, cv2.LINE_AA)
    return crust() + seeds[..., None] / 255 * np.array([0.2, 0.55, 0.95], np.float32)


def mince() -> Array:
    return _tint(0.13 * noise(90, 5) + 0.09 * noise(91, 14), (1.15, 1.0, 0.85))


def weave() -> Array:
    threads = np.sin(np.arange(SIDE, dtype=np.float32) * 2 * np.pi * 24 / SIDE)
    return _tint(0.06 * np.outer(threads, threads) + 0.04 * noise(100, 3) + 0.012 * noise(101, 24))


def granite() -> Array:
    side = BOARDS_SIDE
    drift = sum(
        weight * noise(110 + n, blob, side=side) for n, (blob, weight) in enumerate(((260, 1), (60, 0.3), (12, 0.07)))
    )
    veins = np.exp(-np.abs(drift) / 0.09) * (0.11 + 0.06 * noise(114, 90, side=side))
    return _tint(veins + 0.015 * drift + 0.035 * noise(115, 2.2, side=side) + 0.02 * noise(116, 7, side=side))


def scuffed() -> Array:
    """Draw a speckled worktop, with the scratches and the rings of cups that use has left."""
    side, random = BOARDS_SIDE, np.random.RandomState(120)
    marks = np.zeros((side, side), np.uint8)
    for start, way in zip(random.uniform(70, side - 70, (140, 2)), random.normal(0, 22, (140, 2)), strict=True):
        cv2.line(marks, start.astype(int), (start + way).astype(int), random.uniform(60, 255), 1, cv2.LINE_AA)
    for centre in random.randint(40, side - 40, (5, 2)):
        cv2.circle(marks, centre, 28, 140, 2, cv2.LINE_AA)
    worn = marks / np.float32(255) * np.clip(0.06 + 0.05 * noise(121, 18, side=side), 0, None)
    return _tint(worn + 0.022 * noise(122, 1.8, side=side) + 0.008 * noise(123, 70, side=side), (0.9, 1.0, 1.15))


def plaid() -> Array:
    """Draw a woven cloth with four by four checks."""
    within = np.arange(SIDE, dtype=np.float32) * 4 / SIDE % 1
    stripes = np.float32(0.09) * (within < 0.4) + np.float32(0.13) * (np.abs(within - 0.7) < 0.03)
    return _tint(
        np.add.outer(stripes, stripes) - 0.09 + 0.022 * (noise(130, 9, 1) + noise(131, 1, 9)), (1.1, 1.0, 0.85)
    )


def pores() -> Array:
    return _tint(0.2 * np.clip(noise(140, 3.5) - 0.5, 0, 1.5) + 0.03 * noise(141, 1.5), (0.85, 1.05, 1.2))
