"""What each pixel says of an object: it shows the object, something that may hide it, or the bare background."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from wmbench.core.geometry import Array
from wmbench.explain.apparent.colour_histograms import histogram, odds
from wmbench.explain.apparent.reduced_clip import SPARSE, Footage
from wmbench.explain.apparent.silhouettes import grown

SHOWN, ABSENT = 0.75, -0.75  # the evidence of a pixel; one that may hide the object gives 0
DOUBTFUL, SURE = 0.35, 0.7  # odds of a colour, between which it comes to count as the object's
SURROUNDINGS = (2, 14)  # px from its outline, between which the colours are of what it stands on
DISTURBED = 0.5  # share of its pixels; until so many have changed, what changes elsewhere is not the object
ARM_WEIGHT = 20  # where the arm is, only a colour that it all but lacks is the object's
FEWEST_PIXELS = 12
AROUND = (3, 24)  # px from an outline, between which the colours are of the table
STEADY = 0.3  # share of the frames in which a pixel of the table changes, at most; a hand that was there has left
FOREIGN = 0.75  # odds of a colour, above which it is the hand's


class _Palette(NamedTuple):
    """Tables (BINS,) of how surely a colour is of something, from 0 to 255."""

    own: Array  # the object
    at_arm: Array  # the object, where a robot's arm may be
    ground: Array  # what it stands on


def weigh(footage: Footage, home: Array, cover: Array, cell: int) -> tuple[Array, Array]:
    """How much of each cell (N, H / cell, W / cell) shows the object, and what it says for the object's being there.

    The first frame has the object at `home` (H, W), and others, which could hide it, at `cover`.
    """
    palette = _palette(footage, home)
    height, width = (max(side // cell, 1) for side in home.shape)
    shown, evidence = np.empty((2, len(footage.time), height, width), np.float32)

    def cells(plane: Array) -> Array:
        whole = plane[: height * cell, : width * cell]
        return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA) / np.float32(255)

    # Where the first frame had the object's colours already, little changes when it comes.
    bare = ~(home | cover | (palette.own.take(footage.colour[0]) > 127))
    own = np.flatnonzero(home)
    for now, (colour, changed, arm) in enumerate(zip(footage.colour, footage.changed, footage.arm, strict=True)):
        new, kept = changed & ~arm, ~changed.take(own)
        like, absent = palette.own.take(colour) * new, (bare & ~(changed | arm)) * np.uint8(255)
        beside = np.flatnonzero(changed & arm)
        like.put(beside, palette.at_arm.take(colour.take(beside)))
        like.put(own[kept], 255)
        absent.put(own, palette.ground.take(colour.take(own)) * new.take(own))
        shown[now] = cells(like)
        evidence[now] = SHOWN * shown[now] + ABSENT * cells(absent)
    return shown, evidence


def _palette(footage: Footage, home: Array) -> _Palette:
    first, inner, near = footage.colour[0], grown(home, -1) & ~footage.arm[0], grown(home, SURROUNDINGS[1])
    own = histogram(first[inner if np.count_nonzero(inner) >= FEWEST_PIXELS else home])
    ground = histogram(first[near & ~grown(home, SURROUNDINGS[0])])
    early = np.logical_and.accumulate(footage.changed[:, home].mean(axis=1) < DISTURBED)
    sparse = np.s_[: np.count_nonzero(early), ::SPARSE, ::SPARSE]
    away, colour, arm = ~near[::SPARSE, ::SPARSE], footage.colour[sparse], footage.arm[sparse]
    others = histogram(colour[footage.changed[sparse] & ~arm & away])
    usual, arms = (ground + others) / 2, histogram(colour[arm & away])
    return _Palette(_sureness(own, usual), _sureness(own, usual + ARM_WEIGHT * arms), _sureness(ground, own + others))


def _sureness(own: Array, others: Array) -> Array:
    return (255 * ((odds(own, others) - DOUBTFUL) / (SURE - DOUBTFUL)).clip(0, 1)).astype(np.uint8)


def table_colours(footage: Footage, home: Array, place: Array) -> Array:
    """The histogram (BINS,) of what the first frame has in and around `place` (H, W), but for `home` and any hand."""
    ring = grown(place, AROUND[1]) & ~grown(home, AROUND[0])
    return histogram(footage.colour[0][ring][footage.changed[:, ring].mean(axis=0) < STEADY])


def foreground(footage: Footage, home: Array, place: Array) -> Array:
    """Where (N, H, W) the arm is, or colours are that pass by and are neither the object's nor the table's.

    The object starts at `home` (H, W), and is expected to stay within `place` (H, W).
    """
    sparse, away = np.s_[:, ::SPARSE, ::SPARSE], ~grown(place, AROUND[0])[::SPARSE, ::SPARSE]
    passing = histogram(footage.colour[sparse][footage.changed[sparse] & ~footage.arm[sparse] & away])
    native = histogram(footage.colour[0][home]) + table_colours(footage, home, place)
    foreign = odds(passing, native) > FOREIGN
    moving = [footage.changed.any(axis=0), *footage.changed[1:]]  # in the first frame, what is going to leave
    frames = zip(footage.colour, moving, footage.arm, strict=True)
    # Shrinking and growing again removes specks.
    return np.stack([arm | grown(grown(changed & foreign.take(colour), -1), 1) for colour, changed, arm in frames])
