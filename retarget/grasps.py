"""For how long a hand holds what it has touched. Only the hand is looked at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from retarget.hand import Hand
from retarget.touches import CLOSING, RESTING, Touch

OPENING = 0.015  # m beyond the aperture at the grasp, which lets go
SET_DOWN = 0.04  # m of descent, after which a smaller opening lets go
OPENING_WHEN_DOWN = 0.008  # m
ONSET = 0.003  # m of opening that is still noise
BESIDE = 0.05  # m; a hand that begins to open this near to its last touch has left the object there


@dataclass(frozen=True)
class Grasp:
    """From frame `start` until just before `end`, the fingers squeeze whatever is between them."""

    start: int
    end: int


def grasps(hand: Hand, touches: Sequence[Touch]) -> list[Grasp]:
    """Each touch takes hold, unless it is a push, or the hand holds something already or proves to be empty."""
    found: list[Grasp] = []
    aperture = hand.aperture
    for touch in touches:
        start, free_since = touch.frame, found[-1].end if found else 0
        if touch.kind != "grasp" or start <= free_since:
            continue
        later = [other.frame for other in touches if other.frame > start]
        end = _release(hand, start, later)
        closed = aperture[free_since:start].max() - aperture[start] > CLOSING
        closes_later = bool(later) and later[0] < end and aperture[start] - aperture[later[0]] > CLOSING
        if closed or not closes_later:
            found.append(Grasp(start, end))
    return found


def _release(hand: Hand, start: int, later: list[int]) -> int:
    aperture, pinch = hand.aperture, hand.pinch
    limit, set_down = np.full(len(aperture), aperture[start] + OPENING), np.full(len(aperture), np.inf)
    for before, touch in zip([start, *later], later, strict=False):
        if pinch[before:touch, 2].max() - pinch[touch, 2] > SET_DOWN:
            set_down[touch:] = aperture[touch]
    beyond = np.flatnonzero((aperture > np.minimum(limit, set_down + OPENING_WHEN_DOWN))[start:])
    if not len(beyond):
        return len(aperture)
    opened = start + int(beyond[0])
    lately = aperture[max(start, opened - round(RESTING * hand.pace) - 1) : opened].min()
    onset = start + int(np.flatnonzero(aperture[start:opened] <= min(lately, set_down[opened]) + ONSET)[-1]) + 1
    last = max((touch for touch in later if touch < onset), default=None)
    if last is not None and np.linalg.norm(pinch[last:onset] - pinch[last], axis=1).max() < BESIDE:
        return last + int(np.argmin((pinch[:, 2] + aperture)[last:onset]))
    return onset
