"""Noticing that a video's frames are too far apart to show what the fingers do."""

from __future__ import annotations

import numpy as np

from wmbench.explain.diagnosis.events import Story
from wmbench.explain.diagnosis.formatting import length
from wmbench.explain.diagnosis.untouched_objects import metres_per_pixel
from wmbench.explain.evidence import Evidence

LONG = 0.07  # m across the line of sight from one frame to the next; a small object and its grasp fit in between
SHORT = (0.003, 0.03)  # m; more than a repeated frame jitters, and little enough to show a contact being made
FEWEST_SHORT = 6  # a motion that is only quick slows down for this many frames, to take hold and to let go
LEADING = 75  # the percentile of the keypoints' strides that counts, since an arm's base stands still


def long_strides(story: Story, evidence: Evidence, name: str) -> str | None:
    """Say in a sentence if the hand or arm covers half of its way in long strides, and hardly takes a short one.

    Strides are measured at the distance of the object `name`.
    """
    if (trace := evidence.trace) is None:
        return None
    moves = np.linalg.norm(np.diff(trace.keypoints, axis=0) * metres_per_pixel(story, evidence, name), axis=-1)
    of_arms = (frame for arm in moves.swapaxes(0, 1) for frame in arm)
    strides = np.sort([np.nanpercentile(frame, LEADING) for frame in of_arms if np.isfinite(frame).any()])
    if len(strides) < 2 or np.count_nonzero((strides > SHORT[0]) & (strides < SHORT[1])) >= FEWEST_SHORT:
        return None
    usual = float(strides[np.searchsorted(strides.cumsum(), strides.sum() / 2)])
    if usual < LONG:
        return None
    jumps = f"the {trace.subject} jumps by {length(usual)} from one to the next"
    return f"The video has too few frames to follow: {jumps}."
