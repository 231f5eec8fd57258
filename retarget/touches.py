"""When a hand arrives somewhere, and whether it comes to grasp or to push. Only the hand is looked at."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy.signal import find_peaks

from retarget.hand import Hand
from retarget.keypoints import MIDDLE, THUMB

DIP = 0.025  # m by which height and aperture together must fall before a touch, and rise after it
NEARLY_DOWN = 0.003  # m; a touch begins when the dip is this near its bottom
RESTING = 4.0  # paces for which a hand that stays down to the end must have been there
CLOSING = 0.015  # m; fingers that came this much nearer together have closed on something
POINTING = 0.035  # m by which the index is lower than the thumb
POINTING_ALONE = (0.02, 0.04)  # m by which it is lower than the thumb and than the middle finger, if that is curled
SWEEP = 0.04  # m along the closing axis, index first; that would push away what a grasp was meant for
LONG_SWEEP = 0.08  # m; so long a one is a push even if the fingers close meanwhile
DOWN = 0.03  # m above a touch, within which a sweep stays
GOING_ON = (0.025, 0.2)  # m further in a sweep's direction, within this much travel after it


@dataclass(frozen=True)
class Touch:
    kind: Literal["grasp", "point", "sweep"]  # the last two are pushes with the index finger, and hold nothing
    frame: int
    down: range  # the frames around it in which the hand is about as low
    furthest: int  # the frame at which a sweep ends


def touches(hand: Hand) -> list[Touch]:
    """Where the hand is low, and its fingers are as closed as they get.

    Neither sign serves alone. Fingers close long before they press a button, and hardly at all around a cup.
    """
    level = hand.pinch[:, 2] + hand.aperture
    bottoms, _ = find_peaks(-np.append(level, np.inf), prominence=DIP)
    found = []
    for before, bottom in pairwise([0, *bottoms]):
        top = before + int(np.argmax(level[before:bottom]))
        frame = top + int(np.argmax(level[top:] <= level[bottom] + NEARLY_DOWN))
        # A video that ends while the hand is still on its way shows no touch.
        if level[bottom:].max() > level[bottom] + DIP or len(level) - frame > RESTING * hand.pace:
            found.append(_touch(hand, int(frame)))
    return found


def _down(hand: Hand, frame: int) -> range:
    high = np.flatnonzero(hand.pinch[:, 2] > hand.pinch[frame, 2] + DOWN)
    return range(high[high < frame].max(initial=-1) + 1, high[high > frame].min(initial=len(hand.points)))


def _touch(hand: Hand, frame: int) -> Touch:
    down = _down(hand, frame)
    leads = hand.points[frame, [THUMB[-1], MIDDLE[-1]], 2] - hand.index[frame, 2]
    if leads[0] > POINTING or (leads > POINTING_ALONE).all():
        return Touch("point", frame, down, frame)
    along = hand.pinch @ hand.heading(frame)
    swept = along[down] - np.minimum.accumulate(along[down])
    furthest = down[int(np.argmax(swept))]
    # A grasp shows itself by closing while the hand is down, or by going on in the same direction through the air.
    closes = (np.maximum.accumulate(hand.aperture[down]) - hand.aperture[down]).max() > CLOSING
    ahead = (np.arange(len(along)) >= furthest) & (hand.travel_from(furthest, furthest) < GOING_ON[1])
    if swept.max() > (LONG_SWEEP if closes else SWEEP) and along[ahead].max() - along[furthest] < GOING_ON[0]:
        return Touch("sweep", frame, down, furthest)
    return Touch("grasp", frame, down, frame)
