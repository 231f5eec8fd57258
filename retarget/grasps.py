"""When a hand reaches for something, and for how long it holds it. Only the hand is looked at."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.signal import find_peaks

from retarget.hand import Hand
from wmbench.geometry import Array

DIP = 0.025  # m by which height and aperture together must fall before a touch, and rise after it
NEARLY_DOWN = 0.003  # m; a touch begins when the dip is this near its bottom
CLOSING = 0.015  # m; fingers that came this much nearer together have closed on something
OPENING = 0.015  # m beyond the aperture at the grasp, which lets go
SET_DOWN = 0.04  # m of descent, after which a smaller opening lets go
OPENING_WHEN_DOWN = 0.008  # m
ONSET = 0.003  # m of opening that is still noise
BESIDE = 0.05  # m; a hand that opens this near to where it set something down has left it there
RESTING = 4.0  # paces for which a hand that stays down to the end must have been there


@dataclass(frozen=True)
class Grasp:
    """From frame `start` until just before `end`, the fingers squeeze whatever is between them."""

    start: int
    end: int


def touches(hand: Hand) -> list[int]:
    """The frames at which the hand arrives somewhere: it is low, and its fingers are as closed as they get.

    Neither sign serves alone. Fingers close long before they press a button, and hardly at all around a cup.
    """
    level = hand.pinch[:, 2] + hand.aperture
    bottoms, found = find_peaks(-np.append(level, np.inf), prominence=DIP)
    frames = []
    for bottom, before in zip(bottoms, found["left_bases"], strict=True):
        arrival = before + int(np.argmax(level[before:] <= level[bottom] + NEARLY_DOWN))
        if level[bottom:].max() > level[bottom] + DIP or len(level) - arrival > RESTING * hand.pace:
            frames.append(int(arrival))
    return frames


def grasps(hand: Hand) -> list[Grasp]:
    """Each touch takes hold, unless the hand holds something already or proves to have been empty."""
    found: list[Grasp] = []
    frames, aperture = touches(hand), hand.aperture
    for start in frames:
        free_since = found[-1].end if found else 0
        if start <= free_since:
            continue
        later = [frame for frame in frames if frame > start]
        end = _release(hand, start, later)
        closed = aperture[free_since:start].max() - aperture[start] > CLOSING
        closes_later = bool(later) and later[0] < end and aperture[start] - aperture[later[0]] > CLOSING
        if closed or not closes_later:
            found.append(Grasp(start, end))
    return found


def _release(hand: Hand, start: int, later: list[int]) -> int:
    aperture, pinch = hand.aperture, hand.pinch
    limit = np.full(len(aperture), aperture[start] + OPENING)
    for before, touch in zip([start, *later], later, strict=False):
        if pinch[before:touch, 2].max() - pinch[touch, 2] > SET_DOWN:
            limit[touch:] = min(aperture[start] + OPENING, aperture[touch] + OPENING_WHEN_DOWN)
    opened = np.flatnonzero((aperture > limit)[start:])
    if not len(opened):
        return len(aperture)
    onset = _onset(aperture, start, start + int(opened[0]), hand.pace)
    last = max((touch for touch in later if touch < onset), default=None)
    if last is not None and np.linalg.norm(pinch[last:onset] - pinch[last], axis=1).max() < BESIDE:
        return last + int(np.argmin((pinch[:, 2] + aperture)[last:onset]))
    return onset


def _onset(aperture: Array, start: int, opened: int, pace: float) -> int:
    """The frame at which an opening that is plain at frame `opened` began."""
    held = aperture[max(start, opened - round(RESTING * pace) - 1) : opened + 1].min()
    return start + int(np.flatnonzero(aperture[start : opened + 1] <= held + ONSET)[-1]) + 1
