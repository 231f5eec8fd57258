"""From the finger network's probabilities to gripper commands."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from idm.keypoints import OPENINGS
from wmbench.geometry import Array
from wmbench.robot.franka import MAX_OPENING, SQUEEZING_BELOW

_SQUEEZING_SHARE = np.clip(0.5 + (SQUEEZING_BELOW - OPENINGS) / OPENINGS[1], 0, 1)  # of each opening's probability

# Both are log odds. One frame alone can never switch the state, and two clear ones can at the end of a clip.
STRONGEST_EVIDENCE = 3.0
SWITCH_COST = 4.0
STILL_MOVING = 0.01  # m wider than where the fingers come to rest; nearer than this is within the network's error


def commands(probabilities: Array, in_view: Array, start_opening: float) -> Array:
    """Gripper targets (T,), from each frame's probabilities (T, openings).

    The hand is either open or squeezing. Between the two, the fingers move as the video shows. While they are not
    `in_view` (T,), the hand stays as it was.
    """
    closed = np.clip(probabilities @ _SQUEEZING_SHARE, 1e-6, 1 - 1e-6)
    evidence = np.clip(np.log(closed / (1 - closed)), -STRONGEST_EVIDENCE, STRONGEST_EVIDENCE) * in_view
    squeezing = likeliest_states(evidence, at_start=start_opening < SQUEEZING_BELOW)
    # The opening, given that the hand is not open.
    seen = (probabilities * _SQUEEZING_SHARE) @ OPENINGS / closed * in_view
    targets = np.where(squeezing, 0.0, MAX_OPENING)
    for start, end in pairwise([0, *np.flatnonzero(np.diff(squeezing)) + 1, len(squeezing)]):
        if squeezing[start]:
            wide = seen[start:end] > np.median(seen[start:end]) + STILL_MOVING
            closing = np.logical_and.accumulate(wide)
            opening = np.logical_and.accumulate(wide[::-1])[::-1] & (end < len(squeezing))
            targets[start:end] = np.where(closing | opening, seen[start:end], 0.0)
    return targets


def likeliest_states(evidence: Array, at_start: bool) -> Array:
    """Two-state Viterbi over log odds (T,) for `True`. Of equally likely paths, it takes the one that switches last."""
    score = np.where([not at_start, at_start], 0.0, -np.inf)
    switched = np.zeros((len(evidence), 2), bool)
    for index, odds in enumerate(evidence):
        by_switching = score[::-1] - SWITCH_COST
        switched[index] = by_switching >= score - 1e-9
        score = np.maximum(score, by_switching) + np.array([0.0, odds])
    states, state = np.zeros(len(evidence), bool), bool(np.argmax(score))
    for index in reversed(range(len(evidence))):
        states[index] = state
        state ^= bool(switched[index, int(state)])
    return states
