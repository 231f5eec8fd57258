from itertools import product

import numpy as np
import pytest

from idm.evaluate import event_errors
from idm.gripper import SWITCH_COST, commands, likeliest_states


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ("8880888", "8888888"),
        ("8833338", "8800000"),
        ("88333388", "88000088"),
        ("883333????", "8800000000"),
        ("880000???888", "880000000888"),
        ("8853000004588", "8853000004588"),
        ("8800000045", "8800000000"),
        ("8833335555", "8800005555"),
        ("8800002222", "8800000000"),
        ("8800444000", "8800000000"),
    ],
)
def test_commands_follow_the_fingers_but_not_flickers_or_gaps(seen, expected):
    """Each character is a frame's opening in centimetres; `?` is out of view."""
    probabilities = np.eye(9)[[int(centimetres) for centimetres in seen.replace("?", "8")]]
    targets = commands(probabilities, np.array([letter != "?" for letter in seen]), start_opening=0.08)
    assert "".join(str(round(100 * target)) for target in targets) == expected


def test_doubtful_frames_do_not_close_the_hand_early():
    opened, closed = np.eye(9)[[8, 0]]
    probabilities = np.array([opened] * 3 + [0.75 * closed + 0.25 * opened] * 20 + [closed] * 3)
    assert commands(probabilities, np.ones(26, bool), 0.08).tolist() == [0.08] * 23 + [0] * 3


@pytest.mark.parametrize("seed", range(10))
def test_the_states_are_the_best_of_all_possible(seed):
    evidence = np.random.default_rng(seed).normal(0, 4, 8)
    best = max(product([0, 1], repeat=8), key=lambda s: s @ evidence - SWITCH_COST * np.abs(np.diff([0, *s])).sum())
    assert likeliest_states(evidence, at_start=False).tolist() == list(best)


def test_event_errors_tell_late_from_missed():
    logged = np.array([0, 0, 1, 1, 1, 0, 0], bool)
    assert event_errors(np.array([0, 1, 1, 1, 1, 1, 0], bool), logged) == [-1, 1]
    assert event_errors(np.array([0, 0, 1, 1, 1, 1, 1], bool), logged) is None
