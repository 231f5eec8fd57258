"""The bones of an adult's left hand.

The hand's frame is at the wrist: x towards the knuckles, y towards the little finger, z out of the back of the hand.
A bone's own frame is at the joint that moves it: x along the bone, z on the side of the nail.
"""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array, apply, rotation_from_vector, transform

MM = 0.00106  # m; the lengths here are those of a middling hand, and this one is a little larger
THUMB, INDEX = 0, 1  # of the five digits
# For each digit, from the thumb to the little finger. The last bone ends in the middle of the fingertip's flesh.
BASES = MM * np.array([[20, -19, -9], [86, -25, 1], [89, -3, 4], [84, 17, 1], [76, 34, -5]])
LENGTHS = MM * np.array([[45, 34, 23], [45, 26, 18], [49, 29, 19], [46, 27, 19], [36, 21, 17]])
RADII = MM * np.array(  # of the flesh at the three joints and at the tip
    [
        [15.5, 12.4, 10.6, 8.3],
        [11.6, 9.7, 8.2, 7.0],
        [11.6, 9.8, 8.3, 7.1],
        [10.8, 9.2, 7.8, 6.7],
        [10.0, 8.2, 7.1, 6.2],
    ]
)
_THUMB_AT_REST = rotation_from_vector([0, 0, -0.55]) @ rotation_from_vector([0, 0.55, 0])
_FACING = np.array([_THUMB_AT_REST @ rotation_from_vector([1.45, 0, 0]), *[np.eye(3)] * 4])

# A pose is (5, 4) angles: for each digit its spread towards the little finger, then the bend of its three joints.
SCULPTED = np.radians([[0, -5, 12, 12], [-10, 22, 25, 12], [0, 22, 25, 12], [10, 22, 25, 12], [23, 22, 25, 12]])


def pose_bones(pose: Array) -> Array:
    """Compute each `hand_from_bone` (5, 3, 4, 4) of a pose."""
    bends = np.cumsum(pose[:, 1:], axis=1)
    spread = _FACING @ rotation_from_vector(pose[:, :1] * [0, 0, 1])
    rotations = spread[:, None] @ rotation_from_vector(bends[..., None] * [0, 1, 0])
    spans = rotations[..., 0] * LENGTHS[..., None]
    return transform(BASES[:, None] + np.cumsum(spans, axis=1) - spans, rotations)


def locate_joints(pose: Array) -> Array:
    """Locate the three joints and the tip (5, 4, 3) of each digit."""
    frames = pose_bones(pose)
    tips = apply(frames[:, -1], LENGTHS[:, -1:] * [1, 0, 0])
    return np.concatenate([frames[..., :3, 3], tips[:, None]], axis=1)
