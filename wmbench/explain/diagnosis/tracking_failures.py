"""What was wrong with the arm or hand in the video, going by the extractor's trace."""

from __future__ import annotations

from collections.abc import Callable, Collection

import numpy as np

from wmbench.core.judge.contact import SIDES
from wmbench.core.trace import Trace
from wmbench.explain.diagnosis.events import Events
from wmbench.explain.diagnosis.failure_modes import Finding
from wmbench.explain.diagnosis.formatting import length
from wmbench.explain.diagnosis.intervals import spans
from wmbench.explain.diagnosis.untouched_objects import MOVED, metres_per_pixel
from wmbench.explain.evidence import Evidence

DISTORTED_FOR, RIGID_FOR = 0.7, 0.25  # s for which no rigid body fits, and for which one may fit meanwhile
LOST_FOR, GLIMPSE = 0.5, 0.3  # s; a grasp or a release fits into the first, and a false sighting into the second
BEYOND_REACH, BEYOND_FOR = 0.02, 0.15  # m and s
AROUND = 0.3  # s by which a cause may seem to come after its effect, or to end before it
AT_EDGE = 0.5  # of a hand's extent in the picture; a tracker gives up once about so much of it has left
LONG = 0.07  # m across the line of sight from one frame to the next; a small object and its grasp fit in between
SHORT = (0.003, 0.03)  # m; more than a repeated frame jitters, and little enough to show a contact being made
FEWEST_SHORT = 6  # a motion that is only quick slows down for this many frames, to take hold and to let go
LEADING = 75  # the percentile of the keypoints' strides that counts, since an arm's base stands still


def find_distortion(trace: Trace) -> Finding | None:
    for index, residual in enumerate(trace.residual.T):
        for first, last in spans(residual > trace.tolerance, trace.time, DISTORTED_FOR, RIGID_FOR):
            began, ended = trace.time[[first, last]].tolist()
            miss = length(float(np.nanmedian(residual[first : last + 1])))
            how = f"the nearest misses it by {miss}, and a real one by less than {length(trace.tolerance)}"
            what = f"no rigid {trace.subject} fits the video{_side(trace, index)}"
            return Finding("distorted", began, f"From {began:.1f} to {ended:.1f} s {what}: {how}")
    return None


def find_loss(trace: Trace, since: float, until: float, away: Callable[[int, int, int], bool]) -> Finding | None:
    """Report an arm or hand that was unseen at `until`, or else for most of the time from `since` to then.

    `away` is given a hand's index and the first and last frame of a gap, and tells whether it was not there to be seen.
    """
    for index, residual in enumerate(trace.residual.T):
        if np.isnan(residual).all() and trace.residual.shape[1] > 1 and trace.subject == "hand":
            continue  # a second hand that never shows is idle
        for first, last in spans(np.isnan(residual), trace.time, LOST_FOR, GLIMPSE):
            if away(index, first, last):
                continue
            began, ended = trace.time[[first, last]].tolist()
            covered = min(ended, until) - max(began, since)
            if began - AROUND <= until <= ended + AROUND or (first > 0 and covered > (until - since) / 2 > 0):
                to = f"the end, at {ended:.1f} s" if last == len(residual) - 1 else f"{ended:.1f} s"
                which = f"In the video, the {trace.subject}{_side(trace, index)}"
                return Finding("tracking_lost", began, f"{which} was not seen from {began:.1f} s to {to}")
    return None


def _side(trace: Trace, index: int) -> str:
    return f" on the {SIDES[index]}" if trace.residual.shape[1] == len(SIDES) else ""


def find_overreach(trace: Trace, since: float, until: float) -> Finding | None:
    """Report a hand that the arm could not follow at some time from `since` to `until`."""
    for shortfall in trace.shortfall.T:
        for first, last in spans(shortfall > BEYOND_REACH, trace.time, BEYOND_FOR):
            if trace.time[first] <= until + AROUND and trace.time[last] >= since - AROUND:
                worst = first + int(np.argmax(shortfall[first : last + 1]))
                time, beyond = float(trace.time[worst]), length(float(shortfall[worst]))
                clause = f"In the video, the hand was {beyond} beyond the simulated arm's reach at {time:.1f} s"
                return Finding("out_of_reach", time, clause)
    return None


def is_away(events: Events, evidence: Evidence, handled: Collection[str], hand: int, first: int, last: int) -> bool:
    """Tell whether a hand was merely out of the picture in the frames `first` to `last` of the trace.

    It was if none of the `handled` objects moved meanwhile, and it had not yet entered, had gone to the picture's edge,
    or had done its work and did not come back.
    """
    trace = evidence.trace
    if trace is None or trace.subject != "hand":
        return False
    began, ended = trace.time[[first, last]].tolist()
    if any(_object_moves(events, evidence, name, began, ended) for name in handled):
        return False
    for_good = last == len(trace.time) - 1
    if first == 0:
        return not for_good
    worked = for_good and any(_object_moves(events, evidence, name, -np.inf, began) for name in handled)
    points, size = trace.keypoints[first - 1, hand], (evidence.camera.width, evidence.camera.height)
    seen = points[np.isfinite(points[:, 0])]
    return worked or bool(len(seen) and np.minimum(seen, size - seen).min() < AT_EDGE * np.ptp(seen, axis=0).max())


def _object_moves(events: Events, evidence: Evidence, name: str, began: float, ended: float) -> bool:
    tracks = evidence.tracks
    if name not in tracks.pixels:
        return False
    pixels = tracks.pixels[name][(tracks.time >= began) & (tracks.time <= ended)]
    seen = pixels[np.isfinite(pixels[:, 0])] * metres_per_pixel(events, evidence, name)
    return bool(np.linalg.norm(seen - seen[:1], axis=1).max(initial=0.0) > MOVED)


def describe_frame_gaps(events: Events, evidence: Evidence, name: str) -> str | None:
    """Say in a sentence if the hand or arm covers half of its way in long strides, and hardly takes a short one.

    Strides are measured at the distance of the object `name`.
    """
    if (trace := evidence.trace) is None:
        return None
    moves = np.linalg.norm(np.diff(trace.keypoints, axis=0) * metres_per_pixel(events, evidence, name), axis=-1)
    of_arms = (frame for arm in moves.swapaxes(0, 1) for frame in arm)
    strides = np.sort([np.nanpercentile(frame, LEADING) for frame in of_arms if np.isfinite(frame).any()])
    if len(strides) < 2 or np.count_nonzero((strides > SHORT[0]) & (strides < SHORT[1])) >= FEWEST_SHORT:
        return None
    usual = float(strides[np.searchsorted(strides.cumsum(), strides.sum() / 2)])
    if usual < LONG:
        return None
    jumps = f"the {trace.subject} jumps by {length(usual)} from one to the next"
    return f"The video has too few frames to follow: {jumps}."
