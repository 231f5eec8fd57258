"""From the hand network's view of the fingers to the times at which the hand closes and opens."""

from __future__ import annotations

import numpy as np

from idm import keypoints
from idm.detect import Sightings
from idm.network import OPENING_BINS
from wmbench.geometry import Array
from wmbench.robot.franka import MAX_OPENING, SQUEEZING_BELOW

_BINS = np.linspace(0, MAX_OPENING, OPENING_BINS)
_SQUEEZING_SHARE = np.clip(0.5 + (SQUEEZING_BELOW - _BINS) / _BINS[1], 0, 1)  # of each bin

# Both are log odds. One frame alone can never switch the state, and two clear ones can at the end of a clip.
STRONGEST_EVIDENCE = 3.0
SWITCH_COST = 4.0


def expected_opening(hand: Sightings) -> Array:
    """Each frame's opening (T,) in metres."""
    return hand.opening @ _BINS


def squeezing(hand: Sightings, at_start: bool) -> Array:
    """Whether the hand is closed (T,). While its fingers are out of view, it stays as it was."""
    closed = np.clip(hand.opening @ _SQUEEZING_SHARE, 1e-6, 1 - 1e-6)
    evidence = np.clip(np.log(closed / (1 - closed)), -STRONGEST_EVIDENCE, STRONGEST_EVIDENCE)
    return likeliest_states(evidence * np.isfinite(hand.spread[:, keypoints.FINGERS]).any(axis=1), at_start)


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
