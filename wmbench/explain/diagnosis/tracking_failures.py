"""What was wrong with the arm or hand in the video, going by the extractor's trace."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from wmbench.core.judge.contact import SIDES
from wmbench.core.trace import Trace
from wmbench.explain.diagnosis.failure_modes import Finding
from wmbench.explain.diagnosis.formatting import length
from wmbench.explain.diagnosis.intervals import spans

DISTORTED_FOR, STEADY_FOR = 0.7, 0.25  # s for which no rigid body fits, and for which one may fit meanwhile
LOST_FOR, GLIMPSE = 0.5, 0.3  # s; a grasp or a release fits into the first, and a false sighting into the second
BEYOND_REACH, BEYOND_FOR = 0.02, 0.15  # m and s
AROUND = 0.3  # s by which a cause may seem to come after its effect, or to end before it

Away = Callable[[int, int, int], bool]


def distortion(trace: Trace) -> Finding | None:
    for index, residual in enumerate(trace.residual.T):
        for first, last in spans(residual > trace.tolerance, trace.time, DISTORTED_FOR, STEADY_FOR):
            began, ended = trace.time[[first, last]].tolist()
            miss = length(float(np.nanmedian(residual[first : last + 1])))
            how = f"the nearest misses it by {miss}, and a real one by less than {length(trace.tolerance)}"
            clause = (
                f"From {began:.1f} to {ended:.1f} s no rigid {trace.subject} fits the video{_side(trace, index)}: {how}"
            )
            return Finding("distorted", began, clause)
    return None


def loss(trace: Trace, since: float, until: float, away: Away) -> Finding | None:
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


def overreach(trace: Trace, since: float, until: float) -> Finding | None:
    """If the arm could not follow at some time between these."""
    for shortfall in trace.shortfall.T:
        for first, last in spans(shortfall > BEYOND_REACH, trace.time, BEYOND_FOR):
            if trace.time[first] <= until + AROUND and trace.time[last] >= since - AROUND:
                worst = first + int(np.argmax(shortfall[first : last + 1]))
                time, beyond = float(trace.time[worst]), length(float(shortfall[worst]))
                clause = f"In the video, the hand was {beyond} beyond the simulated arm's reach at {time:.1f} s"
                return Finding("out_of_reach", time, clause)
    return None
