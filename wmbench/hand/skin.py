"""The hand's skin and sleeve, posed where a gripper is."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wmbench.camera import Camera
from wmbench.geometry import Array, cross, invert, rotation_from_vector, rotation_with_z, transform
from wmbench.hand.postures import posture
from wmbench.hand.sculpt import SLEEVE, sculpture
from wmbench.hand.skeleton import SCULPTED, bones

Side = Literal["left", "right"]  # of the picture, from which the arm comes

UP = np.array([0.0, 0.0, 1.0])
# The thumb may be either finger of the gripper. It is the one towards its arm's side and a little towards the camera.
THUMB_TO_INDEX = np.array([1.0, 0.35, 0.0])
ARM = np.array([0.92, -0.25, -0.34])  # the direction from elbow to wrist that the arm prefers
WRIST_BEND = np.radians(50)  # the most by which the forearm departs from the hand for that


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Array  # (V, 3) in the world
    normals: Array  # (V, 3)
    faces: Array  # (F, 3), counter-clockwise from outside
    colours: Array  # (V, 3) sRGB, from 0 to 1
    skin: Array  # (V,) 1 for skin and 0 for cloth


def hand_mesh(
    world_from_tool: Array, opening: float, pointing: float, side: Side, camera: Camera, start: Array | None = None
) -> Mesh:
    """The pads of thumb and index are at the gripper's. As `pointing` goes to 1, the index alone is at the tool.

    The tool's pose at the `start` of a film decides which finger is the thumb, so that the hand never flips over.
    """
    first = world_from_tool if start is None else start
    world_from_stage, stage_from_hand, pose = _placed(world_from_tool, first, opening, pointing, side, camera)
    forearm, sleeve = _arm(stage_from_hand)
    digits = stage_from_hand @ (bones(pose) @ invert(bones(SCULPTED))).reshape(-1, 4, 4)
    moves = (world_from_stage @ np.concatenate([digits, [stage_from_hand, forearm, sleeve]]))[:, :3]
    rest = sculpture()
    blended = (rest.weights @ moves.reshape(-1, 12).astype(np.float32)).reshape(-1, 3, 4)
    vertices, normals = (np.einsum("vij,vj->vi", blended[..., :3], v) for v in (rest.vertices, rest.normals))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    faces = rest.faces if side == "left" else np.ascontiguousarray(rest.faces[:, ::-1])
    return Mesh(vertices + blended[..., 3], normals, faces, rest.colours, 1 - rest.weights[:, SLEEVE])


def _placed(
    world_from_tool: Array, start: Array, opening: float, pointing: float, side: Side, camera: Camera
) -> tuple[Array, Array, Array]:
    """`world_from_stage`, `stage_from_hand` and the pose.

    The stage is at the tool. Its x runs across the picture away from the arm's side, y away from the camera, and z up,
    so that for the right side it is a mirror, which makes a right hand of the left one.
    """
    away = cross(UP, camera.rotation[:, 0])
    away /= np.linalg.norm(away)
    axes = np.column_stack([cross(away, UP) * (1 if side == "left" else -1), away, UP])
    closing, back = axes.T @ world_from_tool[:3, 1], axes.T @ -world_from_tool[:3, 2]
    if (_towards(axes.T @ -start[:3, 2], UP, np.pi) @ axes.T @ start[:3, 1]) @ THUMB_TO_INDEX < 0:
        closing = -closing
    grip = np.column_stack([closing, cross(back, closing), back])
    grip_from_hand, pose = posture(opening, pointing)
    grip = _towards(back, UP, pointing * np.arccos(np.clip(back[2], -1, 1))) @ grip  # a finger has its own slant
    return transform(world_from_tool[:3, 3], axes), transform(rotation=grip) @ grip_from_hand, pose


def _arm(stage_from_hand: Array) -> tuple[Array, Array]:
    """The forearm, which twists with the hand, and the sleeve, which keeps its elbow down."""
    wrist, hand = stage_from_hand[:3, 3], stage_from_hand[:3, :3]
    wish = ARM / np.linalg.norm(ARM)
    apart = np.arccos(np.clip(hand[:, 0] @ wish, -1, 1))
    forearm = _towards(hand[:, 0], wish, WRIST_BEND * np.tanh(0.8 * apart / WRIST_BEND)) @ hand
    return transform(wrist, forearm), transform(wrist, rotation_with_z(forearm[:, 0], UP)[:, [2, 0, 1]])


def _towards(start: Array, goal: Array, most: float) -> Array:
    """The rotation that takes the unit vector `start` the shortest way to `goal`, or by `most` along that way."""
    axis = cross(start, goal)
    sine = float(np.linalg.norm(axis))
    return rotation_from_vector(axis / max(sine, 1e-12) * min(np.arctan2(sine, start @ goal), most))
