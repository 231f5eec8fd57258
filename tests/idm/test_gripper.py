from itertools import product

import numpy as np
import pytest

from idm.evaluate import event_errors
from idm.gripper import STRONGEST_EVIDENCE, SWITCH_COST, likeliest_states


def states(text):
    evidence = [{"c": STRONGEST_EVIDENCE, "o": -STRONGEST_EVIDENCE, "?": 0.0}[letter] for letter in text]
    return "".join("c" if closed else "o" for closed in likeliest_states(np.array(evidence), at_start=False))


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ("ooocooo", "ooooooo"),
        ("ooccccco", "oocccccc"),
        ("oocccccoo", "oocccccoo"),
        ("oocccc????", "oocccccccc"),
        ("oocccc???ooo", "oocccccccooo"),
    ],
)
def test_flickers_are_ignored_and_hidden_fingers_stay_as_they_were(seen, expected):
    assert states(seen) == expected


@pytest.mark.parametrize("seed", range(10))
def test_the_states_are_the_best_of_all_possible(seed):
    evidence = np.random.default_rng(seed).normal(0, 4, 8)
    best = max(product([0, 1], repeat=8), key=lambda s: s @ evidence - SWITCH_COST * np.abs(np.diff([0, *s])).sum())
    assert likeliest_states(evidence, at_start=False).tolist() == list(best)


def test_event_errors_tell_late_from_missed():
    logged = np.array([0, 0, 1, 1, 1, 0, 0], bool)
    assert event_errors(np.array([0, 1, 1, 1, 1, 1, 0], bool), logged) == [-1, 1]
    assert event_errors(np.array([0, 0, 1, 1, 1, 1, 1], bool), logged) is None
