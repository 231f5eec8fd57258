from itertools import product

import numpy as np
import pytest

from idm.evaluate import event_errors
from idm.gripper import commands, likeliest_states

OPEN, SHUT = np.eye(9)[[8, 0]]


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ("8880888", "8888888"),
        ("8833338", "8800008"),
        ("88333388", "88000088"),
        ("883333????", "8800000000"),
        ("880000???888", "880000000888"),
        ("8854000004588", "8854000004588"),
        ("8833220002233388", "8800000000000088"),
        ("8800000045", "8800000000"),
        ("8833335555", "8800005555"),
        ("8800002222", "8800000000"),
        ("8800003333", "8800003333"),
        ("8800444000", "8800000000"),
        ("8833335555333388", "8800005555000088"),
        ("8833336666333388", "8800008888000088"),
        ("88333355550000000000000", "88000055550000000000000"),
        ("8822255552225555222", "8800055550005555000"),
        ("8833335555???", "8800005555888"),
        ("8833334444433", "8800000000000"),
        ("8800003333300", "8800000000000"),
    ],
)
def test_commands_follow_the_fingers_but_not_flickers_or_gaps(seen, expected):
    """Each character is a frame's opening in centimetres; `?` is out of view."""
    probabilities = np.eye(9)[[int(centimetres) for centimetres in seen.replace("?", "8")]]
    in_view = np.array([letter != "?" for letter in seen])
    targets = commands(probabilities, in_view, speed=np.zeros(len(seen)), start_opening=0.08)
    assert "".join(str(round(100 * target)) for target in targets) == expected


def test_doubtful_frames_do_not_close_the_hand_early():
    probabilities = np.array([OPEN] * 3 + [0.75 * SHUT + 0.25 * OPEN] * 20 + [SHUT] * 3)
    assert commands(probabilities, np.ones(26, bool), np.zeros(26), 0.08).tolist() == [0.08] * 23 + [0] * 3


@pytest.mark.parametrize(("at_rest", "closes_at"), [((OPEN + SHUT) / 2, 5), (OPEN, 7)])
def test_the_hand_closes_before_it_lifts_only_if_the_fingers_were_in_doubt(at_rest, closes_at):
    probabilities = np.array([OPEN] * 3 + [at_rest] * 4 + [SHUT] * 3)
    speed = np.array([0.2] * 3 + [0] * 3 + [0.2] * 4)
    assert np.argmin(commands(probabilities, np.ones(10, bool), speed, 0.08)) == closes_at


def test_a_hand_that_hesitates_near_the_squeezing_width_stays_clear_of_what_it_straddles():
    unsure, holding = (0.7 * np.eye(9)[centimetres] + 0.3 * np.eye(9)[centimetres + 1] for centimetres in (5, 3))
    probabilities = np.array([OPEN] * 3 + [unsure] * 8 + [np.eye(9)[6]] * 8 + [holding] * 20)
    assert commands(probabilities, np.ones(39, bool), np.zeros(39), 0.08).tolist() == [0.08] * 19 + [0] * 20


def test_a_grasp_that_was_hidden_at_first_is_not_let_go_when_it_is_seen_clearly():
    hidden = np.array([0.5, 0.1, 0.1, 0.1, 0.15, 0.05, 0, 0, 0])
    probabilities = np.array([OPEN] * 3 + [hidden] * 8 + [np.eye(9)[4]] * 8 + [hidden] * 4)
    assert commands(probabilities, np.ones(23, bool), np.zeros(23), 0.08).tolist() == [0.08] * 3 + [0] * 20


def test_a_last_frame_that_is_only_likely_open_is_no_release():
    probabilities = np.array([OPEN] * 2 + [SHUT] * 5 + [0.98 * OPEN + 0.02 * SHUT])
    assert commands(probabilities, np.ones(8, bool), np.zeros(8), 0.08)[-1] == 0


@pytest.mark.parametrize("seed", range(10))
def test_the_states_are_the_best_of_all_possible(seed):
    rng = np.random.default_rng(seed)
    evidence, costs = rng.normal(0, 4, 8), rng.uniform(2, 6, 8)
    best = max(product([0, 1], repeat=8), key=lambda s: s @ evidence - costs @ np.abs(np.diff([0, *s])))
    assert likeliest_states(evidence, costs, at_start=False).tolist() == list(best)


def test_event_errors_tell_late_from_missed():
    logged = np.array([0, 0, 1, 1, 1, 0, 0], bool)
    assert event_errors(np.array([0, 1, 1, 1, 1, 1, 0], bool), logged) == [-1, 1]
    assert event_errors(np.array([0, 0, 1, 1, 1, 1, 1], bool), logged) is None


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ([80, 80, 66, 66, 67, 66, 80], [80, 80, 51, 51, 51, 51, 80]),
        ([80, 80, 58, 58, 59, 58, 80], [80, 80, 43, 43, 43, 43, 80]),
        ([80, 80, 54, 55, 54, 54, 80], [80, 80, 39, 39, 39, 39, 80]),
        ([80, 66, 66, 66, 78, 66, 66, 66, 80], [80, *[51] * 7, 80]),
        ([80, 58, 58, 58, 58, 80, 80, 10, 10, 10], [80, 43, 43, 43, 43, 80, 80, 0, 0, 0]),
        ([80, 66, 66, 66, 66, None, None], [80, 51, 51, 51, 51, 51, 51]),
        ([80, 66, None, None, None, 80], [80] * 6),
        ([80, 66, 66, 80, 80], [80] * 5),
        ([80, 74, 74, 74, 74, 74], [80] * 6),
        ([80, 66, 66, 66, 66, 30, 30, 30], [80] * 5 + [0] * 3),
    ],
)
def test_fingers_that_plainly_stop_on_a_wide_object_press_on_it(seen, expected):
    """The widths are in millimetres, and None is out of view."""
    widths = np.array([width or 80 for width in seen])
    probabilities = np.maximum(1 - np.abs(widths[:, None] / 10 - np.arange(9)), 0)
    in_view = np.array([width is not None for width in seen])
    assert 1000 * commands(probabilities, in_view, np.zeros(len(seen)), 0.08) == pytest.approx(expected)


def test_fingers_that_are_plainly_not_open_squeeze_though_their_width_is_in_doubt():
    hidden = np.array([0.1, 0.1, 0.1, 0.1, 0.1, 0.15, 0.15, 0.19, 0.01])
    probabilities = np.array([OPEN] * 3 + [hidden] * 6 + [OPEN] * 3)
    assert commands(probabilities, np.ones(12, bool), np.zeros(12), 0.08).tolist() == [0.08] * 3 + [0] * 6 + [0.08] * 3


@pytest.mark.parametrize(("end_on", "closes_at"), [(0.0, 3), (1.0, 7)])
def test_fingers_that_hide_each_other_on_the_way_are_not_shut_before_the_hand_arrives(end_on, closes_at):
    probabilities = np.array([OPEN] * 3 + [0.9 * SHUT + 0.1 * OPEN] * 4 + [SHUT] * 5)
    speed = np.array([0.2] * 7 + [0] * 5)
    assert np.argmin(commands(probabilities, np.ones(12, bool), speed, 0.08, end_on=end_on)) == closes_at


def test_a_wide_grip_is_kept_if_the_fingers_likely_open_before_they_shut_for_a_push():
    wide, likely_open = np.eye(9)[6], 0.85 * OPEN + 0.15 * np.eye(9)[7]
    probabilities = np.array([OPEN] * 2 + [wide] * 5 + [likely_open] * 3 + [SHUT] * 6)
    targets = commands(probabilities, np.ones(16, bool), np.zeros(16), 0.08)
    assert targets == pytest.approx([0.08] * 2 + [0.045] * 5 + [0.08] * 3 + [0] * 6)
