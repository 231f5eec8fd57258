"""Telling a hand that has not come yet, or has gone, from one that the tracker lost."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from wmbench.core.geometry import Array
from wmbench.explain.diagnosis.events import Story
from wmbench.explain.diagnosis.untouched_objects import MOVED, metres_per_pixel
from wmbench.explain.evidence import Evidence

AT_EDGE = 0.5  # of a hand's extent in the picture; a tracker gives up once about so much of it has left


def is_away(story: Story, evidence: Evidence, handled: Collection[str], hand: int, first: int, last: int) -> bool:
    """Tell whether a hand was merely out of the picture in the frames `first` to `last` of the trace.

    It was if none of the `handled` objects moved meanwhile, and it had not yet entered, had gone to the picture's edge,
    or had done its work and did not come back.
    """
    trace = evidence.trace
    if trace is None or trace.subject != "hand":
        return False
    began, ended = trace.time[[first, last]].tolist()
    if any(_moves(story, evidence, name, began, ended) for name in handled):
        return False
    for_good = last == len(trace.time) - 1
    if first == 0:
        return not for_good
    worked = for_good and any(_moves(story, evidence, name, -np.inf, began) for name in handled)
    return worked or _at_edge(trace.keypoints[first - 1, hand], (evidence.camera.width, evidence.camera.height))


def _moves(story: Story, evidence: Evidence, name: str, began: float, ended: float) -> bool:
    tracks = evidence.tracks
    if name not in tracks.pixels:
        return False
    pixels = tracks.pixels[name][(tracks.time >= began) & (tracks.time <= ended)]
    seen = pixels[np.isfinite(pixels[:, 0])] * metres_per_pixel(story, evidence, name)
    return bool(np.linalg.norm(seen - seen[:1], axis=1).max(initial=0.0) > MOVED)


def _at_edge(keypoints: Array, size: tuple[int, int]) -> bool:
    seen = keypoints[np.isfinite(keypoints[:, 0])]
    return bool(len(seen) and np.minimum(seen, size - seen).min() < AT_EDGE * np.ptp(seen, axis=0).max())
