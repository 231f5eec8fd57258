"""The points on the arm that the networks find.

They are spread over the links' surfaces: joint centres alone leave each link free to spin about its axis.

The hand looks the same after half a turn, so its points cannot be named by the hand's own left and right. They are
named as the camera sees them, and twice: from the near end, and from the left end. Either naming is ambiguous in some
poses, but never both at once.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from idm import gravity
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, cross
from wmbench.core.robot.franka import MAX_OPENING, TOOL_OFFSET
from wmbench.core.robot.kinematics import HAND, arm, attached_points

_ON_LINKS = (
    (1, (0.0, -0.12, 0.0)),
    (1, (0.0, 0.12, 0.0)),
    (2, (0.0, -0.18, 0.0)),
    (3, (0.0, 0.0, -0.1)),
    (3, (0.0825, 0.11, 0.0)),
    (3, (0.0825, -0.11, 0.0)),
    (4, (0.0, 0.0, 0.0)),
    (4, (-0.0825, 0.12, 0.0)),
    (5, (0.0, 0.0, -0.22)),
    (5, (0.0, 0.08, -0.13)),
    (5, (0.0, 0.125, 0.0)),
    (5, (0.0, 0.0, 0.0)),
    (6, (0.0, 0.0, -0.045)),
    (6, (0.088, 0.075, 0.0)),
    (6, (0.088, 0.0, 0.0)),
    (7, (0.0, 0.0, 0.06)),
    (HAND, (0.0, 0.0, 0.0)),
    (HAND, (0.0, 0.0, TOOL_OFFSET)),
)
# Four lower corners, two upper ends, and the two finger tips of a closed hand.
_ON_HAND = np.array(
    [
        (0.018, 0.095, 0.06),
        (-0.018, 0.095, 0.06),
        (0.018, -0.095, 0.06),
        (-0.018, -0.095, 0.06),
        (0.0, 0.09, 0.005),
        (0.0, -0.09, 0.005),
        (0.0, 0.008, 0.105),
        (0.0, -0.008, 0.105),
    ]
)
_SPREAD = np.array([(0.0, 0.0, 0.0)] * 6 + [(0.0, 0.5, 0.0), (0.0, -0.5, 0.0)])  # movement for each metre of opening

LINKS = np.array([link for link, _ in _ON_LINKS] + [HAND] * 2 * len(_ON_HAND))
COUNT = len(LINKS)
FINGERS = np.concatenate([np.zeros(len(_ON_LINKS), bool), *[_SPREAD.any(axis=1)] * 2])
_SPINE = (2, 3, 6, 7, 8, 11, 14, 15, 16, 17)  # those on the links' middle lines, from the shoulder to the tool
BONES = np.stack([_SPINE[:-1], _SPINE[1:]], axis=1)

OPENINGS = np.linspace(0, MAX_OPENING, 9)  # m; the networks give a probability for each
_ALONG_FINGER = ((0.008, 0.002), (0.014, -0.024))  # m outward from its pad and along the tool: its tip, and its root


@dataclass(frozen=True)
class Layout:
    """Where the keypoints are in some poses of the arm."""

    link_poses: Array  # (..., 9, 4, 4)
    points: Array  # (..., K, 3) in the base frame
    clarity: Array  # (..., K); from 0, where a point's name could as well be its twin's, to 1


def lay_out(joints: ArrayLike, opening: ArrayLike, camera: Camera, rolled: bool = False) -> Layout:
    """Place the keypoints for joints (..., 7) and openings (...), named as `camera`, in the base frame, sees them.

    With `rolled`, they are named as in a view that is rolled with a tipped hand.
    """
    poses = arm().link_poses(joints)
    batch = poses.shape[:-3]
    along_fingers, position = poses[..., HAND, :3, 1], poses[..., HAND, :3, 3]
    near = camera.position - position
    near /= np.linalg.norm(near, axis=-1, keepdims=True)
    left = cross(gravity.down(camera, poses[..., HAND, :, :]) if rolled else camera.rotation[:, 1], near)
    leans = np.stack([np.sum(along_fingers * direction, axis=-1) for direction in (near, left)], axis=-1)

    on_hand = _ON_HAND + np.broadcast_to(opening, batch)[..., None, None] * _SPREAD
    half_turn = np.where(leans[..., None] < 0, [-1.0, -1.0, 1.0], 1.0)  # (..., 2, 3)
    namings = (on_hand[..., None, :, :] * half_turn[..., None, :]).reshape(*batch, -1, 3)
    fixed = np.broadcast_to([offset for _, offset in _ON_LINKS], (*batch, len(_ON_LINKS), 3))
    clarity = np.concatenate([np.ones(fixed.shape[:-1]), np.repeat(np.abs(leans), len(_ON_HAND), axis=-1)], axis=-1)
    return Layout(poses, attached_points(poses, LINKS, np.concatenate([fixed, namings], axis=-2)), clarity)


def finger_probes(tool: Array, view: Camera) -> Array:
    """Project the near and the far finger's tip and root to pixels (openings, 4, 2), for each opening."""
    near = 1.0 if tool[:3, 1] @ (view.position - tool[:3, 3]) > 0 else -1.0
    points = [
        [(0.0, side * (opening / 2 + outward), along) for side in (near, -near) for outward, along in _ALONG_FINGER]
        for opening in OPENINGS
    ]
    return view.project(apply(tool, points)).astype(np.float32)
