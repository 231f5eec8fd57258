"""From the finger network's probabilities to gripper commands.

Widths here are those of the default robot. Another's are mapped onto them, so that both start to squeeze together.
"""

from __future__ import annotations

import numpy as np
from scipy.ndimage import binary_opening, median_filter
from scipy.special import logit

from idm.definition import OPENING_BINS
from wmbench.core.geometry import Array
from wmbench.core.robot.fingers import Gripper
from wmbench.core.robot.model import FRANKA
from wmbench.core.viterbi import viterbi

MAX_OPENING = FRANKA.gripper.max_opening
OPENINGS = np.linspace(0, MAX_OPENING, OPENING_BINS)
SQUEEZING_BELOW, LETTING_GO = FRANKA.gripper.squeezing_below, FRANKA.gripper.letting_go
_SQUEEZING_PART = np.clip(0.5 + (SQUEEZING_BELOW - OPENINGS) / OPENINGS[1], 0, 1)  # of each opening's probability

# These are log odds. Doubtful frames, in which an object hides the fingers, err together and must not add up.
# One frame alone cannot switch the state, unless it is very clear and nothing follows to contradict it.
UNCERTAIN = 1.5
STRONGEST_EVIDENCE = 3.0
SWITCH_COST = 4.0
# Hands mostly open and close at rest. That places a switch among doubtful frames, and hardly outweighs a clear one.
# It counts for more where one finger hides behind the other, since open ones are then often read as shut.
MOVING_COST, END_ON = (1.0, 8.0), (0.85, 0.95)
AT_REST, UNDER_WAY = 0.03, 0.13  # m/s of the tool

# Fingers that pinch a thin wall are often read as 30 mm apart. A squeeze is eased only where they are plainly wider.
PLAINLY_APART = 0.035  # m
LEFT_APART = 0.025  # m; the same for fingers that stay apart to the end, which those errors seldom do
STILL_MOVING = 0.01  # m wider than where the fingers come to rest; nearer than this is within the network's error
PLAIN_PROBABILITY = 0.9
PLAIN_FRAMES = 3  # for a hand that ends half open, since a false release would decide the verdict
REOPENED_FRAMES = 4  # for fingers that part and close again, which a flicker of the network resembles more
OPENED_FRAMES, OPENED_PROBABILITY = 2, 0.8  # for fingers that open fully between two grips
WIDTH_ERROR = 0.008  # m; a grip this little under `SQUEEZING_BELOW` may be read as either side of it


def commands(
    probabilities: Array,
    in_view: Array,
    speed: Array,
    start_opening: float,
    gripper: Gripper = FRANKA.gripper,
    end_on: Array | float = 0.0,
) -> Array:
    """Derive gripper targets (T,) from each frame's probabilities (T, openings) and the tool's `speed` (T,).

    The hand is either open or squeezing. Between the two, and where they part from what they hold without opening
    fully, the fingers move as the video shows. While they are not `in_view` (T,), the hand stays as it was.
    `start_opening` and the targets are metres of the robot's own `gripper`. `end_on` (T,) is the cosine between the
    line on which the fingers close and the line of sight, seen from above.
    """
    own, usual = (0, gripper.squeezing_below, gripper.max_opening), (0, SQUEEZING_BELOW, MAX_OPENING)
    bins = np.interp(np.linspace(0, gripper.max_opening, OPENING_BINS), own, usual)
    probabilities = probabilities @ np.maximum(1 - np.abs(bins[:, None] - OPENINGS) / OPENINGS[1], 0).round(9)
    costs = SWITCH_COST + np.interp(speed, (AT_REST, UNDER_WAY), (0, 1)) * np.interp(end_on, END_ON, MOVING_COST)
    evidence = _weigh(probabilities @ _SQUEEZING_PART) * in_view
    squeezing = likeliest_states(evidence, costs, at_start=start_opening < gripper.squeezing_below)
    targets, seen = np.full(len(squeezing), MAX_OPENING), probabilities * in_view[:, None]
    for frames in _stretches(squeezing):
        targets[frames] = _squeeze(seen[frames], opens_afterwards=frames.stop < len(squeezing))
    evidence = _weigh(1 - probabilities[:, -1]) * in_view
    opened = binary_opening(in_view & (probabilities[:, -1] > OPENED_PROBABILITY), np.ones(OPENED_FRAMES))
    for frames in _stretches(likeliest_states(evidence, costs, at_start=False) & ~opened):
        pressing = _press(probabilities[frames], in_view[frames], squeezing[frames])
        targets[frames] = np.where(squeezing[frames], targets[frames], pressing)
    return np.interp(targets, usual, own)


def _weigh(probability: Array) -> Array:
    """Turn each frame's `probability` (T,) of a state into evidence for it, which is none if it is doubtful."""
    odds = logit(probability.clip(1e-6, 1 - 1e-6))
    strongest = np.append(np.full(len(odds) - 1, STRONGEST_EVIDENCE), np.inf)
    return np.sign(odds) * np.clip(np.abs(odds) - UNCERTAIN, 0, strongest)


def _stretches(states: Array) -> list[slice]:
    """List the unbroken stretches in which `states` (T,) are true."""
    return [slice(*ends) for ends in np.flatnonzero(np.diff(states, prepend=False, append=False)).reshape(-1, 2)]


def _press(probabilities: Array, in_view: Array, squeezing: Array) -> Array:
    """Find the targets of fingers that are plainly not open, for the frames in which they are not plainly `squeezing`.

    They have stopped on something wide, or hide behind it. They press on by `LETTING_GO`, which holds it and leaves
    alone anything much narrower. Fingers that hesitate on their way to a narrower grip count as open.
    """
    if not in_view.any():
        return np.full(len(in_view), MAX_OPENING)
    shares = probabilities[:, :-1] + 1e-9
    widths = shares @ OPENINGS[:-1] / shares.sum(axis=1)
    stop = np.median(widths[held if (held := in_view & squeezing).any() else in_view])
    smoothed = median_filter(widths[in_view], 2 * PLAIN_FRAMES - 1, mode="nearest")
    stopped = (smoothed < stop + STILL_MOVING)[np.maximum(np.cumsum(in_view) - 1, 0)]
    return np.where(stopped, 0.0 if stop < SQUEEZING_BELOW - WIDTH_ERROR else stop - LETTING_GO, MAX_OPENING)


def _squeeze(probabilities: Array, opens_afterwards: bool) -> Array:
    """Find the targets while the hand is less than open. Its fingers may let go and take hold again meanwhile."""
    reopening = _first_reopening(probabilities)
    if reopening is None:
        return _hold(probabilities, opens_afterwards)
    start, end = reopening
    before, apart = _hold(probabilities[:start], opens_afterwards=True), _openings(probabilities[start:end])
    return np.concatenate([before, apart, _squeeze(probabilities[end:], opens_afterwards)])


def _hold(probabilities: Array, opens_afterwards: bool) -> Array:
    """Find the targets of one hold: zero, but for the frames at either end in which the fingers are on their way."""
    shares, seen = _if_squeezing(probabilities), probabilities.any(axis=1)
    held = np.percentile(shares[seen] @ OPENINGS, 25) if seen.any() else 0.0
    on_the_way = _plainly_wider(shares, held + STILL_MOVING)
    if opens_afterwards:
        letting_go = _trailing(on_the_way)
    else:
        parted = probabilities @ (held + LETTING_GO < OPENINGS) > PLAIN_PROBABILITY
        letting_go = _trailing(parted & (probabilities @ OPENINGS > LEFT_APART))
        letting_go &= letting_go.sum() >= PLAIN_FRAMES
    return np.where(np.logical_and.accumulate(on_the_way) | letting_go, _openings(probabilities), 0.0)


def _first_reopening(probabilities: Array) -> tuple[int, int] | None:
    """Find the frames, as a start and an end, in which the fingers first part from what they have held so far."""
    widths, seen = probabilities @ OPENINGS, np.asarray(probabilities.any(axis=1))
    for start in range(PLAIN_FRAMES, len(widths) - REOPENED_FRAMES + 1):
        before, run = np.flatnonzero(seen[:start]), slice(start, start + REOPENED_FRAMES)
        if len(before) < PLAIN_FRAMES:
            continue
        # The narrower half leaves out the frames in which the fingers were still closing.
        held = probabilities[before[widths[before] <= np.median(widths[before])]].mean(axis=0)
        wider = probabilities @ ((np.cumsum(held) - held) * (OPENINGS > PLAINLY_APART))
        if np.all(wider[run] > PLAIN_PROBABILITY) and np.all(widths[run] >= held @ OPENINGS + LETTING_GO):
            closed_again = np.flatnonzero((seen & (wider < 0.5))[start:])
            return start, start + int(closed_again[0]) if len(closed_again) else len(widths)
    return None


def _openings(probabilities: Array) -> Array:
    """Find the targets of fingers that hold nothing: their width if it is plainly a narrow one, and otherwise open.

    A width near `SQUEEZING_BELOW` is often read too small, and fingers set to it would land on what they straddle.
    """
    narrow = probabilities @ _SQUEEZING_PART > PLAIN_PROBABILITY
    return np.where(narrow, _if_squeezing(probabilities) @ OPENINGS, MAX_OPENING)


def _if_squeezing(probabilities: Array) -> Array:
    shares = probabilities * _SQUEEZING_PART
    return np.asarray(shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-6))


def _plainly_wider(probabilities: Array, than: float) -> Array:
    return probabilities @ (max(than, PLAINLY_APART) < OPENINGS) > PLAIN_PROBABILITY


def _trailing(flags: Array) -> Array:
    """Keep only the unbroken stretch of `flags` at their end."""
    return np.logical_and.accumulate(flags[::-1])[::-1]


def likeliest_states(evidence: Array, switch_costs: Array, at_start: bool) -> Array:
    """Decode states (T,) from log odds (T,) for `True`. Of equally likely paths, take the one that switches last."""
    switches = switch_costs - 1e-9 * np.arange(1, len(evidence) + 1)
    return viterbi(np.outer(evidence, [0, -1]), switches[:, None, None] * (1 - np.eye(2)), int(at_start))[1:] == 1
