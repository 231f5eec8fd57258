"""The outline of the Franka's hand, for planning around it."""

from __future__ import annotations

from itertools import product

import numpy as np

from wmbench.core.geometry import Array

FINGER_TIP = 0.009  # m from the tool centre to the end of the fingers
# The gripper's outline in the tool's frame, in m: a finger's thickness at each z, and the places of the body's balls.
_FINGER = ((FINGER_TIP, 0.009), (-0.005, 0.013), (-0.02, 0.02), (-0.035, 0.026))
_FINGER_HALF_WIDTH, _BODY_HALF, _BODY_Z = 0.01, (0.022, 0.094), (-0.046, -0.065, -0.085)
_BODY_BALL = 0.01  # m; the balls overlap, so that no thin wall passes between them


def gripper_outline(opening: float) -> tuple[Array, Array]:
    """Return centres (N, 3) and radii (N,) of points on the fingers and balls in the body, in the tool's frame."""
    sides, (depth, width) = (-1, 1), _BODY_HALF
    fingers = [
        (x * _FINGER_HALF_WIDTH, side * (opening / 2 + share * thickness), z)
        for (z, thickness), side, share, x in product(_FINGER, sides, (0, 0.5, 1), sides)
    ]
    body = list(product((-depth, 0, depth), np.linspace(-width, width, 13), _BODY_Z))
    return np.array([*fingers, *body]), np.repeat([0.0, _BODY_BALL], [len(fingers), len(body)])
