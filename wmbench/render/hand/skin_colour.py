"""The colours of the skin, as sRGB from 0 to 1 at each vertex of the sculpted hand."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array, apply, invert
from wmbench.render.hand import distance_field
from wmbench.render.hand.skeleton import LENGTHS, MM, RADII, SCULPTED, pose_bones

BACK, PALM, FLUSH = np.array([[0.80, 0.60, 0.49], [0.88, 0.67, 0.59], [0.80, 0.50, 0.44]])
CREASE, VEIN, HOLLOW = np.array([[0.60, 0.40, 0.33], [0.62, 0.55, 0.52], [0.50, 0.28, 0.23]])
NAIL, NAIL_EDGE = np.array([[0.90, 0.69, 0.65], [0.95, 0.86, 0.79]])
MOTTLE = 0.012  # of the colour


def paint_skin(vertices: Array, normals: Array, weights: Array) -> Array:
    """Colour the skin's vertices. `weights` (V, B) say how far each belongs to each bone."""
    frames = pose_bones(SCULPTED)
    upward = np.concatenate([frames[..., :3, 2].reshape(-1, 3), [[0, 0, 1]] * (weights.shape[1] - distance_field.PALM)])
    back = np.sum(normals * (weights @ upward), axis=1)
    colour = _mix(np.tile(BACK, (len(vertices), 1)), PALM, _smoothstep(-back, -0.1, 0.6))
    colour = _mix(
        colour,
        VEIN,
        0.3 * _trace_veins(vertices) * _smoothstep(back, 0.2, 0.7) * weights[:, distance_field.PALM :].sum(axis=1),
    )
    for digit, hand_from_bones in enumerate(frames):
        local = apply(invert(hand_from_bones)[:, None], vertices) / MM
        own = weights[:, 3 * digit : 3 * digit + 3].sum(axis=1)
        colour = _paint_nail(_paint_knuckles(colour, local, own, back), local[-1], own, digit)
    colour = _mix(colour, HOLLOW, 0.75 * _ambient_occlusion(vertices, normals))
    return np.clip(colour * (1 + MOTTLE * _noise(vertices, 9 * MM, 1)[:, None] * [0.7, 1.2, 1.3]), 0, 1)


def _paint_knuckles(colour: Array, local: Array, own: Array, back: Array) -> Array:
    """Flush and crease a digit. `local` (3, V, 3) are the vertices in its bones' frames, in millimetres."""
    for number, points in enumerate(local):
        knuckle = np.exp(-np.sum(((points - [0, 0, 10]) / 9) ** 2, axis=1))
        colour = _mix(colour, FLUSH, 0.55 * knuckle)
        if number:
            across = own * np.exp(-((points[:, 0] / 2.2) ** 2))
            colour = _mix(
                colour, CREASE, across * (0.3 * _smoothstep(back, 0.3, 0.8) + 0.6 * _smoothstep(-back, -0.2, 0.4))
            )
    return _mix(colour, FLUSH, 0.45 * own * _smoothstep(local[-1, :, 0], -8, 22))


def _paint_nail(colour: Array, points: Array, own: Array, digit: int) -> Array:
    length, radius = LENGTHS[digit, -1] / MM, RADII[digit, -1] / MM
    along, across = (points[:, 0] - length + 0.25 * radius) / radius, points[:, 1] / (0.8 * radius)
    outward, on_top = (along**4 + across**4) ** 0.25, own * _smoothstep(points[:, 2], 0, 2.5)
    colour = _mix(colour, CREASE, 0.4 * on_top * np.exp(-(((outward - 1.08) / 0.16) ** 2)))
    plate = on_top * _smoothstep(-outward, -1.05, -0.8)
    return _mix(_mix(colour, NAIL, plate), NAIL_EDGE, plate * _smoothstep(along, 0.5, 0.9))


def _trace_veins(vertices: Array) -> Array:
    return np.exp(-((_noise(vertices * [0.3, 1, 1], 45 * MM, 2) / 0.3) ** 2)) * _smoothstep(
        -vertices[:, 0], -0.075, -0.05
    )


def _ambient_occlusion(vertices: Array, normals: Array) -> Array:
    """Estimate the share (V,) of the light that the flesh nearby keeps out."""
    steps = MM * np.array([[4.0], [9.0], [18.0]])
    probes = vertices + steps[..., None] * normals
    return np.clip(1 - distance_field.signed_distance(*np.moveaxis(probes, -1, 0)) / steps - 0.06, 0, 1).mean(axis=0)


def _noise(points: Array, wavelength: float, seed: int) -> Array:
    """Sample smooth noise, with a standard deviation of about 1."""
    rng = np.random.default_rng(seed)
    waves = rng.normal(0, 2 * np.pi / wavelength / np.sqrt(3), (3, 18))
    return np.asarray(np.sin(points @ waves + rng.uniform(0, 2 * np.pi, 18)).sum(axis=1) / 3)


def _smoothstep(value: Array, start: float, end: float) -> Array:
    return np.asarray((1 - np.cos(np.pi * np.clip((value - start) / (end - start), 0, 1))) / 2)


def _mix(colour: Array, other: Array, share: Array) -> Array:
    return np.asarray(colour + share[:, None] * (other - colour))
