"""For how long a hand holds what it has touched. Only the hand is looked at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from retarget.hand import Hand
from retarget.touches import CLOSING, RESTING, Touch

OPENING = 0.015  # m beyond the aperture at the grasp, which lets go
WIDE_OPENING = 0.028  # m beyond the narrowest since, which lets go too; hidden fingers wander by less
SETTLING = 0.04  # m of travel after a touch, in which the fingers may still be closing
SAME_SPOT = 0.015  # m from a release, within which closing again is a second try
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
    aperture, starts = hand.aperture, [touch.frame for touch in touches if touch.kind == "grasp"]
    while starts:
        start, free_since = starts.pop(0), found[-1].end if found else 0
        if start <= free_since:
            continue
        later = [other.frame for other in touches if other.frame > start]
        grip = _grip(hand, start, later[0] if later else len(aperture))
        end = _release(hand, start, later)
        closed = aperture[free_since:start].max() - grip > CLOSING
        closes_later = bool(later) and later[0] < end and grip - aperture[later[0]] > CLOSING
        if closed or not closes_later:
            found.append(Grasp(start, end))
            starts = sorted([*starts, *_second_try(hand, end)])
    return found


def _grip(hand: Hand, start: int, until: int) -> float:
    """The aperture of a grasp: that at its `start`, or less if the fingers go on closing as they lift."""
    rising = slice(start, start + int(np.argmax(hand.pinch[start:until, 2])) + 1)
    return float(hand.aperture[rising][hand.travel_from(start, start)[rising] <= SETTLING].min())


def _second_try(hand: Hand, end: int) -> list[int]:
    """The frame, if any, at which fingers that let go at frame `end` have closed again on the same spot."""
    if end == len(hand.points):
        return []
    near = np.logical_and.accumulate(np.linalg.norm(hand.pinch[end:] - hand.pinch[end], axis=1) < SAME_SPOT)
    aperture = hand.aperture[end:][near]
    closing = np.maximum.accumulate(aperture) - aperture
    again = closing.max() > CLOSING and aperture[np.argmax(closing)] < aperture[0] + ONSET
    return [end + int(np.argmax(closing > closing.max() - ONSET))] if again else []


def _release(hand: Hand, start: int, later: list[int]) -> int:
    aperture, pinch = hand.aperture, hand.pinch
    limit, set_down = np.full(len(aperture), aperture[start] + OPENING), np.full(len(aperture), np.inf)
    limit[start:] = np.minimum(limit[start:], np.minimum.accumulate(aperture[start:]) + WIDE_OPENING)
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
