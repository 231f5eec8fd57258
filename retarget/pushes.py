"""For a press or a push the gripper becomes one finger. In a push its wide body leans back, as a wrist does."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from retarget.grasps import Grasp
from retarget.hand import Hand
from retarget.smoothing import ease
from retarget.touches import Touch
from wmbench.geometry import Array

LEAN = np.radians(40)
BODY_CORNER = (0.1, 0.032)  # m from the tool centre, across and back, with room to spare; it must stay above the table
# m that the finger goes forward while it is down, between which a press becomes a push. A press stays upright: the
# corner of a leaning body is lower than the tip, and would press what the finger has passed over.
ADVANCE = (0.025, 0.045)
CHANGE = (0.35, 0.6)  # of the way from a push to a grasp, between which the finger is a gripper again
RUN_UP = 0.03  # m that the thick finger comes down behind the hand's
CATCH_UP = 0.05  # m of travel in which it joins the index's tip


def as_finger(hand: Hand, pushes: Sequence[Touch], held: Sequence[Grasp]) -> tuple[Array, Array, Array]:
    """How far (T,) the gripper is a finger, that finger's position (T, 3), and how far (T,) it leans; from 0 to 1."""
    if not pushes:
        return np.zeros(len(hand.points)), hand.pinch, np.zeros(len(hand.points))
    from_pushes = np.array([hand.travel_from(push.down[0], push.down[-1]) for push in pushes])
    from_grasp = np.min([hand.travel_from(grasp.start, grasp.end - 1) for grasp in held], axis=0, initial=np.inf)
    from_push = from_pushes.min(axis=0)
    share = (1 - ease(from_push / (from_push + from_grasp + 1e-9), *CHANGE)) * (from_grasp > 0)
    positions = np.array([_position(hand, push) for push in pushes])
    weights = 1 / (from_pushes + 1e-3) ** 2
    weights /= weights.sum(axis=0)
    leaning = ease(np.array([_advance(hand, push) for push in pushes]), *ADVANCE) @ weights
    return share, (weights[..., None] * positions).sum(axis=0), share * leaning


def lean(height: Array) -> Array:
    """The finger's angle from the vertical, with its tip at `height` above the table."""
    across, back = BODY_CORNER
    return np.minimum(LEAN, np.arctan2(back, across) + np.arcsin(np.clip(height / np.hypot(across, back), 0, 1)))


def _advance(hand: Hand, push: Touch) -> float:
    along = hand.index[push.down] @ hand.heading(push.frame)
    return float((along - np.minimum.accumulate(along)).max())


def _position(hand: Hand, push: Touch) -> Array:
    if push.kind == "point":
        return hand.index
    behind = hand.pinch - RUN_UP * hand.heading(push.frame)
    return hand.index + ease(hand.travel_from(push.furthest, push.furthest), 0, CATCH_UP)[:, None] * (
        behind - hand.index
    )
