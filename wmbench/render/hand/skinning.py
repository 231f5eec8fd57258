"""The hand's skin and sleeve, posed where a gripper is."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, cross, invert, rotation_from_vector, rotation_with_z, transform
from wmbench.render.hand.poses import solve_posture
from wmbench.render.hand.rest_mesh import SLEEVE_PIECE, build_rest_mesh
from wmbench.render.hand.skeleton import SCULPTED, pose_bones
from wmbench.render.hand.skin_colour import BACK
from wmbench.render.hand.sleeve import COLOUR, lengthen_sleeve
from wmbench.render.mesh import Mesh, normalise
from wmbench.utils.schema import Colour

Side = Literal["left", "right"]  # of the picture, from which the arm comes

UP = np.array([0.0, 0.0, 1.0])
# The thumb may be either finger of the gripper. It is the one towards its arm's side and a little towards the camera.
THUMB_TO_INDEX = np.array([1.0, 0.35, 0.0])
ARM = np.array([0.92, -0.25, -0.34])  # the direction from elbow to wrist that the arm prefers
WRIST_BEND = np.radians(50)  # the most by which the forearm departs from the hand for that


@dataclass(frozen=True, eq=False)
class Stance:
    """How one hand and its arm are held throughout a film.

    The stage is a frame at the tool. Its x runs level from the arm's side, y towards the little finger, and z up. For a
    right hand it is a mirror, which makes a right hand of the sculpted left one.
    """

    axes: Array  # (3, 3) of the stage, as columns in the world
    thumb_to_index: float  # 1 along the tool's y axis, or -1 against it
    twist: float = 0.0  # rad, as in `posture`
    arm: Array = field(default_factory=ARM.copy)  # (3,) in the stage, the preferred direction from elbow to wrist
    elbow: Array = field(default_factory=UP.copy)  # (3,) in the stage, the way in which the upper arm bends off
    lean: float = 0.0  # rad by which the wrist is lowered, as far as that leaves the pads where they are
    longer: float = 0.0  # m by which the sleeve is drawn out


def hand_mesh(
    world_from_tool: Array,
    opening: float,
    pointing: float,
    side: Side,
    camera: Camera,
    start: Array | None = None,
    size: float = 1.0,
    longer: float = 0.0,
) -> Mesh:
    """Pose a left hand that comes from the left of the picture, or a right one from the right.

    It is `size` times an adult's, and its sleeve is drawn out `longer` metres.
    The tool's pose at the `start` of a film decides which finger is the thumb, so that the hand never flips over.
    """
    away = away_from(camera)
    axes = np.column_stack([cross(away, UP) * (1 if side == "left" else -1), away, UP])
    closing = level_closing(world_from_tool if start is None else start, axes)
    stance = Stance(axes, -1 if closing @ THUMB_TO_INDEX < 0 else 1, longer=longer)
    return posed_mesh(world_from_tool, opening, pointing, stance, size)


def repaint_hand(mesh: Mesh, skin: Colour, sleeve: Colour) -> Mesh:
    """Give a hand's skin and sleeve other colours. Its creases, nails and folds keep their shading."""
    gains = np.where(mesh.pieces[:, None] == SLEEVE_PIECE, np.divide(sleeve, COLOUR), np.divide(skin, BACK))
    return mesh.painted(np.minimum(mesh.colours * gains, 1))


def posed_mesh(world_from_tool: Array, opening: float, pointing: float, stance: Stance, size: float = 1.0) -> Mesh:
    """Pose a hand of `size` times an adult's, with the pads of thumb and index at the gripper's, as far as they open.

    As `pointing` goes to 1, the index alone is at the tool.
    """
    stage_from_hand, pose = _place_hand(world_from_tool, opening / size, pointing, stance)
    forearm, sleeve = _place_arm(stage_from_hand, stance)
    digits = stage_from_hand @ (pose_bones(pose) @ invert(pose_bones(SCULPTED))).reshape(-1, 4, 4)
    world_from_stage = transform(world_from_tool[:3, 3], size * stance.axes)
    moves = (world_from_stage @ np.concatenate([digits, [stage_from_hand, forearm, sleeve]]))[:, :3]
    rest, weights = build_rest_mesh()
    shape = lengthen_sleeve(rest.vertices, stance.longer / size) if stance.longer else rest.vertices
    blended = (weights @ moves.reshape(-1, 12).astype(np.float32)).reshape(-1, 3, 4)
    vertices, normals = (np.einsum("vij,vj->vi", blended[..., :3], v) for v in (shape, rest.normals))

    faces = rest.faces if np.linalg.det(stance.axes) > 0 else np.ascontiguousarray(rest.faces[:, ::-1])
    return replace(rest, vertices=vertices + blended[..., 3], faces=faces, normals=normalise(normals))


def away_from(camera: Camera) -> Array:
    """Return the level unit vector (3,) that points into the camera's picture."""
    away = cross(UP, camera.rotation[:, 0])
    return np.asarray(away / np.linalg.norm(away))


def level_closing(world_from_tool: Array, axes: Array) -> Array:
    """Return the tool's y axis (3,) in a stage, once the tool has been turned to point straight down."""
    return np.asarray(_turn_towards(axes.T @ -world_from_tool[:3, 2], UP, np.pi) @ axes.T @ world_from_tool[:3, 1])


def _place_hand(world_from_tool: Array, opening: float, pointing: float, stance: Stance) -> tuple[Array, Array]:
    """Return `stage_from_hand` and the pose, of a hand of an adult's size."""
    closing = stance.thumb_to_index * stance.axes.T @ world_from_tool[:3, 1]
    back = stance.axes.T @ -world_from_tool[:3, 2]
    grip = np.column_stack([closing, cross(back, closing), back])
    grip_from_hand, pose = solve_posture(opening, pointing, stance.twist)
    grip = _turn_towards(back, UP, pointing * np.arccos(np.clip(back[2], -1, 1))) @ grip  # a finger has its own slant
    pivot = (1 - pointing) * closing[1] * closing + [0, pointing / 2, 0]  # more would put the thumb into the table
    return transform(rotation=rotation_from_vector(-stance.lean * pivot) @ grip) @ grip_from_hand, pose


def _place_arm(stage_from_hand: Array, stance: Stance) -> tuple[Array, Array]:
    """Place the forearm, which twists with the hand, and the sleeve, which does not."""
    wrist, hand = stage_from_hand[:3, 3], stage_from_hand[:3, :3]
    wish = stance.arm / np.linalg.norm(stance.arm)
    apart = np.arccos(np.clip(hand[:, 0] @ wish, -1, 1))
    forearm = _turn_towards(hand[:, 0], wish, WRIST_BEND * np.tanh(0.8 * apart / WRIST_BEND)) @ hand
    return transform(wrist, forearm), transform(wrist, rotation_with_z(forearm[:, 0], stance.elbow)[:, [2, 0, 1]])


def _turn_towards(start: Array, goal: Array, most: float) -> Array:
    """Find the rotation that takes the unit vector `start` the shortest way to `goal`, by `most` at most."""
    axis = cross(start, goal)
    sine = float(np.linalg.norm(axis))
    return rotation_from_vector(axis / max(sine, 1e-12) * min(np.arctan2(sine, start @ goal), most))
