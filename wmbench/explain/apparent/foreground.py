"""Telling the hand, and what it carries, from a large object that it passes in front of."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array
from wmbench.explain.apparent import colour_histograms
from wmbench.explain.apparent.reduced_clip import SPARSE, Footage
from wmbench.explain.apparent.silhouettes import grown

AROUND = (3, 24)  # px from an outline, between which the colours are of the table
STEADY = 0.3  # share of the frames in which a pixel of the table changes, at most; a hand that was there has left
FOREIGN = 0.75  # odds of a colour, above which it is the hand's


def table_colours(footage: Footage, home: Array, place: Array) -> Array:
    """The histogram (BINS,) of what the first frame has in and around `place` (H, W), but for `home` and any hand."""
    ring = grown(place, AROUND[1]) & ~grown(home, AROUND[0])
    return colour_histograms.histogram(footage.colour[0][ring][footage.changed[:, ring].mean(axis=0) < STEADY])


def foreground(footage: Footage, home: Array, place: Array) -> Array:
    """Where (N, H, W) the arm is, or colours are that pass by and are neither the object's nor the table's.

    The object starts at `home` (H, W), and is expected to stay within `place` (H, W).
    """
    sparse, away = np.s_[:, ::SPARSE, ::SPARSE], ~grown(place, AROUND[0])[::SPARSE, ::SPARSE]
    passing = colour_histograms.histogram(footage.colour[sparse][footage.changed[sparse] & ~footage.arm[sparse] & away])
    native = colour_histograms.histogram(footage.colour[0][home]) + table_colours(footage, home, place)
    foreign = colour_histograms.odds(passing, native) > FOREIGN
    moving = [footage.changed.any(axis=0), *footage.changed[1:]]  # in the first frame, what is going to leave
    frames = zip(footage.colour, moving, footage.arm, strict=True)
    # Shrinking and growing again removes specks.
    return np.stack([arm | grown(grown(changed & foreign.take(colour), -1), 1) for colour, changed, arm in frames])
