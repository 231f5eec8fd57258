"""A hand of 21 keypoints that stands where the true gripper is, and the noise that a tracker would add."""

from pathlib import Path

import numpy as np
from numpy.random import Generator

from retarget.keypoints import BONES, FINGERS, INDEX, THUMB, WRIST
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert, rotation_about_z, rotation_from_vector

PIXEL_NOISE = 1.5  # px
POINT_NOISE = 0.003  # m
FLESH = 0.014  # m by which the fingertips' keypoints are further apart than their skin

# m, around the pinch of a hand that reaches in from the picture's left: x away from the camera, y to the left, z up.
_THUMB = np.array([[0, 8, 6.5], [0, 5, 4.5], [0, 2.3, 2], [0, 0, 0]])
_INDEX = np.array([[0, 1.5, 8], [0, -1.5, 5], [0, -1.2, 2], [0, 0, 0]])
_SHAPE = 0.0096 * np.concatenate([[[2, 11, 9.5]], _THUMB, *(np.add(_INDEX, (1.7 * n, 0, 0.2 * n)) for n in range(4))])


def _bent(shape: Array, finger: tuple[int, ...], angle: float) -> Array:
    """With a finger turned about its base, which keeps the lengths of its bones."""
    shape, base = shape.copy(), shape[finger[0]]
    shape[list(finger)] = base + (shape[list(finger)] - base) @ rotation_from_vector([angle, 0, 0]).T
    return shape


def _opened(angle: float) -> Array:
    shape = _bent(_SHAPE, THUMB, 0.45 * angle)
    for finger in FINGERS[1:]:
        shape = _bent(shape, finger, -0.7 * angle)
    gap = shape[THUMB[-1]] - shape[INDEX[-1]]
    level = rotation_from_vector([-np.arctan2(gap[2], gap[1]) if angle else 0, 0, 0])
    return (shape - (shape[THUMB[-1]] + shape[INDEX[-1]]) / 2) @ level.T


_POSES = np.array([_opened(angle) for angle in np.linspace(0.02, 1.4, 400)])
_APERTURES = np.linalg.norm(_POSES[:, THUMB[-1]] - _POSES[:, INDEX[-1]], axis=1)


def pinching(at: Array, opening: float, yaw: float, size: float, mirrored: bool) -> Array:
    """Keypoints (21, 3) with the tool's `opening` between thumb and index."""
    shape = size * _POSES[np.abs(size * _APERTURES - opening - FLESH).argmin()] * [1, -1 if mirrored else 1, 1]
    return at + shape @ rotation_about_z(yaw).T


def pointing(at: Array, size: float, tilt: float) -> Array:
    """Keypoints (21, 3) with the index's tip at the tool, and the thumb raised by a `tilt` of the hand."""
    shape = pinching(np.zeros(3), 0.05, 0.0, size, mirrored=False) @ rotation_from_vector([tilt, 0, 0]).T
    return at + shape - shape[INDEX[-1]]


def warped(points: Array, kind: str, strength: float, phase: float) -> Array:
    """A hand that no rigid bones fit, with the tips of thumb and index where they were."""
    out = points.copy()
    for number, (start, end) in enumerate(BONES):
        in_finger = start != WRIST
        change = {
            "grows": 1.1 * in_finger,
            "ripples": 0.65 * np.sin(phase + 2.4 * number),
            "bends": (0.5 + 0.4 * np.sin(phase)) * (1.4 if end > INDEX[-1] and in_finger else -0.6 * (not in_finger)),
        }[kind]
        curl = rotation_from_vector([0, -0.9 * strength * (kind == "bends" and in_finger and end > INDEX[-1]), 0])
        out[end] = out[start] + (1 + strength * change) * curl @ (points[end] - points[start])
    tips = [THUMB[-1], INDEX[-1]]
    out += (points[tips] - out[tips]).mean(axis=0)
    for finger in (THUMB, INDEX):
        out[list(finger)] += np.linspace(0, 1, len(finger))[:, None] * (points[finger[-1]] - out[finger[-1]])
    return out


def write_tracked(path: Path, hands: Array, cameras: list[Camera], rng: Generator) -> None:
    """A keypoint file of world `hands` (T, N, 21, 3), each frame as its own camera sees it. Unseen hands are NaN."""
    pixels = np.array([camera.project(points) for camera, points in zip(cameras, hands, strict=True)])
    points = apply(invert(np.array([camera.world_from_camera for camera in cameras]))[:, None, None], hands)
    pixels += rng.normal(0, PIXEL_NOISE, pixels.shape)
    points += rng.normal(0, POINT_NOISE, points.shape) - points[:, :, WRIST, None]
    np.savez(path, format_version=1, size=(cameras[0].width, cameras[0].height), pixels=pixels, points=points)
